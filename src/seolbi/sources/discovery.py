"""Which files of a plant folder hold which table."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from seolbi.messages import Message, message
from seolbi.sources.protocol import TABLES, Table
from seolbi.sources.words import name_key, words

_TEXT = (".csv", ".tsv", ".txt")
# Recognised though not read, or a workbook of alarms would pass for a plant that has none.
_WORKBOOKS = (".xlsx", ".xlsm", ".xls")


@dataclass(frozen=True)
class TableFile:
    table: Table
    name: str
    path: Path
    error: Message | None = None  # why it is not to be read


def has_tables(folder: Path) -> bool:
    """Whether the folder holds a table file by a recognised name."""
    return bool(_recognised(folder))


def find_files(folder: Path, named: Mapping[Table, str]) -> list[TableFile]:
    """`named` holds the files that plant.toml names, which go before any recognised ones."""
    recognised = _recognised(folder)
    found = []
    for table in TABLES:
        if table in named:
            found.append(_named_file(folder, table, named[table]))
        elif len(paths := recognised.get(table, [])) > 1:
            names = [_shown(path.name) for path in paths]
            error = message("sources.rival_files", table=table, files=", ".join(names), file=names[0])
            found.append(TableFile(table, names[0], paths[0], error))
        elif paths:
            found.append(_table_file(table, _shown(paths[0].name), paths[0]))
    return found


def _recognised(folder: Path) -> dict[Table, list[Path]]:
    found = defaultdict(list)
    for path in _visible(folder):
        table = path.suffix.lower() in _TEXT + _WORKBOOKS and words().tables.get(name_key(path.stem))
        if table and not path.is_dir():
            found[table].append(path)
    return found


def _named_file(folder: Path, table: Table, written: str) -> TableFile:
    name = _shown(written).replace("\\", "/")
    path = folder / name
    beside = [] if path.is_file() else _visible(path.parent)
    alike = [other for other in beside if _shown(other.name).casefold() == path.name.casefold()]
    if len(alike) == 1:
        path = alike[0]
    if path.is_file():
        return _table_file(table, name, path)
    files = ", ".join(_shown(other.name) for other in beside if other.suffix.lower() in _TEXT) or "-"
    return TableFile(table, name, path, message("sources.no_such_file", table=table, file=name, files=files))


def _table_file(table: Table, name: str, path: Path) -> TableFile:
    is_workbook = path.suffix.lower() in _WORKBOOKS
    return TableFile(table, name, path, message("sources.workbook", file=name) if is_workbook else None)


def _visible(folder: Path) -> list[Path]:
    """Without hidden files and the lock files of office programs."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~")))
    except OSError:
        return []


def _shown(name: str) -> str:
    return unicodedata.normalize("NFC", name)
