"""Numbers as people write them. Each reader raises ValueError rather than guess."""

import re
from collections.abc import Mapping

from seolbi.plant.codes import normalise

_PLAIN = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,2})?")
_QUANTITY = re.compile(r"([-+]?)([^\d\s.,+-]*) ?([-+]?)([0-9.,][0-9.,' ]*?(?:e[-+]?[0-9]{1,2})?) ?([^\d\s.,]*)\.?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,.' ])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,]([0-9]+))?")
_UNGROUPED = re.compile(r"(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?")
_POINT_OR_GROUP = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_CLOCK = re.compile(r"([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9]))?")
_HOURS_AND_MINUTES = re.compile(r"([0-9]+ ?[^\d\s.,]+) ?([0-9]+ ?[^\d\s.,]+)")
_LONGEST = 40


def read_number(cell: str, units: Mapping[str, float], scale: float = 1, *, small: bool = False) -> float:
    """`scale` is for a number without a unit. Only for a `small` quantity is 1.250 surely not 1250."""
    if _PLAIN.fullmatch(cell):
        return float(cell) * scale
    match = len(cell) <= _LONGEST and _QUANTITY.fullmatch(normalise(cell).casefold())
    if not match:
        raise ValueError(cell)
    outer_sign, before, inner_sign, digits, after = match.groups()
    if any(unit and unit not in units for unit in (before, after)):
        raise ValueError(cell)
    value = _magnitude(digits.strip(), small) * units.get(after or before, scale)
    return -value if "-" in (outer_sign, inner_sign) else value


def read_hours(cell: str, minutes_in: Mapping[str, float], scale: float = 60) -> float:
    """`1.5`, `1:30`, `90분` or `1시간 30분`. `scale` is the minutes in a number without a unit."""
    text = normalise(cell)
    if clock := _CLOCK.fullmatch(text):
        return int(clock[1]) + int(clock[2]) / 60 + int(clock[3] or 0) / 3600
    pieces = both.groups() if (both := _HOURS_AND_MINUTES.fullmatch(text)) else (text,)
    return sum(read_number(piece, minutes_in, scale, small=True) for piece in pieces) / 60


def _magnitude(digits: str, small: bool) -> float:
    if _POINT_OR_GROUP.fullmatch(digits):
        if not small:
            raise ValueError(digits)
        return float(digits)
    if grouped := _GROUPED.fullmatch(digits):
        return float(digits.replace(grouped[1], "").replace(",", "."))
    if _UNGROUPED.fullmatch(digits):
        return float(digits.replace(",", "."))
    raise ValueError(digits)
