"""The Python API. It is promised for good, so it shows no more of the `Answerer` than a program needs."""

import os
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Self

from seolbi.agent import Event, Limits, Policy
from seolbi.agent.model.connect import REQUEST_SECONDS
from seolbi.agent.model.policy import CallingMode
from seolbi.app.answerer import Answerer, OnEvent
from seolbi.app.model_options import ModelOptions
from seolbi.maintenance.playbook import Playbook
from seolbi.report.answer import Answer


class Plant:
    """The arguments are the command line's options. `model` may also be a policy of your own.

    Raises SeolbiError, here and from `ask`, for what a user can mend.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        model: str | Policy = Playbook.name,
        base_url: str | None = None,
        off: Iterable[str] = (),
        rescue: bool = True,
        summary: bool = True,
        context: int | None = None,
        timeout: float = REQUEST_SECONDS,
        calls: CallingMode = "auto",
        limits: Limits | None = None,
    ) -> None:
        chosen = ModelOptions(model, base_url, calls, summary, context, timeout) if isinstance(model, str) else model
        self._answerer = Answerer(folder, chosen, off=off, rescue=rescue, limits=limits)

    def ask(self, question: str, history: Sequence[Answer] = (), *, on_event: OnEvent | None = None) -> Answer:
        """`history` is the conversation's earlier answers, oldest first."""
        return self._answerer.ask(question, history, on_event)

    def stream(self, question: str, history: Sequence[Answer] = ()) -> AsyncIterator[Event | Answer]:
        """The loop's events as they happen, and last of all the answer."""
        return self._answerer.logged_events(question, history)

    def close(self) -> None:
        self._answerer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
