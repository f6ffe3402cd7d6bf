"""The rule for 긴급, 확인 불가, 주의 and 정상. The first match decides."""

from collections.abc import Mapping, Sequence
from typing import Literal

from seolbi.messages import Message, message
from seolbi.plant.records import Alarm, Equipment, Severity

Urgency = Literal["urgent", "unknown", "caution", "normal"]
URGENCIES: tuple[Urgency, ...] = ("urgent", "unknown", "caution", "normal")


def active_severity(alarm: Alarm) -> Severity:
    return alarm.severity or "fault"


def judge(
    machine: Equipment,
    active: Sequence[Alarm] | None,
    recurring: Mapping[str, int],
    *,
    recurring_days: int,
    plant_has_state: bool,
    doubt: Message | None = None,
) -> tuple[Urgency, Message]:
    """`active` is None where the plant keeps none; `doubt` is why this machine's could not be read."""
    faults, warnings = (
        ", ".join(dict.fromkeys(a.code or a.message or "?" for a in active or () if active_severity(a) == severity))
        for severity in ("fault", "warning")
    )
    if faults:
        return "urgent", message("urgency.active_fault", codes=faults)
    if machine.state == "fault":
        return "urgent", message("urgency.state_fault")

    if doubt:
        return "unknown", doubt
    if machine.state == "offline":
        return "unknown", message("urgency.offline")
    if machine.state is None and plant_has_state:
        if machine.state_text:
            return "unknown", message("urgency.state_unreadable", text=machine.state_text)
        return "unknown", message("urgency.state_empty")
    if not plant_has_state and active is None:
        return "unknown", message("urgency.nothing_to_go_by")

    if warnings:
        return "caution", message("urgency.active_warning", codes=warnings)
    if machine.state == "stopped":
        return "caution", message("urgency.state_stopped")
    if recurring:
        code = max(recurring, key=recurring.__getitem__)
        return "caution", message("urgency.recurring", code=code, count=recurring[code], days=recurring_days)
    return "normal", message("urgency.state_only" if active is None else "urgency.no_active_alarm")
