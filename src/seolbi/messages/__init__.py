"""What users read, in Korean or English. The key `area.name` is the table `[name]` of `area.toml` here."""

import re
import sys
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, TypeAlias

Language = Literal["ko", "en"]
Argument: TypeAlias = "str | int | float | Message"

_HANGUL = re.compile("[\u1100-\u11ff\u3131-\u318e가-힣]")


@dataclass(frozen=True)
class Message:
    """A sentence whose language is chosen when it is shown."""

    key: str
    args: Mapping[str, Argument] = field(default_factory=dict, hash=False)

    def text(self, language: Language) -> str:
        area, name = self.key.split(".", 1)
        args = {k: v.text(language) if isinstance(v, Message) else v for k, v in self.args.items()}
        return _catalogue(area)[name][language].format(**args)

    def to_json(self) -> dict[str, Any]:
        args = {k: v.to_json() if isinstance(v, Message) else v for k, v in self.args.items()}
        return {"key": self.key, "args": args}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Message":
        args = {k: cls.from_json(v) if isinstance(v, dict) else v for k, v in data["args"].items()}
        return cls(data["key"], args)


def message(key: str, /, **args: Argument) -> Message:
    return Message(key, args)


class SeolbiError(Exception):
    """Something the user can mend. The message names the cause and the fix."""

    def __init__(self, key: str, /, **args: Argument) -> None:
        self.message = Message(key, args)
        super().__init__(self.message.text("en"))


def missing_extra(extra: str) -> SeolbiError:
    """This Python has Seolbi already, so its pip adds only what the extra needs, however Seolbi was installed."""
    return SeolbiError("app.missing_extra", extra=extra, command=f'{sys.executable} -m pip install "seolbi[{extra}]"')


@contextmanager
def opening(path: Path | str) -> Iterator[None]:
    """For a file or folder that a user named, and can mend."""
    try:
        yield
    except OSError as error:
        raise SeolbiError("app.cannot_open", path=str(path), cause=error.strerror or "") from error


def as_typed(argument: str) -> str:
    """Arguments in a locale that is not UTF-8 arrive with surrogates, which no output can hold."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def has_hangul(text: str) -> bool:
    return _HANGUL.search(text) is not None


@cache
def _catalogue(area: str) -> dict[str, dict[Language, str]]:
    return tomllib.loads(files(__name__).joinpath(f"{area}.toml").read_text(encoding="utf-8"))
