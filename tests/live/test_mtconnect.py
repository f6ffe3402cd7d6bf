import asyncio
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seolbi import Answer, Plant, SeolbiError
from seolbi.sample.agent import SimulatedAgent
from seolbi.sources.live.mtconnect.documents import OutOfRange, read_streams

from commands import seolbi
from plants import urgencies
from waiting import free_port


def source(url, more=""):
    return f'[[sources]]\nkind = "mtconnect"\nurl = "{url}"\n{more}\n'


def now(plant, machine="MX-01"):
    return plant.ask(f"{machine} status now").equipment[0]


@contextmanager
def serving(replies, port=0):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = replies.get(self.path.strip("/").partition("?")[0])
            self.send_response(200 if reply else 404)
            self.end_headers()
            self.wfile.write(reply(self.path) if callable(reply) else reply or b"")

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("type", "value", "urgency"),
    [
        ("Execution", "READY", "normal"),
        ("Execution", "FEED_HOLD", "caution"),
        ("Execution", "UNAVAILABLE", "unknown"),
        ("EmergencyStop", "TRIGGERED", "urgent"),
        ("Availability", "UNAVAILABLE", "unknown"),
        ("Unavailable", "", "unknown"),
    ],
)
def test_the_machines_state_wins_over_the_files(agent, live, type, value, urgency):
    item = {"Execution": "execution", "Availability": "avail", "Unavailable": "system"}.get(type, "other")
    agent.observe("MX-01", item, type, value, timestamp="2001-01-01T00:00:00Z")  # old, and not stale for that
    assert now(live(agent.source)).urgency == urgency


def test_an_alarm_is_diagnosed_and_now_bypasses_the_cache(agent, live):
    plant = live(agent.source)
    assert urgencies(plant.ask("MX-01 상태")) == {"MX-01": "normal"}
    plant.ask("MX-01 상태")
    agent.observe("MX-01", "system", "Fault", "overload", nativeCode="F12")
    answer = plant.ask("MX-01 지금 상태")
    assert (answer.equipment[0].urgency, answer.total_cost, agent.requests["current"]) == ("urgent", 275000, 2)


@pytest.mark.parametrize("adapter_drops", [True, False])
def test_a_fault_that_turns_unavailable_is_not_cleared(agent, live, adapter_drops):
    plant = live(agent.source)
    agent.observe("MX-01", "logic", "Fault", nativeCode="F12")
    assert now(plant).urgency == "urgent"
    agent.observe("MX-01", "logic", "Unavailable")
    if adapter_drops:
        agent.observe("MX-01", "avail", "Availability", "UNAVAILABLE")
    with Plant(plant.folder) as later:
        for machine in (now(plant), now(plant), now(later)):
            assert machine.urgency == "unknown" and "running, F12" in machine.reason
    agent.observe("MX-01", "avail", "Availability", "AVAILABLE")
    agent.observe("MX-01", "logic", "Normal")
    assert now(plant).urgency == "normal"


def test_conditions_are_kept_and_cleared_by_their_keys(agent, live, watch):
    plant = live(agent.source)
    watcher = watch(plant.folder)

    def still_open(*observation, **attributes):
        agent.observe("MX-01", *observation, **attributes)
        watcher.look()
        collected = plant._answerer.site.live.collected.after("mtconnect", 0).values()
        codes = sorted(alarm.code for alarm in collected if alarm.cleared_at is None)
        assert codes == sorted(now(plant).alarms)
        return codes

    still_open("system", "Fault", nativeCode="A")
    assert still_open("system", "Warning", nativeCode="B") == ["A", "B"]
    assert still_open("system", "Normal", nativeCode="unheard") == ["A", "B"]
    assert still_open("system", "Normal", nativeCode="A") == ["B"]
    still_open("system", "Fault", nativeCode="C", conditionId="1")
    still_open("system", "Fault", nativeCode="C", conditionId="2")
    assert still_open("system", "Normal", conditionId="1") == ["B", "C"]
    still_open("path2", "Fault", nativeCode="C")
    assert still_open("system", "Normal") == ["C"]
    assert still_open("path2", "Normal") == []
    assert plant.ask("MX-01 알람 몇 건").tallies[0].by_code == {"A": 1, "B": 1, "C": 1}
    assert now(plant, "MX-02").urgency == "normal"  # though its data items have the same ids


def test_messages_can_be_alarms_and_names_can_be_mapped(live, opened):
    agent = opened.enter_context(closing(SimulatedAgent(["큰놈", "Mixer_3", "믹서 1호기"])))
    plant = live(
        source(f"{agent.url}/current", "machines = { Mixer_3 = 'MX-03' }\nmessages.pattern = '^ALM (?P<code>\\w+)'")
    )
    agent.observe("Mixer_3", "text", "Message", "ALM F12 overload")
    agent.observe("믹서 1호기", "execution", "Execution", "STOPPED")
    assert now(plant, "MX-03").alarms == ["F12"] and now(plant).urgency == "caution"
    agent.observe("Mixer_3", "text", "Message", "cycle start")
    assert now(plant, "MX-03").urgency == "normal"


def test_readings_show_when_asked_for_or_out_of_limits(agent, live):
    plant = live(agent.source + 'readings = [{ item = "temperature", name = "교반축 온도", high = 70 }]')
    agent.observe("MX-01", "temperature", "Temperature", 55.5)
    agent.observe("MX-02", "temperature", "Temperature", 80)
    assert "55.5" not in plant.ask("MX-01 상태").text
    for question in ("MX-01 교반축 온도 얼마야?", "MX-01 지금 몇 도야", "What is the temperature of MX-01?"):
        assert "55.5 °C" in plant.ask(question).text, question
    assert "한계를 벗어난 측정값: MX-02 교반축 온도 80 °C" in plant.ask("1라인 점검").text
    assert plant.ask("MX-01 교반축 과부하 원인").citations


def test_a_source_that_is_down_costs_only_its_own_machines(agent, live, opened):
    ovens = SimulatedAgent(["OV-01", "OV-011"])
    plant = live(agent.source + source(ovens.url))
    assert plant.ask("whole plant status").outcome == "answered"
    ovens.close()
    answer = plant.ask("whole plant status now")
    assert answer.outcome == "partial" and "mtconnect-2" in answer.text
    assert {id for id, urgency in urgencies(answer).items() if urgency != "normal"} == {"OV-01", "OV-011"}
    assert plant.ask("line 1 status now").outcome == "answered"
    opened.enter_context(closing(SimulatedAgent(["OV-01", "OV-011"], port=ovens.port)))
    assert plant.ask("whole plant status").outcome == "answered"  # the failure was not cached


def test_sources_that_hang_are_waited_for_together_and_once(agent, live):
    arrived = []

    def hang(path):
        arrived.append(path)
        both.wait(5)  # breaks unless the other source is being read at the same time
        done.wait(30)
        return b""

    both, done = threading.Barrier(2), threading.Event()
    with serving({"current": hang}) as url:
        answer = live(agent.source + source(url, "timeout = 1") * 2).ask("whole plant status")
        done.set()
    assert len(arrived) == 2 and not both.broken and answer.outcome == "partial"
    assert urgencies(answer)["OV-01"] == "unknown" and urgencies(answer)["MX-01"] == "normal"


def test_fifty_who_ask_at_once_cause_one_read(agent, live):
    plant = live(agent.source)

    async def ask():
        return [item async for item in plant.stream("1라인 지금 상태") if isinstance(item, Answer)]

    async def all_at_once():
        for reads in (1, 2):
            assert len(await asyncio.gather(*(ask() for _ in range(50)))) == 50
            assert agent.requests["current"] == reads

    asyncio.run(all_at_once())


def test_lost_history_is_recorded_as_a_gap(live, watch, opened):
    agent = SimulatedAgent(["MX-01"], buffer_size=20)
    plant = live(source(agent.url))
    assert "No alarm history has been collected" in plant.ask("how many alarms today").text
    watcher = watch(plant.folder)
    watcher.look()
    agent.observe("MX-01", "logic", "Fault", nativeCode="STANDS")
    for number in range(30):
        agent.observe("MX-01", "system", "Warning", nativeCode=f"W{number}")
        agent.observe("MX-01", "system", "Normal")
    watcher.look()
    answer = plant.ask("how many alarms now in the last 2 hours")
    assert "overflowed" in answer.text and answer.tallies[0].total == 11 and "STANDS" in answer.tallies[0].by_code
    agent.close()
    watcher.look()
    agent = opened.enter_context(closing(SimulatedAgent(["MX-01"], port=agent.port)))
    agent.observe("MX-01", "system", "Fault", nativeCode="NEW")
    watcher.look()
    answer = plant.ask("how many alarms now in the last 2 hours")
    assert "restarted" in answer.text and answer.tallies[0].total == 12


@pytest.mark.parametrize("error", ['<Error errorCode="OUT_OF_RANGE">no</Error>', "<Errors><OutOfRange/></Errors>"])
def test_out_of_range_with_status_200(agent, live, watch, error):
    refusal = f'<MTConnectError xmlns="urn:mtconnect.org:MTConnectError:1.2">{error}</MTConnectError>'.encode()
    with serving({"current": lambda path: agent.reply("current", {})[1].encode(), "sample": refusal}) as url:
        plant = live(source(url))
        watcher = watch(plant.folder)
        watcher.look()
        agent.observe("MX-01", "system", "Fault", nativeCode="F12")
        watcher.look()
        answer = plant.ask("how many alarms now in the last 2 hours")
    assert "overflowed" in answer.text and answer.tallies[0].by_code == {"F12": 1}


@pytest.mark.parametrize("reply", [b"<html>login</html>", b"{}", b"<MTConnectStreams/>"])
def test_what_is_no_agent_is_no_plant_without_alarms(live, reply):
    with serving({"current": reply}) as url:
        answer = live(source(url)).ask("MX-01 status")
    assert urgencies(answer) == {"MX-01": "unknown"} and "not an MTConnect document" in answer.text


@given(st.integers(0, 900), st.integers(0, 30), st.binary(max_size=3))
def test_a_damaged_reply_is_read_or_refused(start, length, inserted):
    whole = (
        b'<MTConnectStreams><Header firstSequence="1" lastSequence="2" nextSequence="3" bufferSize="9"/><Streams>'
        b'<DeviceStream name="m"><ComponentStream><Condition><Fault dataItemId="a" sequence="2" timestamp="x"/>'
        b"</Condition></ComponentStream></DeviceStream></Streams></MTConnectStreams>"
    )
    try:
        streams = read_streams(whole[: start % len(whole)] + inserted + whole[start % len(whole) + length :])
        assert all(each.time.tzinfo for each in streams.observations)
    except (SeolbiError, OutOfRange) as error:
        assert "MTConnect" in str(error)


def test_bad_settings_are_named_without_their_values(folder):
    settings = '[[sources]]\nkind = "mtconnect"\nurl = "http://u:secret@127.0.0.1:1"\ntimout = 3'
    done = seolbi("check", "--plant", folder({"plant.toml": settings}))
    assert done.returncode == 1 and "Use: timeout" in done.stderr
    done = seolbi("check", "--plant", folder({"plant.toml": settings.replace("mtconnect", "modbus")}))
    assert "opcua" in done.stderr and "secret" not in done.stderr


NO_FILES = dict.fromkeys(["equipment.csv", "work_orders.csv"])


@pytest.mark.parametrize(
    ("file", "day", "machine", "counts"),
    [
        ("qdr_input086.xml", "2016-05-05", "GFAgie01", {"454B": 1}),
        ("qdr_input395.xml", "2016-05", "Mazak03", {"3": 449, "624": 1}),
    ],
)
def test_the_nist_recordings_are_collected_once_across_a_restart(outside, live, watch, file, day, machine, counts):
    nist, port = outside / "mtconnect" / "nist", free_port()
    replies = {"probe": (nist / "Devices.xml").read_bytes()} | dict.fromkeys(
        ["current", "sample"], (nist / file).read_bytes()
    )
    plant = live(source(f"http://127.0.0.1:{port}"), NO_FILES)
    watcher = watch(plant.folder)
    for _ in range(2):
        with serving(replies, port):
            watcher.look()
            by_code = plant.ask(f"{machine} {day} 알람 몇 건인지 지금 알려줘").tallies[0].by_code
            assert counts.items() <= by_code.items()
        watcher.look()
        assert plant.ask(f"{machine} status now").outcome == "partial"


@pytest.mark.parametrize(
    ("current", "probe", "machines"),
    [
        ("trakhound/Current-Mazak-1.5.xml", "", {"Mazak"}),
        ("trakhound/Current-Mazak-2.0.xml", "", {"HCN001"}),
        ("demo/demo_sample_1m.xml", "demo/demo_probe.xml", {"OKUMA", "Mazak"}),
    ],
)
def test_the_other_recordings(outside, live, current, probe, machines):
    files = {"current": current, "probe": probe}
    replies, port = {k: (outside / "mtconnect" / f).read_bytes() for k, f in files.items() if f}, free_port()
    plant = live(source(f"http://127.0.0.1:{port}"), NO_FILES)
    for _ in range(2):
        with serving(replies, port):
            answer = plant.ask("whole plant status now")
            assert answer.outcome == "answered" and set(urgencies(answer)) == machines
            assert urgencies(answer).get("HCN001", "normal") == "normal"
        assert urgencies(plant.ask("whole plant status now")) == dict.fromkeys(machines, "unknown")
