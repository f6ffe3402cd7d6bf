"""The faults raised since the last pass, in any source. A machine's status alone would miss a brief one."""

from contextlib import suppress
from datetime import datetime, timedelta

from pydantic import BaseModel

from seolbi.maintenance.floor import Floor
from seolbi.plant.records import Alarm
from seolbi.sources.live.source import LiveSource
from seolbi.sources.protocol import SourceDown, Where

_LATE = timedelta(minutes=15)  # how long after its own time a row may reach a database or a file
_LONGEST_ABSENCE = timedelta(days=1)  # what cleared longer ago is history, not news


class SeenFaults(BaseModel):
    """A source's first pass only takes note: what had cleared before it is no news."""

    last_collected: dict[str, int] = {}  # by source
    looked_at: datetime | None = None
    recent: set[tuple[str, str, datetime]] = set()

    def new(self, floor: Floor, live: LiveSource | None) -> list[Alarm]:
        return [*(self._collected(live) if live else ()), *self._in_tables(floor, live)]

    def _collected(self, live: LiveSource) -> list[Alarm]:
        """By their order of arrival, since a machine's clock may say anything."""
        faults = []
        for source in sorted({link.name for link in live.links if link.is_collected}):
            found = live.collected.after(source, self.last_collected.get(source, 0))
            is_first = source not in self.last_collected
            faults += [a for a in found.values() if a.severity == "fault" and not (is_first and a.cleared_at)]
            if found or (is_first and live.collected.cursor(source)[0]):
                self.last_collected[source] = max(found, default=0)
        return list(map(live.merged.ours, faults))

    def _in_tables(self, floor: Floor, live: LiveSource | None) -> list[Alarm]:
        now, before = floor.profile.clock(), self.looked_at
        where = Where(since=max(before or now, now - _LONGEST_ABSENCE) - _LATE, severity="fault")
        with suppress(SourceDown):
            alarms = live.tabled_alarms(where) if live else floor.source.alarms(where)
            found = {(alarm.equipment, alarm.code, alarm.raised_at): alarm for alarm in alarms if alarm.raised_at}
            new = [alarm for key, alarm in found.items() if key not in self.recent and (before or not alarm.cleared_at)]
            # Moved on by the minute, so that a quiet pass has nothing to save.
            self.looked_at = now.replace(second=0)
            self.recent = {key for key in (*self.recent, *found) if key[2] >= self.looked_at - _LATE}
            return new
        return []
