"""The vocabulary of `words.toml`, and the fields of each table."""

import re
import tomllib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from seolbi.plant.codes import normalise
from seolbi.sources.protocol import HISTORIES, Table

IDENTIFYING: Mapping[Table, tuple[str, ...]] = {
    "equipment": ("id",),
    "alarms": ("equipment", "code"),
    "parts": ("code",),
    "work_orders": ("equipment",),
}

_PATTERNS = ("total_row", "remark_row", "edition", "spare_copy", "ending")
_SPACING = re.compile(r"[\s_]|(?<=[a-z])-(?=[a-z])|(?<=\w)\.$")
_PUNCTUATION = re.compile(r"[\W_]")


@lru_cache(maxsize=8192)
def value_key(cell: str) -> str:
    """Most punctuation stays: `-1` is not `1`, and `가동?` is not known to be running."""
    return _SPACING.sub("", normalise(cell).casefold())


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """For a header or a file's name."""
    return _PUNCTUATION.sub("", normalise(name).casefold())


@dataclass(frozen=True)
class Words:
    version: int
    tables: Mapping[str, Table]  # by the name key of a file's stem
    columns: Mapping[Table, Mapping[str, Sequence[str]]]  # each field's headers, the best first
    clock_columns: Mapping[str, Sequence[str]]
    values: Mapping[str, Mapping[str, str]]  # by field, then by value key
    units: Mapping[str, Mapping[str, float]]
    blank: frozenset[str]
    not_cleared: frozenset[str]
    no_machine: frozenset[str]
    not_only_of_alarms: frozenset[str]
    total_row: re.Pattern[str]
    remark_row: re.Pattern[str]
    edition: re.Pattern[str]
    spare_copy: re.Pattern[str]
    ending: re.Pattern[str]


@cache
def words() -> Words:
    text = files("seolbi.sources").joinpath("words.toml").read_text(encoding="utf-8")
    data = tomllib.loads(text)
    for table in HISTORIES:
        data["columns"][table] = data["machine_columns"] | data["columns"][table]
    return Words(
        version=zlib.crc32(text.encode()),
        tables={name_key(name): table for table, names in data["files"].items() for name in names},
        columns=data["columns"],
        clock_columns=data["clock_columns"],
        values={
            field: {value_key(word): ours for ours, theirs in meanings.items() for word in (ours, *theirs)}
            for field, meanings in data["values"].items()
        },
        units=data["units"],
        blank=frozenset(map(value_key, data["blank"])),
        not_cleared=frozenset(map(value_key, data["not_cleared"])),
        not_only_of_alarms=frozenset(map(name_key, data["not_only_of_alarms"])),
        no_machine=frozenset(map(value_key, data["no_machine"])),
        **{name: re.compile(data[name], re.IGNORECASE) for name in _PATTERNS},
    )
