"""The context budget."""

import json

import pytest

from seolbi import Plant
from seolbi.agent.model.budget import size
from seolbi.sample import SAMPLE_PLANT

from plants import ALARMS
from scripted import completion, model_server

EVERYTHING = completion(("get_equipment_status", {"equipment_id": "all"}), usage=None)


def inspects(request):
    return EVERYTHING if request["messages"][-1]["role"] == "user" else completion(content="Done.", usage=None)


def assert_whole(request):
    calls = [made["id"] for message in request["messages"] for made in message.get("tool_calls", ())]
    assert calls == [message["tool_call_id"] for message in request["messages"] if message["role"] == "tool"]


@pytest.mark.parametrize("off", [[], ["compact"]])
def test_two_thousand_machines_fit(folder, off):
    machines = "".join(f"M-{n},설비 {n}호기,{n % 20},M100,running\n" for n in range(2000))
    alarms = "".join(f"M-{n},F{n % 150},과부하,fault,2026-03-18,\n" for n in range(0, 2000, 7))
    root = folder({"equipment.csv": "id,name,line,model,state\n" + machines, "alarms.csv": ALARMS + alarms})
    with model_server(inspects) as server:
        answer = Plant(root, model="openai:m", base_url=server.url, off=off, rescue=False).ask("전체 점검")
    assert (answer.outcome, len(answer.equipment)) == ("answered", 2000)
    assert all(size(exchange.request) <= 8000 for exchange in answer.run.exchanges)
    assert len(json.dumps(server.requests[-1], ensure_ascii=False)) < 30_000
    assert_whole(server.requests[-1])


def test_a_long_conversation_keeps_its_start_and_its_latest_questions():
    history = []
    with (
        model_server(inspects) as server,
        Plant(SAMPLE_PLANT, model="openai:m", base_url=server.url) as plant,
    ):
        for number in range(12):
            history.append(plant.ask(f"전체 점검 {'!' * number}", history))
    first, last = server.requests[0]["messages"], server.requests[-1]["messages"]
    assert last[: len(first) - 1] == first[:-1] and first[-1] not in last
    assert any("!" * 10 + "\n" in str(message["content"]) for message in last)
    assert history[-1].run.exchanges[-1].left_out and size(history[-1].run.exchanges[-1].request) <= 8000
    assert_whole(server.requests[-1])


def test_the_examples_go_before_a_long_question_is_refused():
    with model_server(inspects) as server:
        plant = Plant(SAMPLE_PLANT, model="ollama:m", base_url=server.url, rescue=False)
        outcomes = [plant.ask(question).outcome for question in ("전체 점검 " + "좀 " * 60, "전체 점검 " + "좀 " * 400)]
    assert outcomes == ["answered"] * 2
    assert ["ZZM-91" in json.dumps(request) for request in server.requests[::2]] == [True, False]


def test_a_question_that_cannot_fit_is_never_sent():
    with model_server(EVERYTHING) as server:
        plant = Plant(SAMPLE_PLANT, model="openai:m", base_url=server.url, context=4096)
        answer = plant.ask("CNC-002 상태 " + "좀" * 1900)
    assert (server.requests, answer.outcome, answer.total_cost) == ([], "partial", 1_140_000)
    assert "4096" in answer.text


@pytest.mark.parametrize(("counts", "cut"), [((2048, 2048), True), ((90, 400), True), ((2048, 2700), False)])
def test_a_prompt_that_the_server_cut_is_noticed(counts, cut):
    replies = [
        completion(("get_equipment_status", {}), usage=(counts[0], 9)),
        completion(usage=(counts[1], 9), content="."),
    ]
    with model_server(*replies) as server:
        answer = Plant(SAMPLE_PLANT, model="openai:m", base_url=server.url).ask("Inspect all equipment")
    assert ("cut the prompt" in answer.text) == cut
