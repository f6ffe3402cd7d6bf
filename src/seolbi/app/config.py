"""Reads `plant.toml`."""

import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from pydantic import Field, ValidationError
from pydantic_core import ErrorDetails

from seolbi.messages import Language, SeolbiError, opening
from seolbi.plant.profile import Profile
from seolbi.sources.live.kinds import KINDS, AnySource
from seolbi.sources.live.settings import Settings
from seolbi.sources.mapping import TableMapping
from seolbi.sources.protocol import TABLES, Table
from seolbi.sources.text import read_text

CONFIG_FILE = "plant.toml"


class WatchSettings(Settings):
    notify: tuple[str, ...] = ()  # Apprise URLs
    language: Language = "ko"
    interval: float = Field(default=2, ge=0.05, le=3600)
    silent_after: float = Field(default=10, ge=0)
    clear_after: float = Field(default=60, ge=0)
    messages_a_minute: int = Field(default=5, ge=1)
    handover: bool = True


class PlantConfig(Profile):
    tables: dict[Table, TableMapping] = {}  # noqa: RUF012 (pydantic copies defaults)
    sources: tuple[AnySource, ...] = ()
    watch: WatchSettings = WatchSettings()


def read_config(folder: Path) -> PlantConfig:
    path = folder / CONFIG_FILE
    if not path.exists():
        return PlantConfig()
    try:
        with opening(path):
            return PlantConfig.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise SeolbiError("app.bad_toml", path=str(path), cause=str(error)) from error
    except ValidationError as error:
        raise _explained(path, error.errors()[0]) from error


def _explained(path: Path, problem: ErrorDetails) -> SeolbiError:
    where = [str(part) for part in problem["loc"] if part != "[key]"]
    key = ".".join(where)
    if where[:1] in (["sources"], ["watch"]):
        # Without the value, which may hold a password.
        owner = WatchSettings if where[0] == "watch" else KINDS.get(where[2]) if len(where) == 4 else None
        if problem["type"] == "extra_forbidden" and owner:
            near = get_close_matches(where[-1], owner.model_fields, 1) or owner.model_fields
            return SeolbiError("app.unknown_key", path=str(path), key=key, known=", ".join(near))
        return SeolbiError(
            "live.bad_setting", path=str(path), key=key, cause=problem["msg"].removeprefix("Value error, ")
        )
    if problem["type"] == "extra_forbidden" or (len(where) == 2 and "[key]" in problem["loc"]):
        by_depth: dict[int, Iterable[str]] = {1: PlantConfig.model_fields, 2: TABLES}
        known = list(by_depth.get(len(where), TableMapping.model_fields))
        near = get_close_matches(where[-1], known, 1) or known
        return SeolbiError("app.unknown_key", path=str(path), key=key, known=", ".join(near))
    cause = problem["msg"].removeprefix("Value error, ")
    return SeolbiError("app.bad_value", path=str(path), key=key, value=repr(problem["input"])[:80], cause=cause)
