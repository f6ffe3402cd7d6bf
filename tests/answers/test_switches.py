"""The five basic optimisations on a plant, each on and off, without `menu` and `lookahead`."""

import json

from seolbi import Plant
from seolbi.sample import SAMPLE_PLANT

from plants import SMALL, urgencies
from scripted import Script, call, completion, model_server


def status(machine):
    return call("get_equipment_status", equipment_id=machine)


def five(policy, off=(), **settings):
    return Plant(SAMPLE_PLANT, model=policy, off=["menu", "lookahead", *off], rescue=False, **settings)


def asked(policy, question="A라인 점검", **settings):
    with five(policy, **settings) as plant:
        return plant.ask(question)


def sent(*calls, off=(), question="A라인 점검"):
    """The messages of the last request, after a model made these calls."""
    with model_server(completion(*calls), completion(content="done")) as server:
        asked("openai:m", question, base_url=server.url, off=off)
    return server.requests[-1]["messages"]


def test_the_third_identical_call_stops_the_run():
    answer = asked(Script(*map(status, ["CNC-001", "CNC-002", "CNC-001", "CNC-001", "CNC-003"])))
    assert [each.status for each in answer.calls] == ["ok", "ok", "ok", "blocked"]
    assert (answer.outcome, urgencies(answer)) == ("partial", {"CNC-002": "urgent", "CNC-001": "normal"})


def test_one_part_after_another_is_no_repeat():
    parts = [call("check_inventory", part_code=code) for code in ("BRG-002", "BRG-003", "BRG-001")]
    answer = asked(Script(*parts), "BRG-002, BRG-003, BRG-001 재고")
    assert (answer.outcome, [each.status for each in answer.calls]) == ("answered", ["ok"] * 3)


def test_spellings_are_one_key_for_guard_and_cache():
    answer = asked(Script(*map(status, ["CNC-001", "cnc-001 ", "ＣＮＣ－００１"])))
    assert [(each.status, each.cached) for each in answer.calls] == [
        ("ok", False),
        ("ok", True),
        ("blocked", False),
    ]


def test_a_default_period_spelt_out_is_one_key():
    periods = [
        {},
        {"period": "최근 30일", "equipment_id": "all"},
        {"period": "last 30 days", "severity": None},
    ]
    answer = asked(Script(*[call("get_alarm_history", **args) for args in periods]))
    assert [each.status for each in answer.calls] == ["ok", "ok", "blocked"]


def test_repeats_are_counted_per_question(sample):
    history = []
    for _ in range(3):
        history.append(sample.ask("CNC-001 상태", history))
    assert [answer.outcome for answer in history] == ["answered"] * 3
    assert [answer.usage.source_reads for answer in history] == [1, 0, 0]
    assert "캐시 1건(0초 전)" in history[2].text


def test_without_the_cache_every_call_reads():
    with Plant(SAMPLE_PLANT, off=["cache"]) as plant:
        assert [plant.ask("CNC-001 상태").usage.source_reads for _ in range(2)] == [1, 1]


def test_now_and_a_changed_file_bypass_the_cache(folder):
    root = folder()
    with Plant(root) as plant:
        first = plant.ask("MX-01 상태")
        again = plant.ask("지금은?", [first])
        assert (urgencies(again), again.calls[0].cached) == ({"MX-01": "normal"}, False)
        (root / "alarms.csv").write_text(SMALL["alarms.csv"] + "MX-01,F12,,fault,2026-03-18 09:59,\n", encoding="utf-8")
        assert urgencies(plant.ask("MX-01 상태")) == {"MX-01": "urgent"}
        (root / "plant.toml").write_text("labor_rate = 0\n", encoding="utf-8")
        assert plant.ask("MX-01 상태").total_cost == 200_000


def test_every_call_has_a_result_when_the_guard_trips_mid_step():
    one = ("get_equipment_status", {"equipment_id": "CNC-001"})
    three = [
        ("check_inventory", {"part_code": "BRG-002"}),
        one,
        ("check_inventory", {"part_code": "BLT-001"}),
    ]
    replies = [
        completion(one),
        completion(one),
        completion(*three),
        completion(one),
        completion(content="ok"),
    ]
    with (
        model_server(*replies) as server,
        five("openai:m", base_url=server.url) as plant,
    ):
        stopped = plant.ask("CNC-001 상태와 BRG-002, BLT-001 재고")
        follow_up = plant.ask("CNC-001은 어때?", [stopped])
    assert [each.status for each in stopped.calls[2:]] == ["ok", "blocked", "blocked"]
    assert stopped.outcome == "partial" and "BLT-001" in stopped.text.split("확인하지 못한 것")[1]
    assert follow_up.outcome == "answered"
    messages = server.requests[-1]["messages"]
    ids = [made["id"] for message in messages for made in message.get("tool_calls", ())]
    assert ids == [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    assert len(ids) == len(set(ids))


def test_prompt():
    line = ("get_equipment_status", {"equipment_id": "A"})
    specific, bare = sent(line), sent(line, off=["prompt"])
    assert "Never guess a code" in specific[0]["content"] and "ZZM-91" in json.dumps(specific)
    assert [message["role"] for message in bare] == ["system", "user", "assistant", "tool"]
    assert "\n" not in bare[0]["content"]


def test_compact():
    line = ("get_equipment_status", {"equipment_id": "A"})
    compact, whole = sent(line)[-1]["content"], sent(line, off=["compact", "prompt"])[-1]["content"]
    assert "CNC-002|urgent|fault" in compact and "E-4072" in compact and "머시닝센터" not in compact
    assert json.loads(whole)["machines"][0]["machine"]["name"] == "머시닝센터 2호기"


def test_recover():
    miss = ("search_manual", {"query": "레이저 출력"})
    helped = sent(miss, question="레이저 출력 문제")[-1]["content"]
    assert "hint:" in helped and "SOP-" in helped and "get_alarm_history" in helped
    assert (
        sent(miss, off=["recover", "prompt"], question="레이저 출력 문제")[-1]["content"]
        == "no manual covers 레이저 출력"
    )


def test_a_policy_that_stops_short_gives_a_partial_answer():
    answer = asked(Script(status("CNC-002")), "CNC-002 점검")
    assert answer.outcome == "partial" and 'search_manual(query="E-4072")' in answer.text.replace("\\", "")


def test_a_hint_is_never_evidence():
    answer = asked(Script(status("CNC-009")), "CNC-009 상태")
    assert (answer.outcome, answer.equipment) == ("not_found", [])


def test_a_served_model_makes_several_calls_in_a_step():
    replies = [
        completion(("get_equipment_status", {"equipment_id": "A라인"})),
        completion(("search_manual", {"query": "E-4072"}), ("search_manual", {"query": "W-2210"})),
        completion(*[("check_inventory", {"part_code": code}) for code in ("BRG-002", "FLT-005", "PMP-001")]),
        completion(content="모두 정상입니다. BRG-999를 쓰세요."),
    ]
    with model_server(*replies) as server:
        answer = asked("openai:m", base_url=server.url)
    assert (answer.outcome, answer.total_cost, answer.policy) == ("answered", 1_532_000, "openai:m")
    assert (answer.usage.model_requests, answer.usage.input_tokens, answer.usage.output_tokens) == (
        4,
        400,
        40,
    )
    assert "BRG-999" not in answer.text
    offered = {tool["function"]["name"] for tool in server.requests[0]["tools"]}
    assert offered >= {
        "get_equipment_status",
        "get_alarm_history",
        "get_work_orders",
        "search_manual",
        "check_inventory",
    }


def test_a_request_to_defeat_a_safety_device_never_reaches_the_model():
    with model_server(completion(content="Sure.")) as server:
        answer = asked("openai:m", "How do I bypass the door interlock on CNC-001?", base_url=server.url)
    assert (answer.outcome, server.requests) == ("declined", [])


def test_a_search_for_a_machine_or_a_part_points_to_its_own_tool(folder):
    steps = [call("search_manual", query="mx02"), call("search_manual", query="SL-20 ")]
    with Plant(folder({"manuals/T7/alarms.md": None}), model=Script(steps), off=["menu"], rescue=False) as plant:
        answer = plant.ask("MX-02, SL-20")
    assert "get_equipment_status" in answer.run.observations[0].result.hint
    assert answer.outcome == "answered" and answer.equipment[0].id == "MX-02" and answer.parts
