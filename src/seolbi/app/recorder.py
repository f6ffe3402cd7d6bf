"""Keeps a record of every answer: in the store, and as spans where telemetry is on."""

import logging
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from seolbi.app.folders import plant_key
from seolbi.messages import SeolbiError, message
from seolbi.report.answer import Answer
from seolbi.report.trace import trace_of
from seolbi.store.appending import FILE_NAME, Appender, LoggedRun, storable

if TYPE_CHECKING:
    from seolbi.store.runs import RunLog


class Recorder:
    def __init__(self, data_folder: Path, plant_folder: Path) -> None:
        self._path = data_folder / FILE_NAME
        self._plant = plant_key(data_folder, plant_folder)
        self._appender = Appender(self._path)
        self._has_warned = False
        self._telemetry = None
        if os.environ.get("SEOLBI_OTEL", "").lower() in ("1", "true"):
            from seolbi.app.telemetry import Telemetry

            self._telemetry = Telemetry()

    def record(self, answer: Answer) -> None:
        """A store that cannot be written never costs the user the answer."""
        asked_at = datetime.fromtimestamp(answer.run.started, UTC)
        run = LoggedRun(
            self._plant,
            asked_at,
            answer.question,
            storable(answer.policy),
            answer.outcome,
            storable(answer.to_json()),
            trace_of(answer),
        )
        try:
            self._appender.append(run)
        except SeolbiError as error:
            if not self._has_warned:
                warning = message("runs.not_logged", cause=error.message)
                logging.getLogger("seolbi").warning(warning.text(answer.language))
            self._has_warned = True
        if self._telemetry:
            self._telemetry.emit(answer)

    def log(self) -> "RunLog":
        from seolbi.store.runs import RunLog

        return RunLog(self._path, self._plant)

    def close(self) -> None:
        if self._telemetry:
            self._telemetry.close()
