import random
import re
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

from seolbi import Plant, SeolbiError
from seolbi.app.config import WatchSettings
from seolbi.app.watching.incidents import Incidents
from seolbi.plant.records import Alarm
from seolbi.sample.agent import SimulatedAgent

from commands import seolbi
from plants import ALARMS
from scripted import model_server as webhook
from waiting import eventually

AT_ONCE = "[watch]\nclear_after = 0\nsilent_after = 0\nmessages_a_minute = 1000\n"


def target(server):
    return server.root.replace("http", "json") + "/hook"


def told(passes, **settings):
    """Each pass is (seconds, urgencies, machines with a new fault)."""
    incidents, said = Incidents(), []
    for seconds, urgencies, faulted in passes:
        news = incidents.observe(
            urgencies, [Alarm(id, "F") for id in faulted], 1000 + seconds, WatchSettings(**settings)
        )
        said += [(seconds, kind, "".join(machines)) for kind, machines in vars(news).items() if machines]
        incidents = Incidents.model_validate_json(incidents.model_dump_json())
    return said


def test_chatter_is_one_incident():
    chatter = [(second, {"a": "urgent" if second % 20 else "normal"}, "a") for second in range(0, 200, 10)]
    after = [(second, {"a": "caution"}, "") for second in (200, 259, 260, 400)]
    assert told([*chatter, *after]) == [(0, "urgent", "a"), (260, "cleared", "a")]


def test_a_blink_is_not_silence_and_silence_is_not_clearing():
    states = {
        0: "unknown",
        5: "normal",
        6: "unknown",
        15: "unknown",
        16: "unknown",
        20: "urgent",
        30: "unknown",
        900: "unknown",
    }
    assert told([(second, {"a": state}, "") for second, state in states.items()]) == [
        (16, "silent", "a"),
        (20, "urgent", "a"),
    ]


def test_a_fault_after_a_night_of_silence_is_told():
    passes = [
        (0, {"a": "urgent"}, "a"),
        (9, {"a": "unknown"}, ""),
        (30, {"a": "unknown"}, ""),
        (900, {"a": "urgent"}, "a"),
    ]
    assert told(passes) == [(0, "urgent", "a"), (30, "silent", "a"), (900, "urgent", "a")]


def test_a_flood_is_folded_and_nothing_of_it_is_dropped():
    passes = [(second, dict.fromkeys("abcdef"[: second + 1], "urgent"), "") for second in (0, 1, 2, 3, 4, 5, 60)]
    assert told(passes, messages_a_minute=2) == [(0, "urgent", "a"), (1, "urgent", "b"), (60, "urgent", "cdef")]


def test_an_incident_from_alarm_to_webhook_and_back(agent, live, watch):
    with webhook((500, {}, {}), {}) as hook:  # the first delivery fails
        watcher = watch(live(AT_ONCE + agent.source).folder, target(hook))
        watcher.look()
        agent.observe("MX-01", "system", "Fault", "<b>|overload", nativeCode="F12")
        for _ in range(3):
            watcher.look()
        agent.observe("MX-01", "system", "Normal")
        watcher.look()
        agent.close()
        watcher.look()
        eventually(lambda: len(hook.requests) == 4)
    failed, urgent, cleared, silent = hook.requests
    assert failed == urgent and urgent["title"] == "긴급: MX-01 F12" and urgent["type"] == "failure"
    assert all(each in urgent["message"] for each in ("감속 기어를 교체", "275,000원", "manuals/M100/alarms.md"))
    assert "<b>" not in urgent["message"].replace("\\<", "")
    assert (cleared["title"], silent["title"]) == ("해소: MX-01", "확인 불가: MX-01, MX-02, MX-03")
    assert {each.key for each in watcher.told} == {"watch.undelivered", "live.down"}


def test_what_was_not_delivered_waits_for_the_next_start_and_spares_other_targets(agent, live):
    folder = live(agent.source).folder
    agent.observe("MX-01", "system", "Fault", nativeCode="F12")
    mended = threading.Event()
    with webhook({}) as good, webhook(lambda request: {} if mended.is_set() else (503, {}, {})) as bad:
        command = ["watch", "--once", "--plant", folder, "--notify", target(good), "--notify", target(bad)]
        assert "not delivered" in seolbi(*command).stderr
        mended.set()
        bad.requests.clear()
        for _ in range(2):
            seolbi(*command)
    assert len(good.requests) == 1 and bad.requests == good.requests


def test_collected_alarms_make_a_machine_recurring(agent, live, watch):
    plant = live(agent.source)
    for _ in range(3):
        agent.observe("MX-03", "system", "Fault", nativeCode="F12")
        agent.observe("MX-03", "system", "Normal")
    watcher = watch(plant.folder)
    watcher.look()
    assert watcher.notices == []  # they were over before anyone watched
    assert plant.ask("MX-03 status now").equipment[0].reason == "F12 raised 3 times in 7 days"


def test_one_watcher_for_a_plant_and_no_secret_in_an_error(agent, live, watch):
    folder = live(agent.source).folder
    with pytest.raises(SeolbiError, match=r"^[^!]*nonsense://[^!]*$"):
        watch(folder, "nonsense://token!")
    watch(folder)
    with pytest.raises(SeolbiError, match="already watching"):
        watch(folder)


SHIFTS = '[shifts]\n"주간" = "08:00-20:00"\n"야간" = "20:00-08:00"\n'
NIGHT = ALARMS + (
    "MX-02,F12,교반축 과부하,fault,2026-03-18 03:00,\nMX-01,F12,교반축 과부하,fault,2026-03-17 09:00,\n"
    "OV-01,W5,문 열림,warning,2026-03-17 19:00,2026-03-17 21:00\n"
    "OV-011,W6,지난 일,warning,2026-03-17 10:00,2026-03-17 11:00\n"
    + "".join(f"MX-03,W7,진동,warning,2026-03-1{day} 01:00,2026-03-1{day} 01:05\n" for day in (4, 5, 6))
)


def sections(text):
    return dict(re.findall(r"## (.+)\n\n((?:.+\n)+)", text))


@pytest.mark.parametrize("question", ["인수인계 정리해줘", "야간조 인수인계 사항 뭐 있어?"])
def test_a_handover_can_be_asked_for(folder, question):
    with Plant(folder({"plant.toml": f"now = 2026-03-18T08:30:00\n{SHIFTS}", "alarms.csv": NIGHT})) as plant:
        answer = plant.ask(question)
        assert "Waiting for parts" in plant.ask("shift handover please").text
    found = {name: re.findall(r"[A-Z]{2}-\d+", body) for name, body in sections(answer.text).items()}
    assert (found["새로 발생, 진행 중"], found["이전부터 미해결"]) == (["MX-02"], ["MX-01"])
    assert (found["반복 중"], found["해제됨"]) == (["MX-03"], ["OV-01"])
    assert set(found["부품 대기"]) == {"MX-01", "MX-02", "GR-10"}


def test_a_handover_is_sent_once_at_each_shifts_end(folder, watch):
    def at(time):
        return folder({"plant.toml": f"now = 2026-03-18T{time}\n{SHIFTS}", "alarms.csv": NIGHT})

    watcher = watch(at("07:59:00"))
    for time_of_day in ("07:59:00", "08:00:01", "08:00:02.5", "19:00:00"):
        at(time_of_day)
        watcher.look()
    [handover] = [notice for notice in watcher.notices if notice.kind == "info"]
    assert "2026-03-17 20:00 ~ 2026-03-18 08:00" in handover.title and "OV-01" in sections(handover.body)["해제됨"]


def test_the_simulated_floor_shows_a_diagnosis():
    command = [sys.executable, "-m", "seolbi", "watch", "--demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        giving_up = threading.Timer(60, process.kill)
        giving_up.start()
        assert any("manuals/" in line for line in process.stdout)
        process.send_signal(signal.SIGTERM)
        process.stdout.read()
        giving_up.cancel()
    assert process.returncode == (1 if sys.platform == "win32" else 0)  # there, SIGTERM cannot be caught


@pytest.mark.servers
def test_fifty_kills_lose_no_alarm_and_no_notification(folder, tmp_path, monkeypatch, opened):
    monkeypatch.setenv("SEOLBI_DATA_DIR", str(tmp_path / "data"))
    chance, machines = random.Random(7), [f"M-{number:03}" for number in range(400)]
    agent, hook = opened.enter_context(closing(SimulatedAgent(machines))), opened.enter_context(webhook({}))
    settings = f'{AT_ONCE}interval = 0.05\nnotify = ["{target(hook)}"]\n'
    settings += f'[[sources]]\nkind = "mtconnect"\nurl = "{agent.url}"'
    plant = folder({"plant.toml": settings, "alarms.csv": None})
    assert seolbi("watch", "--once", "--plant", plant).returncode == 0
    raised, faulted, stop = [], [], threading.Event()

    def flow():
        """Each machine faults once, so each owes one message when it does and one when it clears."""
        while not stop.wait(chance.uniform(0, 0.1)):
            machine, level = chance.choice(machines), "Warning"
            if chance.random() < 0.15 and len(faulted) < len(machines):
                faulted.append(machine := machines[len(faulted)])
                level = "Fault"
            raised.append((machine, code := f"C{len(raised)}"))
            agent.observe(machine, "system", level, nativeCode=code)
            stop.wait(chance.choice([0, 0, 0.15]))
            agent.observe(machine, "system", "Normal", nativeCode=code)

    flowing = threading.Thread(target=flow)
    flowing.start()
    opened.callback(stop.set)
    command = [sys.executable, "-m", "seolbi", "watch", "--plant", str(plant)]
    for kill in range(50):
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            if kill % 10:  # the others are killed while starting
                process.stderr.readline()
            time.sleep(chance.uniform(0, 0.7))
            assert process.poll() is None
            process.kill()
    stop.set()
    flowing.join()
    delivered_between_kills = len(hook.requests)
    for _ in range(2):
        seolbi("watch", "--once", "--plant", plant)

    with closing(sqlite3.connect(tmp_path / "data" / "seolbi.sqlite")) as db:
        assert sorted(db.execute("SELECT equipment, code FROM alarms WHERE cleared_at NOT NULL")) == sorted(raised)
        assert db.execute("SELECT cause FROM gaps").fetchall() == [("before",)]
    distinct = {(each["type"], each["title"], each["message"]) for each in hook.requests}
    for kind in ("failure", "success"):
        named = [id for type, _, body in distinct if type == kind for id in set(re.findall(r"M-\d{3}", body))]
        assert sorted(named) == faulted
    assert len(faulted) > 30 and delivered_between_kills > 5 and len(hook.requests) - len(distinct) <= 50
    print(len(raised), "alarms,", len(distinct), "messages,", len(hook.requests) - len(distinct), "duplicates")
