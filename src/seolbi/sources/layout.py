"""Finding a table's header row, and which of its columns holds which field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from seolbi.messages import SeolbiError
from seolbi.sources.grid import HEAD_ROWS, Row
from seolbi.sources.protocol import Table
from seolbi.sources.words import IDENTIFYING, name_key, value_key, words

_BRACKETS = re.compile(r"[(\[（]([^()\[\]]*)[)\]）]")


@dataclass(frozen=True)
class Layout:
    row: int
    headers: list[str]
    columns: Mapping[str, int]  # by field
    clocks: Mapping[str, int]  # by field, where the time of day is apart from the date

    def header(self, field: str) -> str:
        return self.headers[self.columns[field]]

    def unit(self, field: str) -> str:
        """What the header says in brackets: 분 of 작업시간(분)."""
        brackets = _BRACKETS.search(self.header(field))
        return value_key(brackets[1]).rpartition(":")[2] if brackets else ""

    @property
    def ignored(self) -> tuple[str, ...]:
        used = {*self.columns.values(), *self.clocks.values()}
        return tuple(header for at, header in enumerate(self.headers) if header and at not in used)


def find_layout(table: Table, file: str, rows: Sequence[Row], mapped: Mapping[str, str]) -> Layout:
    fields = words().columns[table]
    if unknown := [field for field in mapped if field not in fields]:
        raise SeolbiError("sources.no_such_field", table=table, field=unknown[0], fields=", ".join(fields))
    if not rows:
        raise SeolbiError("sources.empty", file=file)
    layout = best_layout(table, rows, mapped)
    found = {"file": file, "table": table, "headers": ", ".join(filter(None, layout.headers))[:400]}
    for field, header in mapped.items():
        if header and field not in layout.columns:
            raise SeolbiError("sources.no_such_column", field=field, header=header, **found)
    for field in IDENTIFYING[table]:
        if field not in layout.columns:
            korean = next(word for word in fields[field] if not word.isascii())
            raise SeolbiError("sources.missing_column", field=field, korean=korean, **found)
    for field in layout.columns:
        if layout.headers.count(layout.header(field)) > 1:
            raise SeolbiError("sources.repeated_column", file=file, header=layout.header(field))
    return layout


def best_layout(table: Table, rows: Sequence[Row], mapped: Mapping[str, str]) -> Layout:
    """The header is the row, among the first, in which most fields are recognised."""
    return max(
        (_layout(table, row, mapped) for row in rows[:HEAD_ROWS]),
        key=lambda layout: (len(layout.columns), 0 if layout.columns else sum(map(bool, layout.headers))),
    )


def _layout(table: Table, row: Row, mapped: Mapping[str, str]) -> Layout:
    number, headers = row
    free = {at: (name_key(header), name_key(_BRACKETS.sub("", header))) for at, header in enumerate(headers)}

    def claim(wanted: Mapping[str, Sequence[str]]) -> dict[str, int]:
        claimed = {}
        for field, synonyms in wanted.items():
            fitting = (at for key in map(name_key, synonyms) for at, keys in free.items() if key in keys)
            if (at := next(fitting, None)) is not None:
                claimed[field] = at
                del free[at]
        return claimed

    columns = {field: at for field, name in mapped.items() if (at := _position(name, headers)) is not None}
    for at in columns.values():
        free.pop(at, None)
    unmapped = {field: names for field, names in words().columns[table].items() if field not in mapped}
    columns |= claim(unmapped)
    clock_columns = words().clock_columns if table == "alarms" else {}
    clocks = claim({field: names for field, names in clock_columns.items() if mapped.get(field) != ""})
    for field in unmapped:
        if field in clocks and field not in columns:
            columns[field] = clocks.pop(field)
    if "equipment" in unmapped and "equipment" not in columns and "equipment_name" in columns:
        columns["equipment"] = columns.pop("equipment_name")
    return Layout(number, headers, dict(sorted(columns.items(), key=lambda item: item[1])), clocks)


def _position(name: str, headers: list[str]) -> int | None:
    """`a|b` is whichever of them the file has, since exports change; "" says that there is no such column."""
    keys = list(map(value_key, headers))
    for each in filter(None, (name, *name.split("|"))):
        if value_key(each) in keys:
            return headers.index(each) if each in headers else keys.index(value_key(each))
    return None
