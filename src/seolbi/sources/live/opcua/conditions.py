"""Alarms & Conditions (OPC 10000-9): a subscription, refreshed so that alarms raised before it are seen."""

import asyncio
import re
from collections import deque
from collections.abc import Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from asyncua import Client, ua

from seolbi.messages import SeolbiError
from seolbi.plant.codes import code_key
from seolbi.plant.records import Alarm, Severity
from seolbi.sources.live.ledger import Holder, Ledger
from seolbi.sources.live.settings import OpcuaSettings

SIGNAL = "conditions"
_PUBLISH_MILLISECONDS, _QUEUE = 100, 10_000
_IDS = ua.ObjectIds
_FIELDS = {
    _IDS.BaseEventType: ("EventType", "SourceName", "Time", "Message", "Severity"),
    _IDS.ConditionType: ("ConditionName", "Retain", "BranchId", "EnabledState/Id", ""),  # the last is its own id
    _IDS.AlarmConditionType: ("ActiveState/Id",),
}
_REFRESH_AGAIN = (ua.NodeId(_IDS.RefreshRequiredEventType), ua.NodeId(_IDS.EventQueueOverflowEventType))

Change = tuple[Holder, Alarm, bool]  # and whether it is active


class Conditions:
    """Of one connection."""

    def __init__(self, settings: OpcuaSettings, zone: ZoneInfo) -> None:
        self._settings, self._zone = settings, zone
        self._machines = {code_key(name): m.id for m in settings.machines for name in (m.id, *m.source_names)}
        self.ledger = Ledger(remembers=False)
        self.changes: deque[Change] = deque(maxlen=_QUEUE)  # the latest of `count`
        self.count = 0
        self._has_missed_some = False
        self._subscription: Any = None
        self._refreshed_id: int | None = None
        self._refreshed = asyncio.Event()

    @property
    def is_reliable(self) -> bool:
        """asyncua replaces a subscription that has gone stale, without a refresh."""
        is_same = self._subscription is None or self._subscription.subscription_id == self._refreshed_id
        return is_same and not self._has_missed_some

    async def subscribe(self, client: Client) -> None:
        subscription = self._subscription = await client.create_subscription(_PUBLISH_MILLISECONDS, self)
        clauses = [_operand(type, path) for type, paths in _FIELDS.items() for path in paths]
        try:
            await subscription.subscribe_events(evfilter=ua.EventFilter(SelectClauses=clauses), queuesize=_QUEUE)
            own_id = ua.Variant(subscription.subscription_id, ua.VariantType.UInt32)
            await client.get_node(_IDS.ConditionType).call_method(
                ua.NodeId(_IDS.ConditionType_ConditionRefresh), own_id
            )
        except ua.UaStatusCodeError as error:
            raise SeolbiError("live.no_conditions", cause=type(error).__name__) from error
        await self._refreshed.wait()
        self._refreshed_id = own_id.Value
        if self._has_missed_some:
            raise SeolbiError("live.refresh_incomplete")

    def status_change_notification(self, status: object) -> None:
        self._has_missed_some = True

    def event_notification(self, event: Any) -> None:
        def field(path: str) -> Any:
            return getattr(event, path, None)

        if event.EventType == ua.NodeId(_IDS.RefreshEndEventType):
            self._refreshed.set()
        elif event.EventType in _REFRESH_AGAIN:
            self._has_missed_some = True
        elif field("Retain") is not None and (not field("BranchId") or event.BranchId.is_null()):
            self._condition(field)  # a branch is an earlier state that waits to be acknowledged

    def _condition(self, field: Callable[[str], Any]) -> None:
        source, code = field("SourceName") or "?", field("ConditionName") or ""
        # Retain also stays true for an alarm that has cleared and is not acknowledged yet.
        is_active = field("Retain") if field("ActiveState/Id") is None else field("ActiveState/Id")
        is_active = bool(is_active) and field("EnabledState/Id") is not False
        time = (field("Time") or datetime.now(self._zone)).astimezone(self._zone)
        text = field("Message").Text if field("Message") else ""
        alarm = Alarm(self._machine(source), code, text or "", self._severity(field("Severity")), time)
        # By its identifier alone: the namespace's index may differ in the next connection.
        own = field("NodeId").Identifier if field("NodeId") else ""
        change = ((SIGNAL, f"{source}/{code}/{own}"), alarm, is_active)
        apply(change, self.ledger)
        self.changes.append(change)
        self.count += 1

    def _machine(self, source: str) -> str:
        """`Press1.Hydraulics.Pump` is Press1's."""
        parts = [source, *re.split(r"[./\\:]", source)]
        named = next((self._machines[key] for key in map(code_key, parts) if key in self._machines), None)
        return named or (self._settings.machines[0].id if len(self._settings.machines) == 1 else source)

    def _severity(self, level: int | None) -> Severity:
        if not level or level >= self._settings.fault_severity:
            return "fault"
        return "warning" if level >= self._settings.warning_severity else "info"


def apply(change: Change, ledger: Ledger) -> None:
    holder, alarm, is_active = change
    if is_active:
        ledger.hold(holder, alarm)
    else:
        ledger.release(alarm.equipment, holder.__eq__, alarm.raised_at)


def _operand(type: int, path: str) -> ua.SimpleAttributeOperand:
    names = [ua.QualifiedName(name, 0) for name in path.split("/") if name]
    attribute = ua.AttributeIds.Value if path else ua.AttributeIds.NodeId
    return ua.SimpleAttributeOperand(TypeDefinitionId=ua.NodeId(type), BrowsePath=names, AttributeId=attribute)
