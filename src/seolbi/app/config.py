"""Reads `plant.toml`."""

import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from seolbi.messages import SeolbiError
from seolbi.plant.profile import Profile
from seolbi.sources.mapping import TableMapping
from seolbi.sources.protocol import TABLES, Table
from seolbi.sources.text import read_text

CONFIG_FILE = "plant.toml"


class PlantConfig(Profile):
    tables: dict[Table, TableMapping] = {}  # noqa: RUF012 (pydantic copies defaults)


def read_config(folder: Path) -> PlantConfig:
    path = folder / CONFIG_FILE
    if not path.exists():
        return PlantConfig()
    try:
        return PlantConfig.model_validate(tomllib.loads(read_text(path)))
    except OSError as error:
        raise SeolbiError("app.cannot_open", path=str(path), cause=error.strerror or "") from error
    except tomllib.TOMLDecodeError as error:
        raise SeolbiError("app.bad_toml", path=str(path), cause=str(error)) from error
    except ValidationError as error:
        raise _explained(path, error.errors()[0]) from error


def _explained(path: Path, problem: ErrorDetails) -> SeolbiError:
    where = [str(part) for part in problem["loc"] if part != "[key]"]
    key = ".".join(where)
    if problem["type"] == "extra_forbidden" or (len(where) == 2 and "[key]" in problem["loc"]):
        by_depth: dict[int, Iterable[str]] = {1: PlantConfig.model_fields, 2: TABLES}
        known = list(by_depth.get(len(where), TableMapping.model_fields))
        near = get_close_matches(where[-1], known, 1) or known
        return SeolbiError("app.unknown_key", path=str(path), key=key, known=", ".join(near))
    cause = problem["msg"].removeprefix("Value error, ")
    return SeolbiError("app.bad_value", path=str(path), key=key, value=repr(problem["input"])[:80], cause=cause)
