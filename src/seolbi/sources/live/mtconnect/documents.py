"""An agent's XML. Elements are matched by local name, since each version has a namespace of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from lxml import etree

from seolbi.messages import SeolbiError


class OutOfRange(Exception):
    """The agent no longer holds that sequence number."""


class Observation(NamedTuple):
    sequence: int
    device: str
    category: str  # Samples, Events or Condition
    type: str  # for a condition, its level
    item: str
    value: str
    attributes: Any
    of_device: bool  # and not of one of its components

    @property
    def time(self) -> datetime:
        try:
            moment = datetime.fromisoformat(self.attributes.get("timestamp", ""))
        except ValueError:
            return datetime.now(UTC)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Streams:
    instance: str
    first: int
    next: int
    buffer_size: int
    devices: list[str]
    observations: list[Observation]  # in the order in which they happened


@dataclass(frozen=True)
class Device:
    model: str
    units: dict[str, str]  # by data item


def read_streams(data: bytes) -> Streams:
    root = _root(data, "MTConnectStreams")
    header = root.find("{*}Header")
    try:
        numbers = [int(header.get(name)) for name in ("firstSequence", "nextSequence", "bufferSize")]
        streams = [stream for stream in root.iter("{*}DeviceStream") if not _is_the_agent(stream)]
        observations = sorted((each for stream in streams for each in _observations(stream)), key=lambda o: o.sequence)
    except (AttributeError, TypeError, ValueError) as error:
        raise SeolbiError("live.not_mtconnect") from error
    first, following, size = numbers
    return Streams(header.get("instanceId", ""), first, following, size, list(map(_name, streams)), observations)


def read_devices(data: bytes) -> dict[str, Device]:
    devices = {}
    for device in _root(data, "MTConnectDevices").iter("{*}Device"):
        description = device.find("{*}Description")
        units = {item.get("id"): item.get("units") for item in device.iter("{*}DataItem") if item.get("units")}
        devices[_name(device)] = Device("" if description is None else description.get("model", ""), units)
    return devices


def _root(data: bytes, expected: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise SeolbiError("live.not_mtconnect") from error
    if _local(root) == "MTConnectError":  # older agents send it with status 200
        errors = [each for each in root.iter() if each.get("errorCode") or _local(each) == "OutOfRange"]
        if any(each.get("errorCode", "OUT_OF_RANGE") == "OUT_OF_RANGE" for each in errors):
            raise OutOfRange
        raise SeolbiError("live.agent_error", text=" ".join(" ".join(root.itertext()).split())[:200])
    if _local(root) != expected:
        raise SeolbiError("live.not_mtconnect")
    return root


def _observations(stream: Any) -> Iterator[Observation]:
    device = _name(stream)
    for component in stream:
        of_device = component.get("component") == "Device"
        for group in component:
            category = _local(group)
            for each in group:
                get = each.get
                item, value = get("dataItemId", ""), (each.text or "").strip()
                yield Observation(int(get("sequence")), device, category, _local(each), item, value, each, of_device)


def _is_the_agent(stream: Any) -> bool:
    """Since 1.7 an agent lists itself among the devices."""
    components = {component.get("component") for component in stream}
    return not components.isdisjoint({"Agent", "Adapter", "Adapters"}) or stream.get("name") == "Agent"


def _name(device: Any) -> str:
    return str(device.get("name") or device.get("uuid") or "").strip()


def _local(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
