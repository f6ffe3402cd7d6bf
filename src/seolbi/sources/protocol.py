"""What the tools may ask of a plant's tables. Every method is safe to call from several threads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Protocol

from seolbi.messages import Message
from seolbi.plant.records import Alarm, Equipment, Part, Severity, WorkOrder

Table = Literal["equipment", "alarms", "parts", "work_orders"]
TABLES: tuple[Table, ...] = ("equipment", "alarms", "parts", "work_orders")


@dataclass(frozen=True)
class FileInfo:
    """How one file of a table was read."""

    name: str  # relative to the plant folder, with forward slashes
    modified: datetime
    rows: int = 0
    columns: Mapping[str, str] = field(default_factory=dict)  # our field: the file's header
    ignored_columns: tuple[str, ...] = ()
    skipped: int = 0  # rows left out
    problems: tuple[Message, ...] = ()  # the first skipped rows and unread cells: file, row, cause and fix
    error: Message | None = None  # the whole file could not be read


@dataclass(frozen=True)
class TableInfo:
    table: Table
    files: tuple[FileInfo, ...]
    version: str  # changes whenever the table's content may have

    @property
    def errors(self) -> list[Message]:
        return [file.error for file in self.files if file.error]

    def has(self, column: str) -> bool:
        return any(column in file.columns for file in self.files)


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
    """Machines are always named by the ids of `equipment()`, and each alarm code by one spelling."""

    def refresh(self) -> None:
        """Catch up with changes. Cheap when there are none; a bad file goes into `info`, not an exception."""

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

    def alarms(self, where: Where, limit: int | None = None) -> list[Alarm]:
        """Newest first."""

    def count_alarms(self, where: Where) -> list[AlarmCount]: ...

    def work_orders(self, where: Where, limit: int | None = None) -> list[WorkOrder]:
        """Newest first."""

    def count_work_orders(self, where: Where) -> list[WorkCount]: ...
