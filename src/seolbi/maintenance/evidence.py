"""What the tools return. The report is rendered from these and from nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from seolbi.manuals.entry import Entry
from seolbi.messages import Language, Message
from seolbi.plant.cost import Need
from seolbi.plant.downtime import Downtime
from seolbi.plant.orders import Hold, Order
from seolbi.plant.periods import Period
from seolbi.plant.records import Alarm, Equipment, Gauge, Part, WorkOrder
from seolbi.plant.urgency import Urgency


@dataclass(frozen=True, kw_only=True)
class Evidence:
    caveats: tuple[Message, ...] = ()  # such as skipped rows
    failures: tuple[Message, ...] = ()  # sources that could not be read: the answer is partial


@dataclass(frozen=True)
class Missing(Evidence):
    """No such thing in this plant."""

    what: Literal["equipment", "part", "code", "period"]
    typed: str
    suggestions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ambiguous(Evidence):
    typed: str
    candidates: Mapping[str, str]  # code: name


@dataclass(frozen=True)
class PastHours:
    median: float
    orders: int


@dataclass(frozen=True)
class Problem:
    """An active fault or warning, or a code that keeps coming back."""

    code: str
    message: str
    query: str  # the code as `search_manual` spells it
    alarm: Alarm | None  # None: it recurs, and is not active now
    recurrences: int  # 0 below the plant's threshold
    past_hours: PastHours | None
    last_fix: WorkOrder | None


@dataclass(frozen=True)
class MachineStatus:
    machine: Equipment
    urgency: Urgency
    reason: Message
    active: tuple[Alarm, ...]
    problems: tuple[Problem, ...]
    down: Downtime | None  # since its active faults began
    gauges: tuple[Gauge, ...] = ()

    @property
    def active_codes(self) -> list[str]:
        return list(dict.fromkeys(alarm.code for alarm in self.active if alarm.code))


@dataclass(frozen=True)
class Status(Evidence):
    scope: str
    machines: tuple[MachineStatus, ...]


@dataclass(frozen=True)
class History(Evidence):
    scope: str
    period: Period
    filters: tuple[str, ...]  # a code, a severity, a type
    total: int
    by_code: Mapping[str, int]  # the commonest first, like the other counts
    by_equipment: Mapping[str, int]
    by_line: Mapping[str, int]
    names: Mapping[str, str]  # of the machines counted


@dataclass(frozen=True)
class AlarmHistory(History):
    by_severity: Mapping[str, int]
    meanings: Mapping[str, str]  # of the codes counted
    latest: tuple[Alarm, ...]
    downtime: Downtime | None
    cleared: tuple[Alarm, ...] = ()  # in a period as short as a shift, whenever they were raised


@dataclass(frozen=True)
class WorkHistory(History):
    by_type: Mapping[str, int]
    cost: float | None
    unpriced: int
    latest: tuple[WorkOrder, ...]
    open_orders: tuple[Order, ...] = ()  # of these machines, whatever the period


@dataclass(frozen=True)
class Remedy:
    """A manual's entry, and what it says that the repair takes."""

    entry: Entry
    code: str  # that it was looked up by; "" if words found it
    needs: tuple[Need, ...]
    hours: float | None
    past_hours: PastHours | None
    lockout: Entry | None  # the procedure that comes before its steps


@dataclass(frozen=True)
class ManualSearch(Evidence):
    query: str
    models: tuple[str, ...] | None  # None: every manual
    remedies: tuple[Remedy, ...]  # the best for words; for a code, each model's best
    others: tuple[Entry, ...] = ()  # runners-up, which are cited and not costed
    uncovered: Mapping[str, str] = field(default_factory=dict)  # codes without an entry: the alarm's own message
    suggestions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stock(Evidence):
    query: str
    below_minimum: bool
    parts: tuple[Part, ...]
    substitutes: Mapping[str, tuple[Part, ...]]
    holds: tuple[Hold, ...] = ()  # on these parts and their substitutes, the first approved first


@dataclass(frozen=True)
class Sheet(Evidence):
    """A table that the report shows as it is: for a further tool, which then needs no section of its own."""

    title: Mapping[Language, str]
    header: Mapping[Language, tuple[str, ...]]
    rows: tuple[tuple[str, ...], ...]
    source: str
