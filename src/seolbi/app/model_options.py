"""The model that a user named, and how it is to be asked."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from seolbi.agent import ModelError
from seolbi.agent.model.connect import REQUEST_SECONDS, Loading, chat_model
from seolbi.agent.model.policy import CallingMode, ModelPolicy
from seolbi.maintenance.playbook import Playbook
from seolbi.maintenance.prompt import maintenance_prompt
from seolbi.messages import SeolbiError, missing_extra


@dataclass(frozen=True)
class ModelOptions:
    name: str = Playbook.name
    base_url: str | None = None
    calls: CallingMode = "auto"
    summary: bool = True
    context: int | None = None
    timeout: float = REQUEST_SECONDS
    loading: Loading = nullcontext

    @property
    def is_playbook(self) -> bool:
        return self.name == Playbook.name

    def connect(self) -> ModelPolicy:
        with model_errors():
            model = chat_model(self.name, self.base_url, self.timeout, self.loading)
            return ModelPolicy(
                model, maintenance_prompt(), summary=self.summary, context=self.context, calls=self.calls
            )


@contextmanager
def model_errors() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        if error.cause == "missing_extra":
            raise missing_extra(error.detail) from error
        raise SeolbiError(f"app.model_{error.cause}", detail=error.detail) from error
