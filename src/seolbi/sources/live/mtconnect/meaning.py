"""What observations say of a machine: its state, its alarms and its readings."""

from collections.abc import Iterable, Iterator, Sequence
from zoneinfo import ZoneInfo

from seolbi.plant.records import Alarm, Gauge, Severity, State, number_in
from seolbi.sources.live.ledger import Ledger
from seolbi.sources.live.mtconnect.documents import Device, Observation
from seolbi.sources.live.settings import DataItem, MessageAlarms

UNAVAILABLE = "UNAVAILABLE"
_LEVELS: dict[str, Severity] = {"Fault": "fault", "Warning": "warning"}
# Of a machine with several paths, the first that fits any of them.
_EXECUTION: dict[State, tuple[str, ...]] = {
    "running": ("ACTIVE",),
    "stopped": ("STOPPED", "INTERRUPTED", "FEED_HOLD", "PROGRAM_STOPPED", "OPTIONAL_STOP", "PROGRAM_OPTIONAL_STOP"),
    "idle": ("READY", "PROGRAM_COMPLETED", "WAIT"),
}
_SHOWN_UNASKED = ("Temperature", "Pressure", "PressureAbsolute", "Acceleration", "Displacement")
_UNITS = {"CELSIUS": "°C", "PASCAL": "Pa", "PERCENT": "%", "MILLIMETER": "mm", "REVOLUTION/MINUTE": "rpm"}


def state_of(latest: Sequence[Observation]) -> tuple[State | None, str]:
    """And the agent's own word for it. Neither, where the machine has no data item for its execution."""

    def values(type: str) -> list[str]:
        return [each.value.upper() for each in latest if each.type == type and each.category == "Events"]

    availability = [each.value for each in latest if each.type == "Availability" and each.of_device]
    if set(availability or values("Availability")) == {UNAVAILABLE} or all(map(is_mute, latest)):
        return "offline", UNAVAILABLE
    if "TRIGGERED" in values("EmergencyStop"):
        return "fault", "TRIGGERED"
    execution = values("Execution")
    found = ((state, word) for state, words in _EXECUTION.items() for word in execution if word in words)
    return next(found, (None, execution[0] if execution else ""))


def is_mute(observation: Observation) -> bool:
    return observation.type == "Unavailable" or observation.value == UNAVAILABLE


def replay(observations: Iterable[Observation], ledger: Ledger, messages: MessageAlarms | None, zone: ZoneInfo) -> None:
    """UNAVAILABLE clears nothing: it is not known whether the alarm went away."""
    for each in observations:
        if each.category == "Condition" and not is_mute(each):
            _condition(each, ledger, zone)
        elif each.type == "Message" and messages and not is_mute(each):
            _message(each, ledger, messages, zone)


def _condition(seen: Observation, ledger: Ledger, zone: ZoneInfo) -> None:
    code, time = seen.attributes.get("nativeCode", "").strip(), seen.time.astimezone(zone)
    key = seen.attributes.get("conditionId") or code
    if seen.type == "Normal":
        # A Normal may name by its native code a condition that was raised with an id.
        held = {holder: alarm.code for holder, alarm in ledger.of(seen.device)}
        by_code = not seen.attributes.get("conditionId")
        ledger.release(
            seen.device, lambda h: h[0] == seen.item and (key in ("", h[1]) or (by_code and held[h] == code)), time
        )
    else:
        # An agent drops mere repeats, so the same condition again has been raised again.
        ledger.release(seen.device, (seen.item, key).__eq__, time)
        text = seen.value or seen.attributes.get("type", "")
        ledger.hold((seen.item, key), Alarm(seen.device, code, text, _LEVELS.get(seen.type, "fault"), time))


def _message(seen: Observation, ledger: Ledger, messages: MessageAlarms, zone: ZoneInfo) -> None:
    """A message is an alarm until the next one on its data item."""
    time = seen.time.astimezone(zone)
    if match := messages.pattern.search(seen.value):
        code = match.groupdict().get("code") or seen.attributes.get("nativeCode", "")
        ledger.hold((seen.item, ""), Alarm(seen.device, code, seen.value, messages.severity, time))
    else:
        ledger.release(seen.device, lambda holder: holder[0] == seen.item, time)


def gauges_of(latest: Sequence[Observation], device: Device, wanted: Sequence[DataItem]) -> Iterator[Gauge]:
    for each in (each for each in latest if each.category == "Samples"):
        name = each.attributes.get("name") or each.item
        named = [item for item in wanted if item.item in (each.item, name) and item.machine in ("", each.device)]
        if not named and (each.type not in _SHOWN_UNASKED or is_mute(each)):
            continue
        unit = _UNITS.get(written := device.units.get(each.item, ""), written)
        if own := max(named, key=lambda item: bool(item.machine), default=None):
            yield Gauge(each.device, own.name, number_in(each.value), own.unit or unit, own.low, own.high)
        else:
            yield Gauge(each.device, f"{each.type} {name}", number_in(each.value), unit)
