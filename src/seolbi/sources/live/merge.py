"""The machines of the files and of every source as one list, and who is believed about what.

What a machine is comes from the files first; its state comes from the first source that has one.
An alarm that is active anywhere counts.
"""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from seolbi.messages import Message, message
from seolbi.plant.codes import CodeBook
from seolbi.plant.records import Alarm, Equipment
from seolbi.sources.doubts import Doubt
from seolbi.sources.live.feed import Archive
from seolbi.sources.live.link import LastKnown, Link
from seolbi.sources.spellings import Lookup, Spellings

_DESCRIPTION = ("name", "line", "model", "kind", "aliases", "downtime_cost")


class Merged:
    """Of one moment: it is made anew when a file or a source changes."""

    def __init__(self, filed: Sequence[Equipment], links: Sequence[Link], codes: Collection[str], zone: ZoneInfo):
        links = list(map(copy, links))  # other questions go on reading them
        self._links, self._zone = links, zone
        self._machines = {machine.id: machine for machine in filed}
        self._ids: dict[str, str] = {}
        self._stated: set[str] = set()
        self._own = {link.feed: self._add(link) for link in links}
        snapshots = [link.snapshot for link in links]
        written = {name: "" for each in snapshots for name in (*each.names, *(a.equipment for a in each.active))}
        self._spellings = Spellings(list(self._machines.values()), {n: "" for n in written if n not in self._ids})
        self._ids |= {name: self._spellings.id_of(name) for name in written if name not in self._ids}
        self._codes = CodeBook(codes)
        self.machines = self._spellings.machines
        self.active = [self.ours(alarm) for link in links if not link.error for alarm in link.snapshot.active]
        self.doubts = self._spellings.in_doubt(self._doubts(), [machine.id for machine in self.machines])

    def id_of(self, name: str) -> str:
        return self._ids.get(name, name)

    def names_of(self, ids: Collection[str]) -> list[str]:
        wanted = set(ids)
        return list({*ids, *(name for name, id in self._ids.items() if id in wanted)})

    def code(self, written: str) -> str:
        return self._codes.resolve(written) or written

    def ours(self, alarm: Alarm) -> Alarm:
        return replace(alarm, equipment=self.id_of(alarm.equipment), code=self.code(alarm.code))

    def machines_of(self, link: Link) -> frozenset[str] | None:
        """None where that cannot be told."""
        return self._own[link.feed] or None

    def _add(self, link: Link) -> frozenset[str]:
        lookup, now = Lookup(list(self._machines.values())), datetime.now(UTC)
        # One that drops out of a source's list is missed for a day, or for as long as the files list it.
        lost = [n for n in link.lost() if link.error or lookup.fitting(n) or not (now - link.known[n].at).days]
        told = {name: Equipment(name, state="offline") for name in link.feed.declared if link.error}
        told |= {machine.id: machine for machine in link.snapshot.machines}
        told |= {name: replace(link.known[name].machine, state="offline") for name in lost}
        for name, machine in told.items():
            fitting = lookup.fitting(name)
            id = self._ids.setdefault(name, fitting[0] if len(fitting) == 1 else name)
            merged = self._machines.get(id, Equipment(id))
            blanks = {each: getattr(machine, each) for each in _DESCRIPTION if getattr(merged, each) in ("", (), None)}
            merged = replace(merged, listed=True, **blanks)
            if (machine.state or machine.state_text) and id not in self._stated:
                self._stated.add(id)
                use = merged.utilization if machine.utilization is None else machine.utilization
                merged = replace(merged, state=machine.state, state_text=machine.state_text, utilization=use)
            self._machines[id] = merged
        return frozenset(self._ids[name] for name in told)

    def _doubts(self) -> Iterator[Doubt]:
        for link in self._links:
            if not {"equipment", "alarms"}.intersection(link.feed.tables):
                continue
            offline = [machine.id for machine in link.snapshot.machines if machine.state == "offline"]
            for name in self._ids.keys() & {*link.lost(), *offline}:
                yield Doubt(self._silence(link, link.known.get(name)), self._ids[name])
            if link.error:
                yield from (Doubt(self._silence(link, None), id) for id in self._depending_on(link))
            else:
                yield from (replace(d, machine=self.id_of(d.machine)) for d in link.snapshot.doubts)
                strays = [alarm.equipment for alarm in link.snapshot.active if self._spellings.has(alarm.equipment)]
                yield from self._spellings.stray_alarms(link.name, strays)

    def _depending_on(self, link: Link) -> set[str]:
        own, everyone = self._own[link.feed], {machine.id for machine in self.machines}
        is_alarm_table = isinstance(link.feed, Archive) and "alarms" in link.feed.tables
        if is_alarm_table and not own:
            return everyone
        if own and not is_alarm_table:
            return set(own)
        # An alarm table, or a source that has never answered, may have any machine that no other source has.
        claimed = (self._own[other.feed] for other in self._links if "alarms" in other.feed.tables)
        named = (*link.snapshot.names, *(alarm.equipment for alarm in link.snapshot.active))
        return {*own, *map(self.id_of, named), *everyone.difference(*claimed)}

    def _silence(self, link: Link, known: LastKnown | None) -> Message:
        why = message("live.no_answer", source=link.name) if link.error else message("urgency.offline")
        if known is None or known.machine.state == "offline":
            return why
        state = message(f"terms.{known.machine.state}") if known.machine.state else known.machine.state_text or "-"
        at = f"{known.at.astimezone(self._zone):%m-%d %H:%M}"
        return message("live.last_known", why=why, at=at, state=state, codes="".join(f", {c}" for c in known.codes[:5]))
