"""Turning the cells of a row into the values of its fields."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import tzinfo
from functools import partial
from typing import Any

from seolbi.sources.dates import DateOrder, read_time
from seolbi.sources.grid import Row
from seolbi.sources.layout import Layout
from seolbi.sources.numbers import read_hours, read_number
from seolbi.sources.protocol import Table
from seolbi.sources.words import value_key, words

# By field: text, a number, seconds since 1970, or None where nothing is known.
Values = dict[str, Any]

TIMES = ("raised_at", "cleared_at", "date")
WORDS = ("state", "severity")
_UNITS = {
    "utilization": "percent",
    "stock": "count",
    "min_stock": "count",
    "price": "money",
    "cost": "money",
    "downtime_cost": "money",
    "lead_days": "days",
    "hours": "minutes",
}
_MAY_BE_NEGATIVE = ("stock", "cost")  # issued before it was booked in; a refund
_CODES = ("code", "alarm_code", "substitute", "aliases")


class CellReader:
    def __init__(
        self,
        table: Table,
        layout: Layout,
        sample: Sequence[Row],
        meanings: Mapping[str, Mapping[str, str]],
        zone: tzinfo,
        date_order: Callable[[], DateOrder],
    ) -> None:
        self._layout, self._sample, self._meanings = layout, sample, meanings
        self._zone, self._date_order = zone, date_order
        self._blank = words().blank
        self._not_cleared = words().not_cleared.union(map(value_key, meanings.get("cleared_at", ())))
        self._nothing: Values = {
            field: None if field in (*TIMES, *WORDS, *_UNITS) else "" for field in words().columns[table]
        }
        self._readers = [(field, at, self._reader(field)) for field, at in layout.columns.items()]

    def read(self, cells: list[str]) -> tuple[Values, list[str]]:
        """The values, and the fields whose cells could not be read. Missing cells are empty."""
        cells = cells + [""] * (len(self._layout.headers) - len(cells))
        for field, clock in self._layout.clocks.items():
            at = self._layout.columns[field]
            if ":" not in cells[at] and value_key(cells[clock]) not in self._blank:
                cells[at] = f"{cells[at]} {cells[clock]}"
        values, unread = self._nothing.copy(), []
        for field, at, reader in self._readers:
            try:
                values[field] = reader(cells[at]) if reader else cells[at]
            except ValueError:
                if value_key(cells[at]) not in self._blank and not (
                    field == "cleared_at" and self.says_open(cells[at])
                ):
                    unread.append(field)
        return values, unread

    def says_open(self, cell: str) -> bool:
        return value_key(cell) in self._not_cleared

    def time(self, cell: str) -> float:
        return read_time(cell, self._zone, self._date_order).timestamp()

    def _reader(self, field: str) -> Callable[[str], object] | None:
        if field in TIMES:
            return self.time
        if field in _UNITS:
            return partial(_quantity, field, self._scale(field))
        if field in words().values:
            return partial(_word, field, _meanings(field, self._meanings.get(field, {})))
        return _code if field in _CODES else None

    def _scale(self, field: str) -> float:
        """What a number without a unit is worth."""
        if field == "utilization" and self._holds_fractions(field):
            return 100
        return words().units[_UNITS[field]].get(self._layout.unit(field), _plain_scale(field))

    def _holds_fractions(self, field: str) -> bool:
        """A spreadsheet exports 87% as 0.87 once the cell's format is lost."""
        numbers = []
        for _, cells in self._sample:
            with suppress(ValueError, IndexError):
                numbers.append(read_number(cells[self._layout.columns[field]], {}, small=True))
        return any(0 < number < 1 for number in numbers) and max(numbers) <= 1


def read_quantity(field: str, written: str) -> float:
    """Raises ValueError."""
    return _quantity(field, _plain_scale(field), written.strip())


def _plain_scale(field: str) -> float:
    return 60 if field == "hours" else 1


def _quantity(field: str, scale: float, cell: str) -> float:
    units = words().units[_UNITS[field]]
    if field == "hours":
        value = read_hours(cell, units, scale)
    else:
        value = read_number(cell, units, scale, small=field == "utilization")
    if value < 0 and field not in _MAY_BE_NEGATIVE:
        raise ValueError(cell)
    return round(value, 9)


def aliases_in(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[|｜;,\n]", cell))))


def word_for(field: str, written: str, own: Mapping[str, str]) -> str:
    """Our word for a state, severity or type of work. An unknown state or severity is ""."""
    return _meanings(field, own).get(value_key(written), "" if field in WORDS else written)


def _meanings(field: str, own: Mapping[str, str]) -> dict[str, str]:
    return {**words().values[field], **{value_key(theirs): ours for theirs, ours in own.items()}}


def _word(field: str, meanings: Mapping[str, str], cell: str) -> str:
    meaning = meanings.get(value_key(cell))
    if meaning is None and field in WORDS:
        raise ValueError(cell)
    return cell if meaning is None else meaning


def _code(cell: str) -> str:
    if cell.startswith('="') and cell.endswith('"'):  # how exports make Excel keep leading zeros
        return cell[2:-1]
    return "" if value_key(cell) in words().blank else cell
