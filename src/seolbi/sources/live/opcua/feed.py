"""Keeps a session open on a thread of its own, and turns its nodes and conditions into machines and alarms."""

import asyncio
import threading
import uuid
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from asyncua import ua

from seolbi.messages import message
from seolbi.plant.records import Alarm, Equipment, Gauge, number_in
from seolbi.sources.cells import word_for
from seolbi.sources.doubts import Doubt
from seolbi.sources.live.feed import MACHINE_TABLES, Cursor, Harvest, Snapshot, machine_tables
from seolbi.sources.live.ledger import Ledger
from seolbi.sources.live.opcua.conditions import Conditions, apply
from seolbi.sources.live.opcua.session import Session
from seolbi.sources.live.settings import OpcuaMachine, OpcuaSettings

T = TypeVar("T")

_CODE_NODE = "alarm_code"
_NO_ALARM = ("", "0", "false")


class OpcuaFeed:
    tables = MACHINE_TABLES

    def __init__(self, settings: OpcuaSettings, folder: Path, zone: ZoneInfo) -> None:
        self._settings, self._folder, self._zone = settings, folder, zone
        self.declared = [machine.id for machine in settings.machines]
        mapped = (n for m in settings.machines for n in (m.state, m.alarm_code, *(g.node for g in m.readings)))
        self._nodes = list(dict.fromkeys(filter(None, mapped)))
        self._session: Session | None = None
        self._connection, self._is_ready = "", False
        self._conditions, self._codes = Conditions(settings, zone), Ledger(remembers=False)
        self._unread: set[str] = set()
        self._loop, self._busy = asyncio.new_event_loop(), asyncio.Lock()
        threading.Thread(target=self._loop.run_forever, name="seolbi-opcua", daemon=True).start()

    def read(self) -> Snapshot:
        return self._run(self._read)

    def collect(self, cursor: Cursor | None) -> Harvest:
        return self._run(lambda: self._collect(cursor))

    def close(self) -> None:
        with suppress(TimeoutError):
            self._run(self._disconnect)
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        async def alone() -> T:
            async with asyncio.timeout(self._settings.timeout), self._busy:
                return await work()

        return asyncio.run_coroutine_threadsafe(alone(), self._loop).result()

    async def _read(self) -> Snapshot:
        values = await self._values()
        machines, doubts, gauges = [], [], []
        self._unread = set()
        for machine in self._settings.machines:
            machines.append(_equipment(machine, values))
            for each in machine.readings:
                value = number_in(_text(values[each.node]))
                gauges.append(Gauge(machine.id, each.name, value, each.unit, each.low, each.high))
            if machine.alarm_code and isinstance(status := values[machine.alarm_code], ua.StatusCode):
                doubts.append(Doubt(message("live.bad_node", node=_CODE_NODE, status=status.name), machine.id))
                self._unread.add(machine.id)
            elif machine.alarm_code:
                self._note_code(machine.id, _text(values[machine.alarm_code]))
        active = [
            *self._conditions.ledger.active(),
            *(a for a in self._codes.active() if a.equipment not in self._unread),
        ]
        # A fault from a source that is no machine's may be any of theirs.
        for stray in (a for a in active if a.equipment not in self.declared and a.severity == "fault"):
            doubts += [Doubt(message("live.stray_condition", source=stray.equipment), id) for id in self.declared]
        sample = ", ".join(f"{node.rpartition(';')[2]}={_text(value)}" for node, value in list(values.items())[:10])
        tables = machine_tables(machines, active)
        return Snapshot(tables, machines, active, doubts=doubts, gauges=gauges, sample=sample)

    def _note_code(self, machine: str, code: str) -> None:
        now = datetime.now(self._zone)
        apply(((_CODE_NODE, ""), Alarm(machine, code, "", "fault", now), code.lower() not in _NO_ALARM), self._codes)

    async def _values(self) -> Mapping[str, object]:
        if self._session and self._is_ready and self._conditions.is_reliable:
            with suppress(OSError, ua.UaError):  # the server may have restarted since the last read
                return await self._session.values(self._nodes)
        await self._disconnect()
        session, conditions = Session(self._settings, self._folder), Conditions(self._settings, self._zone)
        self._session, self._conditions, self._connection = session, conditions, uuid.uuid4().hex
        self._is_ready = False  # a deadline may end this before the refresh has
        await session.open()
        if self._settings.conditions:
            await conditions.subscribe(session.client)
        self._is_ready = True
        return await session.values(self._nodes)

    async def _disconnect(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def _collect(self, cursor: Cursor | None) -> Harvest:
        """A server keeps no log that could be read later, so the time between two connections is a gap."""
        ledger, conditions = Ledger(cursor["held"] if cursor else ()), self._conditions
        is_same = cursor is not None and cursor["connection"] == self._connection
        unsaved = conditions.count - (cursor["count"] if cursor and is_same else 0)
        has_gap = cursor is not None and (not is_same or unsaved > len(conditions.changes))
        while len(conditions.changes) > unsaved:  # only what a saved cursor covers is let go
            conditions.changes.popleft()
        for change in conditions.changes:
            apply(change, ledger)
        present = Ledger([*self._conditions.ledger.holders(), *self._codes.holders()])
        ledger.settle(
            present, lambda id, signal: signal != _CODE_NODE or id not in self._unread, datetime.now(self._zone)
        )
        reached = {"connection": self._connection, "count": conditions.count, "held": ledger.saved()}
        return Harvest(ledger.changes(), reached, "away" if has_gap else "")


def _equipment(machine: OpcuaMachine, values: Mapping[str, object]) -> Equipment:
    if machine.state is None:
        return Equipment(machine.id)
    written = _text(values[machine.state]) or "NULL"
    state: Any = word_for("state", written, machine.states)
    return Equipment(machine.id, state=state or None, state_text=written)


def _text(value: object) -> str:
    if isinstance(value, ua.StatusCode):
        return str(value.name)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(getattr(value, "Text", value) if value is not None else "").strip()
