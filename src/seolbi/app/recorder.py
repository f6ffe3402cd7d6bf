"""Keeps a record of every answer: in the store, and as spans where telemetry is on."""

import logging
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from seolbi.messages import SeolbiError, message
from seolbi.report.answer import Answer
from seolbi.report.trace import trace_of
from seolbi.sample import SAMPLE_PLANT
from seolbi.store.appending import FILE_NAME, Appender, LoggedRun

if TYPE_CHECKING:
    from seolbi.store.runs import RunLog


class Recorder:
    def __init__(self, data_folder: Path, plant_folder: Path) -> None:
        self._path = data_folder / FILE_NAME
        # A plant that holds its own data can be moved with it, and the sample moves with each install.
        own = "." if data_folder.parent == plant_folder else str(plant_folder)
        self._plant = "sample" if plant_folder == SAMPLE_PLANT else _storable(own)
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
            _storable(answer.policy),
            answer.outcome,
            _storable(answer.to_json()),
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


def _storable(text: str) -> str:
    """SQLite refuses lone surrogates: a model's half of an emoji, or a folder's name in CP949."""
    return text.encode(errors="backslashreplace").decode()
