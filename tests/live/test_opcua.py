import asyncio
import threading
from contextlib import closing
from datetime import UTC, datetime

import pytest
from asyncua import Server, ua
from asyncua.crypto.cert_gen import setup_self_signed_certificate
from asyncua.crypto.permission_rules import User, UserRole
from cryptography.x509.oid import ExtendedKeyUsageOID

from commands import seolbi
from waiting import eventually, free_port

pytestmark = pytest.mark.servers

MACHINES = """
[[sources.machines]]
id = "MX-01"
state = "nsu=urn:mixers;s=State;1"
states = { 1 = "running", 2 = "stopped" }
source_names = ["Mixer1"]
readings = [{ name = "압력", node = "nsu=urn:mixers;s=Pressure", unit = "bar", low = 4 }]
[[sources.machines]]
id = "MX-02"
alarm_code = "nsu=urn:mixers;s=Code"
"""


class Users:
    def get_user(self, iserver, username=None, password=None, certificate=None):
        return User(role=UserRole.User) if (username, password) == ("seolbi", "s3cret!") else None


class Controller:
    """A real asyncua server on a loop of its own."""

    def __init__(self):
        self.url, self._server = f"opc.tcp://127.0.0.1:{free_port()}", None
        self.source = f'[[sources]]\nkind = "opcua"\nurl = "{self.url}"\n'
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    async def start(self, namespaces=("urn:mixers", "urn:other"), identity=None, conditions=True):
        server = self._server = Server(user_manager=Users() if identity else None)
        server.iserver.bind_condition_methods = conditions
        await server.init()
        server.set_endpoint(self.url)
        server.set_security_policy([ua.SecurityPolicyType.NoSecurity])
        if identity:
            await server.set_application_uri("urn:server")
            server.set_security_policy([ua.SecurityPolicyType.Basic256Sha256_SignAndEncrypt])
            await server.load_certificate(str(identity.with_suffix(".der")))
            await server.load_private_key(str(identity.with_suffix(".pem")))
        for uri in namespaces:
            index = await server.register_namespace(uri)
            values = {"State;1": 1 if uri == "urn:mixers" else 2, "Pressure": 5.5, "Code": ""}
            for name, value in values.items():
                await server.nodes.objects.add_variable(ua.NodeId(name, index), name, value)
        self._index = await server.get_namespace_index("urn:mixers")
        await server.start()

    async def set(self, name, value, status=ua.StatusCodes.Good):
        written = ua.DataValue(ua.Variant(value), ua.StatusCode(status))
        await self._server.write_attribute_value(ua.NodeId(name, self._index), written)

    async def alarm(self, code, active, *, source="Mixer1.Drive", severity=800, retain=None):
        generator = await self._server.get_event_generator(ua.ObjectIds.AlarmConditionType)
        event = generator.event
        event.add_property("NodeId", ua.NodeId(code, self._index), ua.VariantType.NodeId)
        event.SourceName, event.ConditionName, event.Severity = source, code, severity
        event.Retain = active if retain is None else retain
        setattr(event, "ActiveState/Id", active)
        setattr(event, "EnabledState/Id", True)
        await generator.trigger(datetime.now(UTC), "overload")

    def close(self):
        if self._server:
            self.run(self._server.stop())
        self._server = None


@pytest.fixture
def controller():
    with closing(Controller()) as controller:
        yield controller


def now(plant, machine="MX-01"):
    return plant.ask(f"{machine} status now").equipment[0]


def test_nodes_and_their_status(controller, live):
    controller.run(controller.start(conditions=False))
    assert "conditions = false" in live(controller.source + MACHINES).ask("MX-01 status").text
    plant = live(f"{controller.source}conditions = false{MACHINES}")
    assert now(plant).urgency == "normal" and "5.5 bar" in plant.ask("MX-01 압력 얼마야").text
    controller.run(controller.set("Pressure", 3.0))
    assert plant.ask("MX-01 status now").readings[0].out_of_limits
    for status in (ua.StatusCodes.UncertainLastUsableValue, ua.StatusCodes.BadCommunicationError):
        for name, value in {"State;1": 1, "Pressure": 3.0, "Code": ""}.items():
            controller.run(controller.set(name, value, status))
        assert now(plant).urgency == now(plant, "MX-02").urgency == "unknown"
        assert [reading.value for reading in plant.ask("MX-01 readings").readings] == [None]
    controller.run(controller.set("Code", "F12"))
    assert now(plant, "MX-02").alarms == ["F12"]


def test_conditions_from_before_the_connection_and_across_a_restart(controller, live, watch):
    controller.run(controller.start())
    controller.run(controller.alarm("F12", True))
    plant = live(controller.source + MACHINES)
    watcher = watch(plant.folder)
    watcher.look()
    assert now(plant).cost == 275000 and watcher.notices[0].title == "긴급: MX-01 F12"
    controller.run(controller.alarm("F12", False, retain=True))  # cleared, and not acknowledged
    eventually(lambda: now(plant).urgency == "normal")
    controller.run(controller.alarm("W1", True, severity=400))
    controller.run(controller.alarm("W1", False, severity=400))
    eventually(lambda: watcher.look() or plant.ask("MX-01 지금 알람 몇 건").tallies[0].by_code == {"F12": 1, "W1": 1})
    controller.run(controller.alarm("X", True, source="Unheard"))
    eventually(lambda: "source_names" in now(plant).reason)

    controller.close()
    down = plant.ask("MX-01 status now")
    assert down.outcome == "partial" and down.equipment[0].urgency == "unknown"
    controller.run(controller.start(["urn:other", "urn:mixers"]))  # the indexes have changed places
    assert now(plant).urgency == "normal"
    watcher.look()
    assert "was not connected" in plant.ask("how many alarms now in the last 2 hours").text


def test_a_login_and_a_pinned_certificate(controller, live, tmp_path, monkeypatch):
    for name in ("client", "server", "impostor"):
        use = [ExtendedKeyUsageOID.CLIENT_AUTH, ExtendedKeyUsageOID.SERVER_AUTH]
        key, certificate = tmp_path / f"{name}.pem", tmp_path / f"{name}.der"
        controller.run(setup_self_signed_certificate(key, certificate, f"urn:{name}", "127.0.0.1", use, {}))
    controller.run(controller.start(identity=tmp_path / "server"))
    monkeypatch.setenv("PLC_PASSWORD", "s3cret!")
    security = """user = "seolbi"\npassword = "${PLC_PASSWORD}"
certificate = "../client.der"\nprivate_key = "../client.pem"\nserver_certificate = "../server.der"\n"""
    plant = live(controller.source + security + MACHINES)
    assert now(plant).urgency == "normal"
    assert "Pressure=5.5" in seolbi("check", "--plant", plant.folder).stdout
    refused = seolbi("check", "--plant", plant.folder, PLC_PASSWORD="wrong!")
    assert refused.returncode == 1 and "BadUserAccessDenied" in refused.stdout and not refused.stderr
    controller.close()
    controller.run(controller.start(identity=tmp_path / "impostor"))
    answer = plant.ask("MX-01 status now")
    assert answer.equipment[0].urgency == "unknown" and "certificate is not the one" in answer.text
