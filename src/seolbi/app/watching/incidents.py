"""When a machine's trouble is worth a message. No input or output: the watcher saves this between passes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from seolbi.app.config import WatchSettings
from seolbi.plant.records import Alarm
from seolbi.plant.urgency import Urgency

Trouble = Literal["urgent", "unknown"]


class Incident(BaseModel):
    began: float
    troubles: set[Trouble] = set()
    announced: set[Trouble] = set()
    faults: Counter[str] = Counter()
    silent_since: float | None = None
    calm_since: float | None = None  # not urgent, though perhaps silent
    quiet_since: float | None = None  # neither

    def turn_urgent(self, now: float, clear_after: float) -> None:
        if self.calm_since and now - self.calm_since >= clear_after:  # only silence has kept this one open
            self.announced.discard("urgent")
        self.troubles.add("urgent")
        self.calm_since = self.quiet_since = None


@dataclass(frozen=True)
class News:
    """What one pass has to tell, by machine."""

    urgent: Mapping[str, Incident]
    silent: Mapping[str, Incident]
    cleared: Mapping[str, Incident]


class Incidents(BaseModel):
    open: dict[str, Incident] = {}
    told_at: list[float] = []  # within the last minute

    def observe(
        self, urgencies: Mapping[str, Urgency], new_faults: Sequence[Alarm], now: float, settings: WatchSettings
    ) -> News:
        """`new_faults` takes in those that came and went between two passes."""
        for fault in new_faults:
            incident = self.open.setdefault(fault.equipment, Incident(began=now))
            incident.turn_urgent(now, settings.clear_after)
            incident.faults[fault.code or fault.message] += 1
        for id in {*self.open, *(id for id, urgency in urgencies.items() if urgency in ("urgent", "unknown"))}:
            self._follow(id, urgencies.get(id), now, settings)
        self.told_at = [moment for moment in self.told_at if 0 <= now - moment < 60]
        if len(self.told_at) >= settings.messages_a_minute:  # a flood: what waits goes out together
            return News({}, {}, {})
        news = News(self._unannounced("urgent"), self._unannounced("unknown"), self._over(now, settings))
        self.told_at += [now for each in (news.urgent, news.silent, news.cleared) if each]
        return news

    def _follow(self, id: str, urgency: Urgency | None, now: float, settings: WatchSettings) -> None:
        incident = self.open.setdefault(id, Incident(began=now))
        incident.silent_since = (incident.silent_since or now) if urgency == "unknown" else None
        incident.quiet_since = None if urgency in ("urgent", "unknown") else incident.quiet_since or now
        if urgency == "urgent":
            incident.turn_urgent(now, settings.clear_after)
            return
        incident.calm_since = incident.calm_since or now
        if incident.silent_since and now - incident.silent_since >= settings.silent_after:
            incident.troubles.add("unknown")
        elif incident.quiet_since and not incident.troubles:  # a blink of the network
            del self.open[id]

    def _unannounced(self, trouble: Trouble) -> dict[str, Incident]:
        due = {id: each for id, each in sorted(self.open.items()) if trouble in each.troubles - each.announced}
        for incident in due.values():
            incident.announced.add(trouble)
        return due

    def _over(self, now: float, settings: WatchSettings) -> dict[str, Incident]:
        """Only after a quiet spell, so that a chattering alarm is one incident."""
        quiet = (
            id for id, each in self.open.items() if each.quiet_since and now - each.quiet_since >= settings.clear_after
        )
        return {id: self.open.pop(id) for id in sorted(quiet)}
