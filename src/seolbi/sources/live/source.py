"""A `Source` over the files and the live sources together."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from zoneinfo import ZoneInfo

from seolbi.messages import Message, message
from seolbi.plant.codes import code_key
from seolbi.plant.cost import known_sum
from seolbi.plant.records import Alarm, Equipment, Gauge, Part, Severity, WorkOrder, newest_orders
from seolbi.sources.files import FileSource
from seolbi.sources.live.feed import Archive, TableRead
from seolbi.sources.live.link import Link
from seolbi.sources.live.merge import Merged
from seolbi.sources.protocol import HISTORIES, QUESTION_BEGAN, AlarmCount, FileInfo, Table, TableInfo, Where, WorkCount
from seolbi.store.collected import Among, Collected

_NAMES_LAST_SECONDS = 300  # a question is read with the machines, parts and codes of at most this long ago
_MOST_GAPS = 5


class LiveSource:
    def __init__(
        self, files: FileSource, links: Sequence[Link], collected: Collected, recorded: Collection[str], zone: ZoneInfo
    ) -> None:
        """`recorded` names the sources whose collected alarms count as history."""
        self.links, self.collected = links, collected
        self._files, self._recorded, self._zone = files, recorded, zone
        self._lock = threading.Lock()
        self._made: tuple[object, Merged] | None = None
        self._collected_codes: dict[str, str] = {}

    def refresh(self) -> None:
        self._files.refresh()
        self._read(self.links, time.monotonic() - _NAMES_LAST_SECONDS)
        self._collected_codes = self.collected.codes(self._recorded)

    def catch_up(self, tables: Collection[Table], equipment: Collection[str] | None) -> None:
        def is_needed(link: Link) -> bool:
            own = self.merged.machines_of(link)
            concerns = equipment is None or own is None or isinstance(link.feed, Archive) or own.intersection(equipment)
            return bool(concerns and set(tables).intersection(link.feed.tables))

        self._read(list(filter(is_needed, self.links)), QUESTION_BEGAN.get())

    def disconnect(self) -> None:
        for link in self.links:
            link.feed.close()
        self.collected.close()

    @property
    def merged(self) -> Merged:
        with self._lock:
            filed = self._files.equipment()
            version = (filed, [link.changes for link in self.links], self._files.alarm_codes(), self._collected_codes)
            if self._made is None or self._made[0] != version:
                self._made = version, Merged(filed, self.links, self.alarm_codes(), self._zone)
            return self._made[1]

    def info(self, table: Table) -> TableInfo | None:
        filed = None if self._archives(table) else self._files.info(table)
        if not (links := [link for link in self.links if table in link.feed.tables]):
            return filed
        files = (*(self._info(link, table) for link in links), *(filed.files if filed else ()))
        versions = (filed and filed.version, [link.changes for link in links], len(self._collected_codes))
        return TableInfo(table, files, repr(versions))

    def equipment(self) -> Sequence[Equipment]:
        return self.merged.machines

    def parts(self) -> Sequence[Part]:
        """By code, the first source's; what it leaves blank comes from the next, and last from the files."""
        parts: dict[str, Part] = {}
        for part in (*(part for link in self.links for part in link.snapshot.parts), *self._files.parts()):
            first = parts.setdefault(code_key(part.code), part)
            blanks = [name for name in Part.__slots__ if getattr(first, name) in ("", None) and name != "stock"]
            if first is not part:
                parts[code_key(part.code)] = replace(first, **{name: getattr(part, name) for name in blanks})
        return list(parts.values())

    def alarm_codes(self) -> Mapping[str, str]:
        told = [self._files.alarm_codes(), self._collected_codes]
        for snapshot in (link.snapshot for link in self.links):
            told += [snapshot.codes, {alarm.code: alarm.message for alarm in snapshot.active if alarm.code}]
        spellings: dict[str, str] = {}
        codes: dict[str, str] = {}
        for code, text in (pair for each in told for pair in each.items()):
            code = spellings.setdefault(code_key(code), code)
            codes[code] = codes.get(code) or text
        return codes

    def work_types(self) -> Sequence[str]:
        return list(dict.fromkeys([*self._files.work_types(), *(t for k in self.links for t in k.snapshot.types)]))

    def active_alarms(self, equipment: Collection[str] | None) -> list[Alarm]:
        wanted = None if equipment is None else set(equipment)
        live = [alarm for alarm in self.merged.active if wanted is None or alarm.equipment in wanted]
        told = {(alarm.equipment, alarm.code, alarm.severity) for alarm in live}
        filed = self._files.active_alarms(equipment)
        return _newest_first([*live, *(a for a in filed if (a.equipment, a.code, a.severity) not in told)], None)

    def doubts(self, equipment: Collection[str]) -> Mapping[str, Message]:
        live = self.merged.doubts
        return {**self._files.doubts(equipment), **{id: live[id] for id in equipment if id in live}}

    def gauges(self, equipment: Collection[str] | None) -> list[Gauge]:
        id_of, wanted = self.merged.id_of, None if equipment is None else set(equipment)
        gauges = (gauge for link in self.links if not link.error for gauge in link.snapshot.gauges)
        return [
            replace(g, equipment=id_of(g.equipment)) for g in gauges if wanted is None or id_of(g.equipment) in wanted
        ]

    def alarms(self, where: Where, limit: int | None = None) -> list[Alarm]:
        kept = self.collected.alarms(self._recorded, self._among(where), limit)
        live = (self.merged.ours(_in_zone(alarm, self._zone)) for alarm in (*kept, *self._uncollected(where)))
        return _newest_first([*self.tabled_alarms(where, limit), *live], limit)

    def tabled_alarms(self, where: Where, limit: int | None = None) -> list[Alarm]:
        """Those of the databases, or else of the files."""
        if not (archives := self._archives("alarms")):
            return self._files.alarms(where, limit)
        merged, theirs, alarms = self.merged, self._in_their_names(where), list[Alarm]()
        for link, archive in archives:
            is_spared = where.equipment is not None and merged.doubts.keys().isdisjoint(where.equipment)
            if not (link.error and is_spared):
                alarms += link.ask(partial(archive.alarms, theirs, limit))
        return list(map(merged.ours, alarms))

    def count_alarms(self, where: Where) -> list[AlarmCount]:
        is_tabled = bool(self._archives("alarms"))
        filed = [] if is_tabled else self._files.count_alarms(where)
        singly = [*(self.tabled_alarms(where) if is_tabled else ()), *self._uncollected(where)]
        merged, counts = self.merged, Counter[tuple[str, str, Severity | None]]()
        for alarm, count in (*self.collected.counts(self._recorded, self._among(where)), *((a, 1) for a in singly)):
            counts[merged.id_of(alarm.equipment), merged.code(alarm.code), alarm.severity] += count
        return [*filed, *(AlarmCount(*key, count) for key, count in counts.items())]

    def work_orders(self, where: Where, limit: int | None = None) -> list[WorkOrder]:
        if not (archives := self._archives("work_orders")):
            return self._files.work_orders(where, limit)
        merged, theirs, orders = self.merged, self._in_their_names(where), list[WorkOrder]()
        for link, archive in archives:
            orders += link.ask(partial(archive.work_orders, theirs, limit))
        orders = [replace(o, equipment=merged.id_of(o.equipment), alarm_code=merged.code(o.alarm_code)) for o in orders]
        return newest_orders(orders, limit)

    def count_work_orders(self, where: Where) -> list[WorkCount]:
        if not self._archives("work_orders"):
            return self._files.count_work_orders(where)
        costs = defaultdict(list)
        for order in self.work_orders(where):
            costs[order.equipment, order.type, order.alarm_code].append(order.cost)
        return [WorkCount(*key, len(c), len(c) - c.count(None), known_sum(c)) for key, c in costs.items()]

    def gaps(self, where: Where) -> list[Message]:
        def concerns(link: Link) -> bool:
            own = self.merged.machines_of(link)
            return link.name in self._recorded and (not own or not where.equipment or bool(own & set(where.equipment)))

        return [gap for link in filter(concerns, self.links) for gap in self._gaps(link.name, where)]

    def _gaps(self, source: str, where: Where) -> Iterator[Message]:
        gaps = self.collected.gaps(source, where.since, where.until)
        for gap in gaps[-_MOST_GAPS:]:
            since, until = (f"{t.astimezone(self._zone):%Y-%m-%d %H:%M}" if t else "" for t in (gap.since, gap.until))
            yield message(f"live.gap_{gap.cause}", source=source, since=since, until=until)
        if len(gaps) > _MOST_GAPS:
            yield message("live.more_gaps", source=source, count=len(gaps) - _MOST_GAPS)

    def _among(self, where: Where) -> Among:
        codes = (
            [code for code in self._collected_codes if code_key(code) == code_key(where.code)] if where.code else None
        )
        machines = self._in_their_names(where).equipment
        return Among(machines, codes, where.severity, where.since, where.until, where.open_at)

    def _uncollected(self, where: Where) -> Iterator[Alarm]:
        """What is active now belongs to the history, whether or not a watcher has seen it yet."""
        theirs = self._in_their_names(where)
        for link in (link for link in self.links if link.name in self._recorded):
            if active := list(filter(theirs.takes_alarm, link.snapshot.active)):
                seen = self.collected.still_open(link.name)
                yield from (alarm for alarm in active if (alarm.equipment, alarm.code) not in seen)

    def _in_their_names(self, where: Where) -> Where:
        return (
            where if where.equipment is None else replace(where, equipment=set(self.merged.names_of(where.equipment)))
        )

    def _archives(self, table: Table) -> list[tuple[Link, Archive]]:
        """A history that a database gives takes the place of the files of that table."""
        links = (link for link in self.links if table in HISTORIES and table in link.feed.tables)
        return [(link, link.feed) for link in links if isinstance(link.feed, Archive)]

    def _info(self, link: Link, table: Table) -> FileInfo:
        read = link.snapshot.tables.get(table, TableRead({}))
        is_everyones = isinstance(link.feed, Archive) and table != "equipment"
        return FileInfo(
            link.name,
            link.changed_at,
            read.rows,
            read.columns,
            skipped=read.skipped,
            problems=read.problems,
            error=link.error,
            live=True,
            machines=None if is_everyones else self.merged.machines_of(link),
        )

    def _read(self, links: Sequence[Link], since: float) -> None:
        if due := [link for link in links if link.read_at < since]:
            with ThreadPoolExecutor(len(due)) as pool:
                list(pool.map(lambda link: link.catch_up(since), due))


def _newest_first(alarms: list[Alarm], limit: int | None) -> list[Alarm]:
    return sorted(alarms, key=lambda alarm: alarm.raised_at.timestamp() if alarm.raised_at else 0, reverse=True)[:limit]


def _in_zone(alarm: Alarm, zone: ZoneInfo) -> Alarm:
    raised, cleared = (moment and moment.astimezone(zone) for moment in (alarm.raised_at, alarm.cleared_at))
    return replace(alarm, raised_at=raised, cleared_at=cleared)
