"""Dates and times as people and exports write them. Unreadable ones raise ValueError."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, get_args

from seolbi.plant.codes import normalise

DateOrder = Literal["ymd", "mdy", "dmy"]

# Databases write 1900-01-01, 1970-01-01 or 9999-12-31 for "not yet": a cleared_at that clears nothing.
_YEARS = range(1971, 2099)
_LONGEST = 64
_EXCEL_EPOCH = datetime(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)?")
_WEEKDAY = re.compile(r"\([월화수목금토일]\)|[월화수목금토일]요일|\(?\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\)?,?")
_CLEAR_DATES = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4}) ?[-./ ] ?(?P<month>\d\d?) ?[-./ ] ?(?P<day>\d\d?)(?!\d)\.?",
        r"(?P<year>\d{4}|\d\d) ?년 ?(?P<month>\d\d?) ?월 ?(?P<day>\d\d?) ?일",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<year>\d{{4}})[- ]{_MONTH}[- ](?P<day>\d\d?)(?!\d)",
        rf"(?P<day>\d\d?)[-/. ]*{_MONTH}[-/, ]*(?P<year>\d{{4}}|\d\d)(?!\d)",
        rf"{_MONTH}[- ](?P<day>\d\d?)(?:st|nd|rd|th)?[-, ]+(?P<year>\d{{4}}|\d\d)(?![\d:])",
    )
)
_UNORDERED_DATE = re.compile(r"(\d\d?) ?[-./] ?(\d\d?) ?[-./] ?(\d{4}|\d\d?)(?!\d)\.?")
_TIME = re.compile(
    r"(?P<before>오전|오후|am|pm)? ?"
    r"(?:(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]))"
    r"|(?P<hour_ko>\d\d?)시(?: ?(?P<minute_ko>\d\d?)분(?: ?(?P<second_ko>\d\d?)초)?)?"
    r"|(?P<hour_packed>\d\d)(?P<minute_packed>\d\d)(?P<second_packed>\d\d)?)"
    r" ?(?P<after>오전|오후|[ap]\.?m\.?)? ?"
    r"(?P<zone>z|utc|gmt|kst)? ?(?:(?P<sign>[-+])(?P<ahead>\d\d?):?(?P<ahead_minutes>[0-5]\d)?)?"
)
_DATE_IN_NAME = re.compile(
    r"(?:(?<!\d)(?:\d{6,}|(?:19|20)\d\d(?:[-_.]\d\d?){0,2}(?!\d)|\d\d?(?=[년월일]))[년월일]? ?)+"
)
_EXCEL_SERIAL = re.compile(r"[3-6]\d{4}(?:\.\d+)?")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")


def read_time(cell: str, zone: tzinfo, order: Callable[[], DateOrder]) -> datetime:
    """In `zone` unless the cell has an offset. `order` is asked only for a date such as 3/4/26."""
    moment = datetime.fromisoformat(cell) if _ISO.fullmatch(cell) else _read_any(_tidy(cell), order)
    if moment.year not in _YEARS:
        raise ValueError(cell)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def looks_like_date(cell: str) -> bool:
    text = _tidy(cell)
    return any(pattern.match(text) for pattern in (*_CLEAR_DATES, _UNORDERED_DATE))


def undated(name: str) -> str:
    """A file's or a sheet's name as a pattern for its like: `alarms_2026-12.csv` is `alarms_*.csv`."""
    pattern = _DATE_IN_NAME.sub("*", name)
    return f"[0-9]{pattern}" if pattern.startswith("*") else pattern  # `*.csv` would be every table


def settle_order(cells: Iterable[str]) -> DateOrder | None:
    """The order that a column's dates bear out, or None where they leave it open or contradict each other."""
    written = {match.groups() for cell in cells if (match := _UNORDERED_DATE.match(_tidy(cell)))}
    readings = {order: _readings(written, order) for order in get_args(DateOrder)}
    best: DateOrder = max(readings, key=lambda order: len(readings[order]))
    for dates in readings.values():
        against, in_favour = dates.keys() - readings[best].keys(), readings[best].keys() - dates.keys()
        # A stray typo does not outweigh the column.
        if dates != readings[best] and len(in_favour) <= 10 * len(against):
            return None
    return best


def _readings(written: Iterable[tuple[str, ...]], order: DateOrder) -> dict[tuple[str, ...], datetime]:
    dates = {}
    for numbers in written:
        with suppress(ValueError):
            dates[numbers] = _in_order(numbers, order)
    return dates


def _tidy(cell: str) -> str:
    return " ".join(_WEEKDAY.sub(" ", normalise(cell[:_LONGEST]).lower()).split())


def _read_any(text: str, order: Callable[[], DateOrder]) -> datetime:
    if _EXCEL_SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86400))
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), UTC)
    if match := _UNORDERED_DATE.match(text):
        return _at_time(_in_order(match.groups(), order()), text[match.end() :])
    for pattern in _CLEAR_DATES:
        if match := pattern.match(text):
            return _at_time(_day(match["year"], match["month"], match["day"]), text[match.end() :])
    raise ValueError(text)


def _in_order(numbers: tuple[str, ...], order: DateOrder) -> datetime:
    return _day(numbers[order.index("y")], numbers[order.index("m")], numbers[order.index("d")])


@lru_cache(maxsize=4096)
def _day(year: str, month: str, day: str) -> datetime:
    if len(year) == 1 or int(year) > _YEARS[-1]:
        raise ValueError(year)
    century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
    return datetime(century + int(year), int(month) if month.isdigit() else _MONTHS.index(month) + 1, int(day))


def _at_time(day: datetime, rest: str) -> datetime:
    if not rest:
        return day
    time = _TIME.fullmatch(rest.lstrip(" ,t_"))
    if not time:
        raise ValueError(rest)
    hour, minute, second = (
        int(time[part] or time[f"{part}_ko"] or time[f"{part}_packed"] or 0) for part in ("hour", "minute", "second")
    )
    if half := time["before"] or time["after"]:
        afternoon = half == "오후" or half.startswith("p")
        if hour <= 12:
            hour = hour % 12 + 12 * afternoon
        elif not afternoon:
            raise ValueError(rest)
    if (hour, minute, second) == (24, 0, 0):
        day, hour = day + timedelta(days=1), 0
    return day.replace(hour=hour, minute=minute, second=second, tzinfo=_zone(time))


def _zone(time: re.Match[str]) -> tzinfo | None:
    if time["sign"]:
        ahead = timedelta(hours=int(time["ahead"]), minutes=int(time["ahead_minutes"] or 0))
        return timezone(ahead if time["sign"] == "+" else -ahead)
    if time["zone"]:
        return timezone(timedelta(hours=9)) if time["zone"] == "kst" else UTC
    return None
