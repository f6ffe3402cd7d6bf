"""The rows of a plant's four tables. Unknown numbers are None, never 0; times carry the plant's zone."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

State = Literal["running", "idle", "maintenance", "stopped", "fault", "offline"]
Severity = Literal["fault", "warning", "info"]
WorkType = Literal["preventive", "corrective", "inspection"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
WORK_TYPES: tuple[WorkType, ...] = get_args(WorkType)


@dataclass(frozen=True, slots=True)
class Equipment:
    id: str
    name: str = ""
    line: str = ""
    model: str = ""
    kind: str = ""
    state: State | None = None  # None: no such column, an empty cell or an unknown word
    state_text: str = ""  # as written, to show when it could not be read
    utilization: float | None = None  # per cent
    aliases: tuple[str, ...] = ()
    downtime_cost: float | None = None  # lost production, per hour
    listed: bool = True  # False: the equipment table lacks it, and only another table names it


@dataclass(frozen=True, slots=True)
class Alarm:
    equipment: str
    code: str
    message: str = ""
    severity: Severity | None = None
    raised_at: datetime | None = None
    cleared_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Part:
    code: str
    name: str = ""
    stock: float | None = None
    min_stock: float | None = None
    price: float | None = None
    location: str = ""
    lead_days: float | None = None
    substitute: str = ""

    @property
    def below_minimum(self) -> bool:
        return self.stock is not None and self.min_stock is not None and self.stock < self.min_stock


@dataclass(frozen=True, slots=True)
class WorkOrder:
    equipment: str
    id: str = ""
    date: datetime | None = None
    type: str = ""  # preventive, corrective, inspection, or the plant's own word
    description: str = ""
    alarm_code: str = ""
    hours: float | None = None
    cost: float | None = None


@dataclass(frozen=True, slots=True)
class Gauge:
    """A current reading, such as a spindle's temperature."""

    equipment: str
    name: str
    value: float | None  # None: the source has no good value
    unit: str = ""
    low: float | None = None
    high: float | None = None

    @property
    def is_out_of_limits(self) -> bool:
        if self.value is None:
            return False
        return (self.low is not None and self.value < self.low) or (self.high is not None and self.value > self.high)


def newest_orders(orders: Iterable[WorkOrder], limit: int | None) -> list[WorkOrder]:
    return sorted(orders, key=lambda order: order.date.timestamp() if order.date else 0, reverse=True)[:limit]


def number_in(written: str) -> float | None:
    """As a machine writes one."""
    try:
        return number if math.isfinite(number := float(written)) else None
    except ValueError:
        return None
