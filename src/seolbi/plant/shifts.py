"""Periods that name a shift: "어제 야간조" is the one that began yesterday, whenever it ended."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, time, timedelta

from seolbi.plant.periods import Period, PeriodMention, between, find_periods, last, period_words

Shifts = Mapping[str, tuple[time, time]]
_DAY = timedelta(days=1)
_HANDOVER = timedelta(hours=2)  # so long into a shift, a handover is still about the one before


def periods_in(text: str, now: datetime, shifts: Shifts) -> list[PeriodMention]:
    """As `find_periods`, with each shift joined to the days before it."""
    periods = find_periods(text, now)
    for match, name in _shift_mentions(text, now, shifts):
        near = [p for p in periods if p.start < match.end() + 4 and match.start() - 4 < p.end]
        days = near[0].period if near else None
        start, end = min([match.start(), *(p.start for p in near[:1])]), max([match.end(), *(p.end for p in near[:1])])
        if near and days is None:
            continue
        period = _within(days, name, shifts[name], now) if days else _latest(shifts[name], now)
        periods = [p for p in periods if p not in near[:1]] + [PeriodMention(start, end, period)]
    return sorted(periods, key=lambda mention: mention.start)


def handed_over(now: datetime, shifts: Shifts) -> Period:
    """Up to now, from the start of the shift that is ending or has just ended; with no shifts, 12 hours."""
    starts = (_latest(hours, now - _HANDOVER).since for hours in shifts.values())
    since = max(filter(None, starts), default=now - _DAY / 2)
    return between(since.replace(second=0), now.replace(second=0) + timedelta(minutes=1))


def last_ended(now: datetime, shifts: Shifts) -> Period | None:
    ended = (_bounds(now - _DAY * back, hours) for hours in shifts.values() for back in range(3))
    latest = max((window for window in ended if window[1] <= now), key=lambda window: window[1], default=None)
    return between(*latest) if latest else None


def _shift_mentions(text: str, now: datetime, shifts: Shifts) -> list[tuple[re.Match[str], str]]:
    words, found = period_words()["shifts"], []
    by_start = sorted(shifts, key=lambda name: _latest(shifts[name], now).since or now)
    patterns = dict(zip(reversed(by_start), (words["current"], words["previous"]), strict=False))
    for name, (start, end) in shifts.items():
        stem = re.sub(words["suffix"] + "$", "", name, flags=re.IGNORECASE).strip()
        kinds = [k for k in words["kinds"].values() if re.fullmatch(k, stem, re.IGNORECASE)]
        is_night = end <= start and start.hour >= 18
        said = "|".join([re.escape(stem), *kinds, *[words["kinds"]["night"]] * is_night])
        # A letter or a number is a shift only with its suffix: A조, 2조.
        suffix = words["suffix"] if len(stem) < 2 else f"(?:{words['suffix']})?"
        own = rf"(?<![A-Za-z0-9])(?:{said}){suffix}(?![A-Za-z])(?!{words['not_before']})"
        pattern = "|".join(filter(None, [patterns.get(name), own]))
        found += [(match, name) for match in re.finditer(pattern, text, re.IGNORECASE)]
    return found


def _bounds(day: datetime, hours: tuple[time, time]) -> tuple[datetime, datetime]:
    start, end = (datetime.combine(day.date(), moment, day.tzinfo) for moment in hours)
    return start, end if start < end else end + _DAY


def _latest(hours: tuple[time, time], now: datetime) -> Period:
    today = _bounds(now, hours)
    return between(*(today if today[0] <= now else _bounds(now - _DAY, hours)))


def _within(days: Period, name: str, hours: tuple[time, time], now: datetime) -> Period:
    days = days if days.since else last(10, "year", now)
    assert days.since and days.until
    starts = (days.since + _DAY * offset for offset in range((days.until - days.since).days + 1))
    windows = tuple(window for day in starts if days.since <= (window := _bounds(day, hours))[0] < days.until)
    if len(windows) < 2:
        return between(*windows[0]) if windows else _latest(hours, now)
    return replace(between(windows[0][0], windows[-1][1]), name=f"{days.name} {name}", shift=name, windows=windows)
