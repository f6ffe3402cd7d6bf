"""Periods in Korean or English words, as exact bounds in the plant's time zone."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import Any

_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_YEAR = r"(?:19|20)\d\d"


@dataclass(frozen=True)
class Period:
    """`since` is inclusive and `until` exclusive; None is open. `name` reads back as the same period."""

    since: datetime | None
    until: datetime | None
    name: str
    rolling: bool = False
    shift: str = ""
    windows: tuple[tuple[datetime, datetime], ...] = ()  # a shift's hours on each of several days

    @property
    def end(self) -> datetime | None:
        """The exclusive bound for rows: a period that ends now takes in this very second."""
        return self.until + timedelta(seconds=1) if self.until and self.rolling else self.until


ALL_TIME = Period(None, None, "all")


@dataclass(frozen=True)
class PeriodMention:
    start: int
    end: int
    period: Period | None  # None: it reads like a date, and no such date exists


def last(count: int, unit: str, now: datetime) -> Period:
    if unit == "hour":  # elapsed time, whatever the clocks did
        since = (now.astimezone(UTC) - timedelta(hours=count)).astimezone(now.tzinfo)
    elif unit == "week":
        return last(count * 7, "day", now)
    else:
        since = _shift(now, unit, -count)
    return Period(since, now, f"last {count} {unit}s", rolling=True)


def between(since: datetime, until: datetime) -> Period:
    """Named as briefly as it can be: 2026, 2026-11, 2026-11-03, or a range of those."""
    for unit, form in (("year", "%Y"), ("month", "%Y-%m"), ("day", "%Y-%m-%d")):
        if since == _start_of(since, unit) and until == _start_of(until, unit):
            ends = dict.fromkeys([since.strftime(form), _shift(until, unit, -1).strftime(form)])
            return Period(since, until, "..".join(ends))
    return Period(since, until, f"{since:%Y-%m-%dT%H:%M}..{until:%Y-%m-%dT%H:%M}")


def find_periods(text: str, now: datetime) -> list[PeriodMention]:
    """Every period in normalised text, left to right."""
    words = period_words()["range"]
    found: list[PeriodMention] = []
    atoms = _atoms(text, now.year)
    while atoms:
        first = atoms.pop(0)
        start, end, period = first.start(), first.end(), _read(first, now, now)
        gap = text[end : atoms[0].start()].strip() if atoms else None
        joined = gap is not None and (
            re.fullmatch(words["between"], gap, re.I) or (gap == "and" and text[:start].lower().endswith("between "))
        )
        if period and period.since and period.until and not period.rolling:
            since = period.since
            if joined:
                second = atoms.pop(0)
                end, period = second.end(), _range(since, second, now)
            elif re.search(rf"\b{words['onward_before']}\s*$", text[:start], re.I) or re.match(
                rf"\s*(?:{words['onward_after']})", text[end:]
            ):
                period = _until_today(since, now)
        found.append(PeriodMention(start, end, period))
    return found


def _until_today(since: datetime, now: datetime) -> Period | None:
    until = _shift(_start_of(now, "day"), "day", 1)
    return between(since, until) if since < until else None


def _range(since: datetime, second: re.Match[str], now: datetime) -> Period | None:
    # In "2020년 3월부터 6월까지", June is the first one from March on.
    cycle = "month" if "lone_day" in second.groupdict() else "year"
    end = _read(second, now, _shift(since, cycle, 1) - timedelta(days=1))
    if end and (end.until is None or end.rolling):
        return _until_today(since, now)
    return between(since, end.until) if end and end.until and since < end.until else None


def _atoms(text: str, this_year: int) -> list[re.Match[str]]:
    matches = sorted((m for rule in _rules() for m in rule.finditer(text)), key=lambda m: (m.start(), -m.end()))
    atoms: list[re.Match[str]] = []
    for match in matches:
        is_code = match.group().isdigit() and int(match.group()) > this_year  # alarm 2041 is no year
        if is_code:
            continue
        if not atoms or match.start() >= atoms[-1].end():
            atoms.append(match)
    return atoms


def _read(match: re.Match[str], now: datetime, latest: datetime) -> Period | None:
    """A date with no year is the last such date up to `latest`."""
    try:
        return _rules()[match.re](_Parts({k: v for k, v in match.groupdict().items() if v}, now, latest))
    except (ValueError, OverflowError):
        return None


@dataclass(frozen=True)
class _Parts:
    groups: dict[str, str]
    now: datetime
    latest: datetime

    def which(self, group: str, options: list[str]) -> int:
        return next(i for i, words in enumerate(options) if _compile(words).fullmatch(self.groups[group]))

    def named(self, group: str, options: dict[str, str]) -> str:
        return list(options)[self.which(group, list(options.values()))]


def _date(parts: _Parts) -> Period:
    groups, words = parts.groups, period_words()
    month, unit = 1, "year"
    if "month" in groups or "month_name" in groups:
        month = int(groups["month"]) if "month" in groups else parts.which("month_name", words["months"]) + 1
        unit = "day" if "day" in groups else "month"
    elif "quarter" in groups:
        month, unit = int(groups["quarter"]) * 3 - 2, "quarter"
    elif "half" in groups:
        month, unit = (1 if groups["half"] == "상" else 7), "half"
    day = int(groups.get("day", 1))
    if "year" in groups:
        year = int(groups["year"]) + (2000 if len(groups["year"]) == 2 else 0)
    elif "year_word" in groups:
        year = parts.now.year - parts.which("year_word", words["calendar"]["year"])
    else:
        year = parts.latest.year - ((month, day) > (parts.latest.month, parts.latest.day))
    return _whole(datetime(year, month, day, tzinfo=parts.now.tzinfo), unit)


def _lone_day(parts: _Parts) -> Period:
    day = int(parts.groups["lone_day"])
    month = _shift(_start_of(parts.latest, "month"), "month", -(day > parts.latest.day))
    return _whole(month.replace(day=day), "day")


def _moments(parts: _Parts) -> Period:
    since, until = (datetime.fromisoformat(parts.groups[g]).replace(tzinfo=parts.now.tzinfo) for g in "ab")
    return between(since, until)


def _calendar(unit: str, ago: int) -> Callable[[_Parts], Period]:
    return lambda parts: _whole(_shift(_start_of(parts.now, unit), unit, -ago), unit)


def _weekday(parts: _Parts) -> Period:
    weekday, today = parts.which("weekday", period_words()["weekdays"]), _start_of(parts.now, "day")
    back = (today.weekday() - weekday) % 7
    if "week" in parts.groups:
        back = today.weekday() - weekday + 7 * parts.which("week", period_words()["calendar"]["week"])
    return _whole(today - timedelta(days=back), "day")


def _counted(parts: _Parts) -> Period:
    words, count = period_words()["rolling"], parts.groups.get("count", "1")
    if "days" in parts.groups:
        count, unit = parts.named("days", words["days"]), "day"
    else:
        count = count if count.isdigit() else parts.named("count", words["numbers"])
        unit = parts.named("unit", words["units"])
    if "ago" in parts.groups and unit != "hour":
        return _calendar(unit, int(count))(parts)
    return last(int(count), unit, parts.now)


def _whole(start: datetime, unit: str) -> Period:
    return between(start, _shift(start, unit, 1))


def _start_of(moment: datetime, unit: str) -> datetime:
    day = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    if unit in _MONTHS_IN:
        return day.replace(month=day.month - (day.month - 1) % _MONTHS_IN[unit], day=1)
    return day - timedelta(days=day.weekday() if unit == "week" else 0)


def _shift(moment: datetime, unit: str, count: int) -> datetime:
    if unit not in _MONTHS_IN:
        return moment + timedelta(days=count * (7 if unit == "week" else 1))
    year, month = divmod(moment.year * 12 + moment.month - 1 + count * _MONTHS_IN[unit], 12)
    first = moment.replace(year=year, month=month + 1, day=1)
    length = ((first + timedelta(days=31)).replace(day=1) - first).days
    return first.replace(day=min(moment.day, length))


def _patterns() -> Iterator[tuple[str, Callable[[_Parts], Period]]]:
    words = period_words()
    calendar, rolling = words["calendar"], words["rolling"]
    year_word = f"(?P<year_word>{'|'.join(calendar['year'])})"
    korean_year = rf"(?:(?<!\d)(?P<year>{_YEAR}|[12]\d) 년도?|{year_word})"
    month_name = rf"\b(?P<month_name>{'|'.join(words['months'])})\b\.?"
    english_year = rf"(?:,? (?:of )?(?:(?P<year>{_YEAR})\b|{year_word}))?"
    day = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
    moment = r"\d{4}-\d\d-\d\dT\d\d:\d\d"

    yield rf"(?P<a>{moment})\.\.(?P<b>{moment})", _moments
    yield rf"(?<!\d)(?P<year>{_YEAR})[-./] (?P<month>\d\d?)(?:[-./] (?P<day>\d\d?))?(?!\d)", _date
    yield r"(?<![\d/])(?P<month>\d\d?)/(?P<day>\d\d?)(?![\d/])", _date
    yield rf"(?:{korean_year} )?(?<!\d)(?P<month>\d\d?) 월(?:달| (?P<day>\d\d?) 일)?", _date
    yield rf"(?:{korean_year} )?(?:(?P<quarter>[1-4]) 분기|(?P<half>[상하])반기)", _date
    yield rf"\bq(?P<quarter>[1-4])\b{english_year}", _date
    yield rf"(?!may\s+(?:i|we|be|have)\b){month_name}(?: {day})?{english_year}", _date
    yield rf"\b{day} (?:of )?{month_name}{english_year}", _date
    yield rf"(?<![\dA-Za-z])(?<![A-Za-z]-)(?P<year>{_YEAR})(?: 년도?|(?![\dA-Za-z\[]))", _date
    yield rf"(?<!\d)(?P<year>2\d) 년도?(?! (?:{rolling['after']}|{rolling['ago']}))", _date
    yield r"(?<![\d.-])(?P<lone_day>\d\d?)일(?![째치상일반정지자])", _lone_day
    yield words["all_time"], lambda parts: ALL_TIME
    for unit, phrases in calendar.items():
        for ago, phrase in enumerate(phrases):
            yield phrase, _calendar(unit, ago)
    yield f"(?:(?P<week>{'|'.join(calendar['week'])}) )?(?P<weekday>{'|'.join(words['weekdays'])})", _weekday

    units = f"(?P<unit>{'|'.join(rolling['units'].values())})"
    count = rf"(?P<count>(?<!\d)\d{{1,3}}|{'|'.join(rolling['numbers'].values())})"
    amount = f"(?:(?P<days>{'|'.join(rolling['days'].values())})|{count} {units})"
    yield f"(?:{rolling['before']}) {amount}(?: (?:{rolling['after']}))?", _counted
    yield f"{amount} (?:{rolling['after']}|(?P<ago>{rolling['ago']}))", _counted
    yield f"(?P<days>{'|'.join(rolling['days'].values())})", _counted
    yield rf"\b(?:the last|(?:the )?past) {units}", _counted


@cache
def _rules() -> dict[re.Pattern[str], Callable[[_Parts], Period]]:
    return {_compile(pattern): read for pattern, read in _patterns()}


def _compile(pattern: str) -> re.Pattern[str]:
    # A look-behind must keep its fixed width.
    return re.compile(re.sub(r"(?<!<!the) ", r"\\s*", pattern), re.IGNORECASE)


@cache
def period_words() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("periods.toml").read_text(encoding="utf-8"))
