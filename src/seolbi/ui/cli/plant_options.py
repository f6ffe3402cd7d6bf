"""The options of every command that answers questions, written once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any

from seolbi.agent.model.connect import REQUEST_SECONDS
from seolbi.app.answerer import Answerer
from seolbi.app.model_options import ModelOptions
from seolbi.sources.progress import Progress, unreported
from seolbi.ui.cli.options import BaseUrl, Calls, Context, Model, Off, PlantFolder, Rescue, Summary, Timeout
from seolbi.ui.cli.progress import loading_bar


@dataclass(frozen=True)
class PlantOptions:
    plant: PlantFolder = None
    model: Model = "playbook"
    base_url: BaseUrl = None
    off: Off = None
    rescue: Rescue = True
    summary: Summary = True
    context: Context = None
    timeout: Timeout = REQUEST_SECONDS
    calls: Calls = "auto"

    def answerer(self, indexing: Progress = unreported) -> Answerer:
        model = ModelOptions(
            self.model, self.base_url, self.calls, self.summary, self.context, self.timeout, loading_bar
        )
        return Answerer(self.plant, model, off=",".join(self.off or ()), rescue=self.rescue, indexing=indexing)


def with_plant_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees each field as an option; the command gets them together, as its first argument."""
    shared = signature(PlantOptions).parameters
    _, *own = signature(command).parameters.values()

    @wraps(command)
    def spread(**given: Any) -> None:
        command(PlantOptions(**{name: given.pop(name) for name in shared}), **given)

    parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*shared.values(), *own)]
    spread.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {each.name: each.annotation for each in parameters}
    return spread
