"""Keeps a record of every answer: in the store, and as spans where telemetry is on."""

import logging
import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from seolbi.app.folders import store_of
from seolbi.messages import SeolbiError, message
from seolbi.report.answer import Answer
from seolbi.report.trace import trace_of
from seolbi.store.appending import Appender, LoggedRun, storable

if TYPE_CHECKING:
    from seolbi.store.runs import RunLog

T = TypeVar("T")


class Recorder:
    def __init__(self, data_folder: Path, plant_folder: Path) -> None:
        self._address, self._plant = store_of(data_folder, plant_folder)
        self._append = (Appender(self._address) if isinstance(self._address, Path) else self.log()).append
        self._has_warned = False
        self._telemetry = None
        if os.environ.get("SEOLBI_OTEL", "").lower() in ("1", "true"):
            from seolbi.app.telemetry import Telemetry

            self._telemetry = Telemetry()

    def record(self, answer: Answer) -> None:
        self.record_with(self._append, answer)

    def record_with(self, append: Callable[[LoggedRun], T], answer: Answer) -> T | None:
        """A store that cannot be written never costs the user the answer."""
        if self._telemetry:
            self._telemetry.emit(answer)
        asked_at = datetime.fromtimestamp(answer.run.started, UTC)
        said = (answer.question, storable(answer.policy), answer.outcome, storable(answer.to_json()), trace_of(answer))
        try:
            return append(LoggedRun(self._plant, asked_at, *said))
        except SeolbiError as error:
            if not self._has_warned:
                warning = message("runs.not_logged", cause=error.message)
                logging.getLogger("seolbi").warning(warning.text(answer.language))
            self._has_warned = True
            return None

    def log(self) -> "RunLog":
        from seolbi.store.runs import RunLog

        return RunLog(self._address, self._plant)

    def close(self) -> None:
        if self._telemetry:
            self._telemetry.close()
