"""What the tools may ask of a plant's tables. Every method is safe to call from several threads."""

from collections.abc import Collection, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Protocol

from seolbi.messages import Message
from seolbi.plant.codes import code_key
from seolbi.plant.records import Alarm, Equipment, Gauge, Part, Severity, WorkOrder

Table = Literal["equipment", "alarms", "parts", "work_orders"]
TABLES: tuple[Table, ...] = ("equipment", "alarms", "parts", "work_orders")
HISTORIES: tuple[Table, ...] = ("alarms", "work_orders")

# By `time.monotonic`. A live source that has answered since then is not read again for this question.
QUESTION_BEGAN = ContextVar("question_began", default=float("inf"))


class SourceDown(Exception):
    """A history cannot be read, which must not pass for an empty one."""

    def __init__(self, cause: Message) -> None:
        super().__init__(cause.text("en"))
        self.cause = cause


@dataclass(frozen=True)
class FileInfo:
    """How one file of a table was read, or one live source."""

    name: str  # relative to the plant folder, with forward slashes
    modified: datetime
    rows: int = 0
    columns: Mapping[str, str] = field(default_factory=dict)  # our field: the file's header
    ignored_columns: tuple[str, ...] = ()
    skipped: int = 0  # rows left out
    problems: tuple[Message, ...] = ()  # the first skipped rows and unread cells: file, row, cause and fix
    error: Message | None = None  # the whole file could not be read
    live: bool = False
    machines: frozenset[str] | None = None  # those that a live source speaks for; None: any

    def concerns(self, machines: Collection[str] | None) -> bool:
        return machines is None or self.machines is None or not self.machines.isdisjoint(machines)


@dataclass(frozen=True)
class TableInfo:
    table: Table
    files: tuple[FileInfo, ...]
    version: str  # changes whenever the table's content may have

    def has(self, column: str, machine: str | None = None) -> bool:
        return any(column in file.columns and file.concerns([machine] if machine else None) for file in self.files)


@dataclass(frozen=True)
class Where:
    """Which rows. None leaves a field free; `since` is inclusive and `until` exclusive."""

    equipment: Collection[str] | None = None  # ids as `equipment()` gives them
    since: datetime | None = None
    until: datetime | None = None
    code: str | None = None  # an alarm code, compared by `code_key`
    severity: Severity | None = None  # alarms only; "fault" takes in active alarms that have none
    type: str | None = None  # work orders only
    open_at: datetime | None = None  # alarms only: still active, or cleared then or later

    def takes_alarm(self, alarm: Alarm, may_be_active: bool = True) -> bool:
        is_active = may_be_active and alarm.cleared_at is None
        if self.open_at and not (is_active or (alarm.cleared_at and alarm.cleared_at >= self.open_at)):
            return False
        severity = alarm.severity or ("fault" if is_active else None)
        return self.severity in (None, severity) and self._takes(alarm.equipment, alarm.raised_at, alarm.code)

    def takes_order(self, order: WorkOrder) -> bool:
        return self.type in (None, order.type) and self._takes(order.equipment, order.date, order.alarm_code)

    def _takes(self, machine: str, when: datetime | None, code: str) -> bool:
        return (
            (self.equipment is None or machine in self.equipment)
            and (self.since is None or (when is not None and when >= self.since))
            and (self.until is None or (when is not None and when < self.until))
            and (self.code is None or code_key(code) == code_key(self.code))
        )


@dataclass(frozen=True, slots=True)
class AlarmCount:
    equipment: str
    code: str
    severity: Severity | None
    count: int


@dataclass(frozen=True, slots=True)
class WorkCount:
    equipment: str
    type: str
    alarm_code: str
    count: int
    priced: int  # how many of them have a cost
    cost: float | None


class Source(Protocol):
    """Machines are always named by the ids of `equipment()`, and each alarm code by one spelling.

    The methods that take a `Where` may raise SourceDown.
    """

    def refresh(self) -> None:
        """Catch up with changes. Cheap when there are none; a bad file goes into `info`, not an exception."""

    def catch_up(self, tables: Collection[Table], equipment: Collection[str] | None) -> None:
        """Read the live sources of these tables and machines, once for each question."""

    def info(self, table: Table) -> TableInfo | None:
        """None where the plant has no such table."""

    def equipment(self) -> Sequence[Equipment]:
        """The listed machines in their order, then those that only other tables name."""

    def parts(self) -> Sequence[Part]: ...

    def alarm_codes(self) -> Mapping[str, str]:
        """Every code that alarms or work orders name, with a message of it or ""."""

    def work_types(self) -> Sequence[str]: ...

    def active_alarms(self, equipment: Collection[str] | None) -> list[Alarm]:
        """Newest first; none where the table is history only."""

    def doubts(self, equipment: Collection[str]) -> Mapping[str, Message]:
        """The machines that must not be called normal because of what could not be read, and why."""

    def gauges(self, equipment: Collection[str] | None) -> list[Gauge]: ...

    def gaps(self, where: Where) -> list[Message]:
        """The times for which alarms were not collected."""

    def alarms(self, where: Where, limit: int | None = None) -> list[Alarm]:
        """Newest first."""

    def count_alarms(self, where: Where) -> list[AlarmCount]: ...

    def work_orders(self, where: Where, limit: int | None = None) -> list[WorkOrder]:
        """Newest first."""

    def count_work_orders(self, where: Where) -> list[WorkCount]: ...
