"""A folder of saved trials: `settings.json`, and a JSON line for each trial in a file for each arm."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from seolbi.evals.cases import Case
from seolbi.evals.trial import Trial
from seolbi.messages import SeolbiError

_SETTINGS = "settings.json"


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def settings(self) -> dict[str, object]:
        path = self.folder / _SETTINGS
        with self._explained():
            return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else {}

    def begin(self, settings: Mapping[str, object]) -> None:
        """Trials made under other settings must never be counted with these."""
        saved = self.settings()
        if changed := [name for name in saved | dict(settings) if saved and saved.get(name) != settings.get(name)]:
            raise SeolbiError("evals.other_settings", path=str(self.folder), names=", ".join(changed))
        if not saved:
            with self._explained():
                self.folder.mkdir(parents=True, exist_ok=True)
                draft = self.folder / f"{_SETTINGS}.{os.getpid()}"
                draft.write_text(json.dumps(settings, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
                draft.replace(self.folder / _SETTINGS)

    def trials(self, arm: str, cases: Sequence[Case], repeat: int) -> list[Trial]:
        """Those that are saved, in the cases' order. A case that was edited since has none."""
        path, saved = self._file(arm), {}
        with self._explained():
            for line in path.read_bytes().splitlines() if path.exists() else ():
                with suppress(ValidationError):  # a line that a kill cut short
                    trial = Trial.model_validate_json(line)
                    saved[trial.digest, trial.repeat] = trial
        wanted = ((case.digest, number) for case in cases for number in range(repeat))
        return [saved[key] for key in wanted if key in saved]

    def add(self, trial: Trial) -> None:
        path = self._file(trial.arm)
        with self._explained(), path.open("ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            file.write(b"\n" * (file.read(1) not in (b"", b"\n")) + trial.model_dump_json().encode() + b"\n")

    def _file(self, arm: str) -> Path:
        return self.folder / f"{arm}.jsonl"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, TypeError) as error:
            cause = getattr(error, "strerror", None) or str(error)
            raise SeolbiError("app.cannot_open", path=str(self.folder), cause=cause) from error
