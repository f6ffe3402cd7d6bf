"""One machine's past: its alarms day by day, and the work done on it."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from seolbi.maintenance.floor import Floor
from seolbi.messages import Message, message
from seolbi.plant.records import Alarm, WorkOrder
from seolbi.sources.protocol import SourceDown, Where

DAYS, _ROWS, _MOST_ALARMS = 30, 10, 20_000


@dataclass(frozen=True)
class Day:
    date: date
    faults: int
    total: int


@dataclass(frozen=True)
class Logbook:
    days: list[Day]
    alarms: list[Alarm] | None  # the latest; None, like the work, where they could not be read
    work: list[WorkOrder] | None
    notes: list[Message]


def logbook_of(floor: Floor, machine: str) -> Logbook:
    today = floor.profile.clock().replace(hour=0, minute=0, second=0)
    since = today - timedelta(days=DAYS - 1)
    floor.catch_up("alarms", "work_orders", machines=machine)
    notes = [*floor.failures("alarms", "work_orders", machines=[machine]), *floor.caveats("alarms", "work_orders")]
    days, alarms, work = [], None, None
    try:
        if floor.has("alarms", "raised_at"):
            recent = floor.source.alarms(Where([machine], since), _MOST_ALARMS)
            counts = Counter(
                (a.raised_at.astimezone(today.tzinfo).date(), a.severity == "fault") for a in recent if a.raised_at
            )
            dates = ((since + timedelta(days=n)).date() for n in range(DAYS))
            days = [Day(each, counts[each, True], counts[each, True] + counts[each, False]) for each in dates]
            notes += floor.source.gaps(Where([machine], since))
            notes += [message("web.newest_alarms", count=_MOST_ALARMS)] * (len(recent) == _MOST_ALARMS)
        if floor.has("alarms", "code") or floor.has("alarms", "message"):
            alarms = floor.source.alarms(Where([machine]), _ROWS)
        if floor.has("work_orders", "equipment"):
            work = floor.source.work_orders(Where([machine]), _ROWS)
    except SourceDown as down:
        notes.append(down.cause)
    return Logbook(days, alarms, work, notes)
