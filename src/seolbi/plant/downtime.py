"""Downtime, MTBF and MTTR. A machine is down while it has a fault, and overlapping faults count once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from seolbi.plant.cost import known_sum, times
from seolbi.plant.records import Alarm, Equipment
from seolbi.plant.urgency import active_severity

Window = tuple[datetime, datetime]


@dataclass(frozen=True)
class Downtime:
    hours: float
    stops: int
    observed_hours: float  # of all the machines together
    by_equipment: Mapping[str, float]  # the longest first
    lost_production: float | None
    unpriced: tuple[str, ...]  # machines that were down and have no downtime cost

    @property
    def mttr_hours(self) -> float | None:
        return self.hours / self.stops if self.stops else None

    @property
    def mtbf_hours(self) -> float | None:
        return (self.observed_hours - self.hours) / self.stops if self.stops else None


def downtime(
    alarms: Iterable[Alarm], machines: Sequence[Equipment], windows: Sequence[Window], now: datetime
) -> Downtime:
    spans = [(since.timestamp(), min(until, now).timestamp()) for since, until in windows if since < now]
    faults = defaultdict(list)
    for alarm in alarms:
        if alarm.raised_at and active_severity(alarm) == "fault":
            faults[alarm.equipment].append((alarm.raised_at.timestamp(), (alarm.cleared_at or now).timestamp()))
    hours: defaultdict[str, float] = defaultdict(float)
    stops = 0
    for machine, intervals in faults.items():
        for start, end in _merged(intervals):
            inside = [min(end, b) - max(start, a) for a, b in spans if start < b and (a < end or a <= start)]
            stops += bool(inside)
            hours[machine] += sum(inside) / 3600
    down = {id: value for id, value in sorted(hours.items(), key=lambda item: -item[1]) if value}
    rates = {machine.id: machine.downtime_cost for machine in machines}
    return Downtime(
        sum(down.values()),
        stops,
        len(machines) * sum(b - a for a, b in spans) / 3600,
        down,
        known_sum(times(value, rates.get(id)) for id, value in down.items()),
        tuple(id for id in down if rates.get(id) is None),
    )


def _merged(intervals: list[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    start, end = min(intervals)
    for raised, cleared in sorted(intervals):
        if raised > end:
            yield start, max(start, end)
            start = raised
        end = max(end, cleared)
    yield start, max(start, end)
