"""What a database or a machine's server gives. Machines go by the source's own names here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from seolbi.messages import Message
from seolbi.plant.records import Alarm, Equipment, Gauge, Part, WorkOrder
from seolbi.sources.doubts import Doubt
from seolbi.sources.protocol import Table, Where

MACHINE_TABLES: tuple[Table, ...] = ("equipment", "alarms")
Cursor = dict[str, Any]  # JSON, saved together with the alarms that lead up to it


@dataclass(frozen=True)
class TableRead:
    columns: Mapping[str, str]  # our field: what the source calls it
    rows: int = 0
    skipped: int = 0
    problems: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Snapshot:
    tables: Mapping[Table, TableRead] = field(default_factory=dict)
    machines: Sequence[Equipment] = ()
    active: Sequence[Alarm] = ()
    parts: Sequence[Part] = ()
    doubts: Sequence[Doubt] = ()
    # Of a history: the machines, the codes with a message of each, and the types of work that it names.
    names: Sequence[str] = ()
    codes: Mapping[str, str] = field(default_factory=dict)
    types: Sequence[str] = ()
    # By machine, the signals that hold an alarm, and those that say nothing: one that stops saying is not cleared.
    alarmed: Mapping[str, frozenset[str]] = field(default_factory=dict)
    mute: Mapping[str, frozenset[str]] = field(default_factory=dict)
    gauges: Sequence[Gauge] = field(default=(), compare=False)  # they change with every read
    sample: str = field(default="", compare=False)  # a row to show in `seolbi check`


@dataclass(frozen=True)
class Harvest:
    alarms: Sequence[Alarm]  # raised or cleared since the last cursor
    cursor: Cursor
    gap: str = ""  # why alarms since the last cursor may have been missed


class Feed(Protocol):
    """Any exception means that the source is down. Every time carries a zone."""

    @property
    def tables(self) -> tuple[Table, ...]: ...

    @property
    def declared(self) -> Sequence[str]:
        """The machines that the settings say are its own."""

    def read(self) -> Snapshot: ...

    def close(self) -> None: ...


@runtime_checkable
class Archive(Protocol):
    """A feed that keeps its own history."""

    def alarms(self, where: Where, limit: int | None) -> list[Alarm]: ...

    def work_orders(self, where: Where, limit: int | None) -> list[WorkOrder]: ...


@runtime_checkable
class Stream(Protocol):
    """A feed that can tell what happened between two reads. Of any other, the watcher compares the snapshots."""

    def collect(self, cursor: Cursor | None) -> Harvest: ...


def machine_tables(machines: Sequence[Equipment], active: Sequence[Alarm]) -> dict[Table, TableRead]:
    """What a machine's own server amounts to."""
    has_state = any(machine.state or machine.state_text for machine in machines)
    described = ("id", "state") if has_state else ("id",)
    alarm_fields = ("equipment", "code", "message", "severity", "raised_at", "cleared_at")
    return {
        "equipment": TableRead({name: name for name in described}, len(machines)),
        "alarms": TableRead({name: name for name in alarm_fields}, len(active)),
    }
