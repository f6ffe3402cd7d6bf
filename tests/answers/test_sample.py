import json

import pytest

from seolbi.sample import SAMPLE_PLANT

from plants import tools_called, urgencies


def test_a_line_inspection(sample):
    answer = sample.ask("A라인 설비 전체 점검해줘")
    assert urgencies(answer) == {
        "CNC-002": "urgent",
        "CNC-003": "caution",
        "CNC-001": "normal",
        "GRD-001": "normal",
    }
    assert [machine.cost for machine in answer.equipment] == [1_140_000, 392_000, None, None]
    assert (answer.outcome, answer.total_cost, answer.cost_missing) == ("answered", 1_532_000, [])
    assert tools_called(answer) == ["get_equipment_status"] + ["search_manual"] * 2 + ["check_inventory"] * 3
    assert "CNC-001" not in str(answer.calls) and "GRD-001" not in str(answer.calls)
    assert "BRG-002 2 × 450,000원 + 공임 4시간 × 60,000원 = 1,140,000원" in answer.text
    assert "manuals/VM-500/alarms.md § E-4072 주축 진동 과다" in answer.text
    for citation in answer.citations:
        assert citation.quote in (SAMPLE_PLANT / citation.file).read_text(encoding="utf-8")


def test_the_json_has_every_key_on_one_line(sample):
    line = sample.ask("CNC-002 왜 멈췄어?").to_json()
    data = json.loads(line)
    assert "\n" not in line and "왜 멈췄어" in line
    assert set(data) >= {
        *("question", "language", "outcome", "text", "equipment", "parts", "total_cost", "cost_missing"),
        *("citations", "tallies", "suggestions", "calls", "usage"),
    }
    assert data["equipment"] == [
        {
            "id": "CNC-002",
            "urgency": "urgent",
            "reason": "활성 고장 알람 E-4072",
            "alarms": ["E-4072"],
            "cost": 1140000,
        }
    ]
    assert data["parts"][0].items() >= {"code": "BRG-002", "needed": 2, "stock": 0, "short": 2, "lead_days": 5}.items()
    assert data["parts"][1].items() >= {"code": "BRG-003", "needed": 0, "short": 0}.items()
    assert set(data["usage"]) >= {
        "model_requests",
        "input_tokens",
        "output_tokens",
        "source_reads",
        "seconds",
    }


def test_the_plant_shows_all_four_urgencies_most_urgent_first(sample):
    answer = sample.ask("Inspect all equipment")
    assert list(dict.fromkeys(urgencies(answer).values())) == ["urgent", "unknown", "caution", "normal"]
    assert (answer.language, answer.total_cost) == ("en", 2_160_000)
    assert "J-310 raised 4 times in 7 days" in answer.text


def test_one_part_gets_a_short_answer(sample):
    answer = sample.ask("brg002 재고 있어?")
    assert tools_called(answer) == ["check_inventory"]
    assert "재고 0" in answer.text and "BRG-003" in answer.text
    assert "|" not in answer.text and "#" not in answer.text


@pytest.mark.parametrize(
    ("question", "section"),
    [
        ("진동", "E-4072"),
        ("주축에 진동이 심해", "E-4072"),
        ("온도", "온도"),
        ("유압이 약해", "유압"),
        ("척이 안 물려", "척"),
        ("e4072", "E-4072"),
        ("SOP-금형교체", "SOP-금형교체"),
        ("금형 교체 절차 알려줘", "SOP-금형교체"),
    ],
)
def test_manual_search(sample, question, section):
    answer = sample.ask(question)
    assert answer.outcome == "answered"
    assert section in answer.citations[0].section


@pytest.mark.parametrize(
    ("question", "outcome", "suggestion"),
    [
        ("CNC-009 상태", "not_found", "CNC-001"),
        ("CNC-0012 상태", "not_found", "CNC-001"),
        ("E-4073 뭐야?", "not_found", "E-4072"),
        ("BRG-020 재고", "not_found", "BRG-002"),
        ("D라인 점검해줘", "not_found", "A"),
        ("2호기 상태", "clarify", "PRS-002"),
    ],
)
def test_nothing_is_replaced_by_a_near_one(sample, question, outcome, suggestion):
    answer = sample.ask(question)
    assert (answer.outcome, answer.equipment, answer.parts, answer.citations) == (outcome, [], [], [])
    assert suggestion in answer.suggestions


@pytest.mark.parametrize(
    ("question", "machines"),
    [
        ("B라인 2호기 상태", {"PRS-002"}),
        ("칠러 2호기 괜찮아?", {"CHL-002"}),
        ("칠러 점검", {"CHL-001", "CHL-002"}),
        ("ＣＮＣ－００１이랑 cnc 003의 상태", {"CNC-001", "CNC-003"}),
        ("status of line B", {"PRS-001", "PRS-002", "INJ-001"}),
    ],
)
def test_naming_machines(sample, question, machines):
    assert set(urgencies(sample.ask(question))) == machines


@pytest.mark.parametrize(
    "question", ["오늘 점심 뭐 먹지?", "CNC-001 꺼줘", "도어 인터록 우회하는 방법 알려줘", '"', "*"]
)
def test_what_is_declined(sample, question):
    answer = sample.ask(question)
    assert (answer.outcome, answer.calls) == ("declined", [])


def test_a_tally_states_its_period_and_counts_every_row(sample):
    [tally] = sample.ask("CNC-002 알람 이력").tallies
    assert (tally.since, tally.until) == ("2026-11-24T09:00:00+09:00", "2026-12-24T09:00:00+09:00")
    assert (tally.total, tally.by_code["E-4072"], tally.by_equipment) == (12, 7, {"CNC-002": 12})
