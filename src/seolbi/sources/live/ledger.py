"""Which signals hold which alarms. One alarm on two signals of a machine is one alarm, until both let go."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter

from seolbi.plant.records import Alarm

Holder = tuple[str, str]  # a signal, and which of its conditions
_SAVED = TypeAdapter(list[tuple[Holder, Alarm]])


class Ledger:
    def __init__(self, saved: Any = (), *, remembers: bool = True) -> None:
        """Without `remembers` it keeps no changes, and so does not grow."""
        self._held: defaultdict[str, dict[Holder, Alarm]] = defaultdict(dict)
        self._remembers = remembers
        self._changes: dict[Alarm, Alarm] = {}
        for holder, alarm in _SAVED.validate_python(saved):
            self._held[alarm.equipment][holder] = alarm

    def saved(self) -> Any:
        return _SAVED.dump_python(list(self.holders()), mode="json")

    def holders(self) -> Iterator[tuple[Holder, Alarm]]:
        return (pair for held in self._held.values() for pair in held.items())

    def of(self, machine: str) -> list[tuple[Holder, Alarm]]:
        return list(self._held[machine].items())

    def active(self) -> list[Alarm]:
        return list(dict.fromkeys(alarm for _, alarm in self.holders()))

    def changes(self) -> list[Alarm]:
        """Each alarm that was raised or cleared, as it stands now."""
        return list(self._changes.values())

    def hold(self, holder: Holder, alarm: Alarm) -> None:
        held = self._held[alarm.equipment]
        same = next((each for each in held.values() if _identity(each) == _identity(alarm)), None)
        if holder in held and held[holder] != same:
            self.release(alarm.equipment, lambda each: each == holder, alarm.raised_at)
        held[holder] = same or alarm
        if same is None and self._remembers:
            self._changes[alarm] = alarm

    def release(self, machine: str, which: Callable[[Holder], bool], at: datetime | None) -> None:
        held = self._held[machine]
        for alarm in [held.pop(holder) for holder in list(held) if which(holder)]:
            if alarm not in held.values() and self._remembers:
                cleared = max(filter(None, [at, alarm.raised_at]), default=None)
                self._changes[alarm] = replace(alarm, cleared_at=cleared)

    def settle(self, truth: "Ledger", is_known: Callable[[str, str], bool], at: datetime) -> None:
        """Takes on what is active now. A machine's signal whose value is not known keeps what it held."""
        for holder, alarm in truth.holders():
            self.hold(holder, alarm)
        for holder, alarm in list(self.holders()):
            if holder not in truth._held[alarm.equipment] and is_known(alarm.equipment, holder[0]):
                self.release(alarm.equipment, holder.__eq__, at)


def _identity(alarm: Alarm) -> tuple[str, str | None]:
    return alarm.code or alarm.message, alarm.severity
