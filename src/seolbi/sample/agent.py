"""A small MTConnect agent on loopback, for the simulated floor, the tests and the benchmark."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape, quoteattr

_LEVELS = ("Normal", "Warning", "Fault", "Unavailable")
_EVENTS = ("Availability", "Execution", "EmergencyStop", "Message")


@dataclass(frozen=True)
class _Observation:
    sequence: int
    machine: str
    group: str
    xml: str


class SimulatedAgent:
    """Each machine starts available, running and without alarms. A new agent on the same port is a restart."""

    def __init__(self, machines: Iterable[str], *, port: int = 0, buffer_size: int = 131_072) -> None:
        self.requests: defaultdict[str, int] = defaultdict(int)
        self._instance, self._next, self._lock = time.time_ns(), 1, threading.Lock()
        self._buffer: deque[_Observation] = deque(maxlen=buffer_size)
        self._current: dict[tuple[str, str], dict[str, _Observation]] = {}
        self._machines = list(machines)
        for machine in self._machines:
            self.observe(machine, "avail", "Availability", "AVAILABLE")
            self.observe(machine, "execution", "Execution", "ACTIVE")
            self.observe(machine, "system", "Normal")
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _handler(self))
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def observe(self, machine: str, item: str, type: str, value: object = "", **attributes: str) -> None:
        """`type` is the element's name: Execution, Temperature, or a condition's level."""
        with self._lock:
            stamp = {"dataItemId": item, "sequence": str(self._next), "timestamp": datetime.now(UTC).isoformat()}
            written = " ".join(f"{name}={quoteattr(text)}" for name, text in (stamp | attributes).items())
            group = "Condition" if type in _LEVELS else "Events" if type in _EVENTS else "Samples"
            seen = _Observation(self._next, machine, group, f"<{type} {written}>{escape(str(value))}</{type}>")
            self._next += 1
            self._buffer.append(seen)
            held = self._current.get((machine, item), {})
            key = attributes.get("conditionId") or attributes.get("nativeCode", "") if group == "Condition" else ""
            others = {each: other for each, other in held.items() if key and each and each != key}
            self._current[machine, item] = (
                others | {key: seen} if type in ("Warning", "Fault") else others or {"": seen}
            )

    def reply(self, request: str, query: dict[str, str]) -> tuple[int, str]:
        with self._lock:
            self.requests[request] += 1
            first = self._buffer[0].sequence if self._buffer else self._next
            if request == "probe":
                units = '<DataItem id="temperature" category="SAMPLE" type="TEMPERATURE" units="CELSIUS"/>'
                devices = (
                    f"<Device name={quoteattr(m)}><DataItems>{units}</DataItems></Device>" for m in self._machines
                )
                return 200, self._document("Devices", f"<Devices>{''.join(devices)}</Devices>", first, self._next)
            if request == "current":
                return 200, self._streams(
                    (o for held in self._current.values() for o in held.values()), first, self._next
                )
            start = int(query.get("from", first))
            if request != "sample" or not first <= start <= self._next:
                code = "OUT_OF_RANGE" if request == "sample" else "INVALID_URI"
                return 400, self._document("Error", f'<Errors><Error errorCode="{code}"/></Errors>', first, self._next)
            end = min(start + int(query.get("count", 100)), self._next)
            page = (self._buffer[sequence - first] for sequence in range(start, end))
            return 200, self._streams((o for o in page if "path" not in query or o.group != "Samples"), first, end)

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _streams(self, observations: Iterable[_Observation], first: int, following: int) -> str:
        grouped: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for each in observations:
            grouped[each.machine][each.group].append(each.xml)
        streams = (
            f'<DeviceStream name={quoteattr(machine)}><ComponentStream component="Device">'
            + "".join(f"<{group}>{''.join(items)}</{group}>" for group, items in groups.items())
            + "</ComponentStream></DeviceStream>"
            for machine, groups in grouped.items()
        )
        return self._document("Streams", f"<Streams>{''.join(streams)}</Streams>", first, following)

    def _document(self, kind: str, body: str, first: int, following: int) -> str:
        numbers = f'firstSequence="{first}" lastSequence="{self._next - 1}" nextSequence="{following}"'
        header = f'<Header instanceId="{self._instance}" bufferSize="{self._buffer.maxlen}" {numbers}/>'
        return f'<MTConnect{kind} xmlns="urn:mtconnect.org:MTConnect{kind}:2.3">{header}{body}</MTConnect{kind}>'


def _handler(agent: SimulatedAgent) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            url = urlsplit(self.path)
            status, text = agent.reply(url.path.strip("/") or "probe", dict(parse_qsl(url.query)))
            self.send_response(status)
            self.send_header("Content-Type", "text/xml")
            self.send_header("Content-Length", str(len(data := text.encode())))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, format: str, *args: object) -> None:
            pass

    return Handler
