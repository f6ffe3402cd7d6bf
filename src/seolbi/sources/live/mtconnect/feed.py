"""Asks an agent for the present, and follows its buffer for the history."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import httpx2

from seolbi.messages import SeolbiError, message
from seolbi.plant.records import Equipment, Gauge
from seolbi.sources.doubts import Doubt
from seolbi.sources.live.feed import MACHINE_TABLES, Cursor, Harvest, Snapshot, machine_tables
from seolbi.sources.live.ledger import Ledger
from seolbi.sources.live.mtconnect.documents import Device, Observation, OutOfRange, Streams, read_devices, read_streams
from seolbi.sources.live.mtconnect.meaning import gauges_of, is_mute, replay, state_of
from seolbi.sources.live.settings import MtconnectSettings, address

_LARGEST_REPLY = 50_000_000
_PAGE, _PAGES = 5000, 10  # observations in a request, and requests in one collection
_ALARM_ITEMS = '//DataItem[@category="CONDITION" or @type="MESSAGE"]'


class MtconnectFeed:
    tables = MACHINE_TABLES

    def __init__(self, settings: MtconnectSettings, zone: ZoneInfo) -> None:
        self._settings, self._zone = settings, zone
        self.declared = list(settings.machines.values())
        self._probed: tuple[object, dict[str, Device]] = (None, {})
        self._current: Streams | None = None
        self._wanted = [
            item.model_copy(update={"machine": settings.machines.get(item.machine, item.machine)})
            for item in settings.readings
        ]

    def read(self) -> Snapshot:
        current = self._current = self._streams("current")
        ledger, latest = self._present(current)
        machines, doubts, gauges = [], [], list[Gauge]()
        for name, observations in latest.items():
            device = self._devices(current).get(name, Device("", {}))
            state, word = state_of(observations)
            machines.append(Equipment(name, model=device.model, state=state, state_text=word))
            gauges += gauges_of(observations, device, self._wanted) if state != "offline" else ()
            conditions = [each for each in observations if each.category == "Condition"]
            if state != "offline" and conditions and all(map(is_mute, conditions)):
                doubts.append(Doubt(message("live.conditions_unavailable"), name))
        machines += [Equipment(name, state="offline") for name in self.declared if name not in latest]
        offline = {machine.id for machine in machines if machine.state == "offline"}
        mute = {name: frozenset(each.item for each in seen if is_mute(each)) for name, seen in latest.items()}
        held = [(item, alarm) for (item, _), alarm in ledger.holders() if alarm.equipment not in offline]
        active = list(dict.fromkeys(alarm for item, alarm in held if item not in mute[alarm.equipment]))
        alarmed = {name: frozenset(item for (item, _), _ in ledger.of(name)) for name in latest}
        doubts += [Doubt(message("live.conditions_unavailable"), n) for n in latest if alarmed[n] & mute[n]]
        sample = ", ".join(f"{machine.id}={machine.state_text or '-'}" for machine in machines[:10])
        tables = machine_tables(machines, active)
        return Snapshot(
            tables, machines, active, doubts=doubts, alarmed=alarmed, mute=mute, gauges=gauges, sample=sample
        )

    def collect(self, cursor: Cursor | None) -> Harvest:
        """Up to the last `read`."""
        current = self._current or self._streams("current")
        ledger, gap, start = Ledger(cursor["held"] if cursor else ()), "", cursor["next"] if cursor else current.first
        if cursor and (cursor["instance"] != current.instance or start > current.next):
            gap, start = "restart", current.first
        elif start < current.first:
            gap, start = "overflow", current.first
        if not any(each.category == "Condition" or each.type == "Message" for each in current.observations):
            start = current.next  # an agent refuses a path that matches nothing
        enough = time.monotonic() + self._settings.timeout / 3  # the rest of a long stretch waits for the next pass
        for _ in range(_PAGES):
            if time.monotonic() > enough:
                break
            if start >= current.next:
                # The buffer does not reach back to an alarm that has stood for long.
                present, latest = self._present(current)
                known = {(each.device, each.item) for seen in latest.values() for each in seen if not is_mute(each)}
                ledger.settle(present, lambda *signal: signal in known, datetime.now(self._zone))  # noqa: B023
                break
            try:
                page = self._streams(
                    "sample", path=_ALARM_ITEMS, count=min(_PAGE, current.buffer_size), **{"from": start}
                )
            except OutOfRange:  # the buffer has moved on since: start a little further in
                gap, start = gap or "overflow", min(start + max(current.buffer_size // 20, 1), current.next)
                continue
            if page.instance != current.instance:
                break
            new = (each for each in page.observations if start <= each.sequence < current.next)
            replay(new, ledger, self._settings.messages, self._zone)
            start = min(page.next, current.next) if page.next > start else current.next
        return Harvest(ledger.changes(), {"instance": current.instance, "next": start, "held": ledger.saved()}, gap)

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()

    def _present(self, current: Streams) -> tuple[Ledger, dict[str, list[Observation]]]:
        ledger = Ledger()
        replay(current.observations, ledger, self._settings.messages, self._zone)
        latest: dict[str, dict[str, Observation]] = defaultdict(dict, {name: {} for name in current.devices})
        for each in current.observations:
            latest[each.device][each.item] = each
        return ledger, {name: list(items.values()) for name, items in latest.items()}

    def _devices(self, current: Streams) -> dict[str, Device]:
        """Only models and units come from the probe, so an agent without one is still read."""
        if self._probed[0] != (version := (current.instance, current.devices)):
            devices = {}
            with suppress(SeolbiError):
                devices = read_devices(self._get("probe"))
            self._probed = version, {self._settings.machines.get(name, name): each for name, each in devices.items()}
        return self._probed[1]

    def _streams(self, request: str, **query: str | int) -> Streams:
        streams = read_streams(self._get(request, **query))
        if not (ids := self._settings.machines):
            return streams
        renamed = [each._replace(device=ids.get(each.device, each.device)) for each in streams.observations]
        return replace(streams, devices=[ids.get(name, name) for name in streams.devices], observations=renamed)

    def _get(self, request: str, **query: str | int) -> bytes:
        with self._client.stream("GET", request, params=query) as response:
            data = bytearray()
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _LARGEST_REPLY:
                    raise SeolbiError("live.reply_too_large", limit=_LARGEST_REPLY // 1_000_000)
        if not response.is_success and b"MTConnectError" not in data:
            raise SeolbiError("live.agent_error", text=f"HTTP {response.status_code}")
        return bytes(data)

    @cached_property
    def _client(self) -> httpx2.Client:
        url = address(self._settings.url).strip().rstrip("/")
        url = url.removesuffix("/current").removesuffix("/probe")  # as copied from a browser
        if urlsplit(url).scheme not in ("http", "https"):
            raise SeolbiError("live.bad_url", example="http://HOST:5000")
        # An agent is on the plant's own network, which an office's proxy does not reach.
        transport = httpx2.HTTPTransport()
        return httpx2.Client(
            base_url=url, timeout=self._settings.timeout, transport=transport, headers={"Accept": "application/xml"}
        )
