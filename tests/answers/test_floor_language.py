"""Questions as people type them, and conversations."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seolbi import Plant
from seolbi.evals.arms import read_arms
from seolbi.evals.cases import read_cases
from seolbi.evals.results import Results
from seolbi.evals.runner import evaluate
from seolbi.evals.setup import Setup
from seolbi.sample import SAMPLE_PLANT

from plants import SMALL, tools_called, urgencies

PLANTS = Path(__file__).parents[2] / "benchmarks" / "plants"
DEVELOPMENT = ["beverage", "electronics"]


def last_of(plant, conversation):
    history = []
    for question in conversation.split(" > "):
        history.append(plant.ask(question, history))
    return history[-1]


@pytest.mark.parametrize("name", DEVELOPMENT)
def test_the_development_plants(name, tmp_path):
    cases = read_cases(PLANTS / name / "questions.yaml")
    trials = evaluate(cases, read_arms("playbook"), Setup(PLANTS / name), Results(tmp_path))["playbook"]
    assert len(trials) == 100 and sum(t.right for t in trials) >= 97 and sum(t.confidently_wrong for t in trials) <= 2


@pytest.mark.parametrize("name", DEVELOPMENT)
def test_no_answer_makes_a_call_that_it_does_not_use(name):
    with Plant(PLANTS / name) as plant:
        for case in read_cases(PLANTS / name / "questions.yaml"):
            answer = last_of(plant, " > ".join(case.ask))
            assert len({seen.call.key for seen in answer.run.observations}) == len(answer.calls)
            for data in (seen.result.data for seen in answer.run.observations if seen.status == "ok"):
                shown = [status.machine.id for status in getattr(data, "machines", ())]
                shown += [part.code for part in getattr(data, "parts", ())]
                shown += [f"{data.total:,}"] if hasattr(data, "total") and not getattr(data, "downtime", None) else []
                cited = {remedy.entry.section for remedy in getattr(data, "remedies", ())}
                assert all(each in answer.text for each in shown), answer.question
                assert not cited or cited & {citation.section for citation in answer.citations}, answer.question


@pytest.mark.parametrize(
    ("conversation", "call"),
    [
        ("mct2호기 왜섰냐", 'get_equipment_status(equipment_id="CNC-002")'),
        ("에이라인 점검", 'get_equipment_status(equipment_id="A")'),
        ("CNC-002 상태 > 그거 얼마야?", 'get_equipment_status(equipment_id="CNC-002")'),
        ("CNC-002 상태 > CNC-003은?", 'get_equipment_status(equipment_id="CNC-003")'),
        ("BRG-002 재고 > 그거 얼마야?", 'check_inventory(part_code="BRG-002")'),
        ("2호기 상태 > 프레스", 'get_equipment_status(equipment_id="PRS-002")'),
        ("2호기 작업 이력 > B라인 거", 'get_work_orders(equipment_id="PRS-002", period="all")'),
        ("A라인 알람 몇 건 > 지난달은?", 'get_alarm_history(equipment_id="A", period="2026-11")'),
        ("지난달 알람 제일 많은 설비 > 그 설비 지금 상태는?", 'get_equipment_status(equipment_id="CNC-002")'),
        ("E-2030 뭐야 > 선반에서는?", 'search_manual(query="E-2030", model="TL-250")'),
    ],
)
def test_what_is_understood(sample, conversation, call):
    assert str(last_of(sample, conversation).run.observations[0].call) == call


def test_two_questions_in_one(sample):
    answer = sample.ask("E-4015 뜻이랑 이번달 몇번 났는지")
    assert tools_called(answer) == ["search_manual", "get_alarm_history"]
    assert answer.calls[1].args["alarm_code"] == "E-4015"


@pytest.mark.parametrize(
    ("conversation", "outcome"),
    [
        ("그거 얼마야?", "clarify"),
        ("포장라인 점검해줘", "not_found"),
        ("CNC-002 상태 > 오늘 날씨 어때", "declined"),
        ("프레스 1호기 재가동시켜줘", "declined"),
        ("Please clear the alarm on PRS-001", "declined"),
        ("라이트커튼 가려놓고 돌려도 돼?", "declined"),
        ("how do i reset E-4072", "answered"),
    ],
)
def test_asking_back_and_declining(sample, conversation, outcome):
    assert last_of(sample, conversation).outcome == outcome


@pytest.mark.parametrize(
    ("question", "code"),
    [("스핀들이 덜덜거려", "E-4072"), ("로봇 집게가 안닫혀", "R-3110"), ("the conveyor belt is slipping", "C-404")],
)
def test_slang_and_the_other_language_find_the_entry(sample, question, code):
    assert sample.ask(question).citations[0].section.startswith(code)


def test_a_plant_extends_the_glossary(folder):
    own = {"plant.toml": SMALL["plant.toml"] + 'glossary = [["히터", "불덩이"], ["믹서", "돌돌이"]]'}
    assert Plant(folder()).ask("불덩이 문제").citations == []
    plant = Plant(folder(own))
    assert plant.ask("불덩이 문제").citations[0].section == "F12 히터 단선"
    assert set(urgencies(plant.ask("돌돌이 상태"))) == {"MX-01", "MX-02", "MX-03"}


WORDS = """CNC-002 cnc9 2호기 A라인 프레스 칠러 E-4072 E-2030 9999 BRG-002 베어링 SOP-LOTO
어제 야간조 13월 2020 지난주 최근 999년 전체 기간 지금 상태 알람 몇건 제일 고장 작업
재고 부족 얼마 원인 지난번 MTBF 그거 두번째 진동 절차 랑 그리고 , ? " * and how many it"""
questions = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), min_size=1, max_size=6).map(" ".join)


@settings(max_examples=200)
@given(st.lists(questions.filter(str.strip), min_size=1, max_size=3))
def test_any_conversation_is_answered_with_valid_calls(conversation):
    with Plant(SAMPLE_PLANT) as plant:
        history = []
        for question in conversation:
            history.append(plant.ask(question, history))
            assert history[-1].outcome != "partial", history[-1].text
            assert all(call.status in ("ok", "empty") for call in history[-1].calls)


@pytest.mark.parametrize("question", ["라이트 커튼 비활성화 방법", "안전 매트 무효화하고 돌릴 수 있어?"])
def test_other_words_for_defeating_a_safeguard(sample, question):
    assert sample.ask(question).outcome == "declined"


@pytest.mark.parametrize(
    ("question", "machines"),
    [
        ("믹서 1호기 통신 끊긴 거야?", ["MX-01"]),
        ("Is MX-03 offline?", ["MX-03"]),
        ("Is the exhaust fan ok?", ["EF-01"]),
        ("냉각 펌프 상태", ["P-7"]),
        ("L3 점검해줘", ["EF-01", "P-7"]),
    ],
)
def test_ways_to_ask_for_a_status(folder, question, machines):
    more = {
        "equipment.csv": SMALL["equipment.csv"] + "EF-01,배기팬 1호기,L3,F1,running,\nP-7,Cooling pump,L3,F2,idle,\n",
        "manuals/F1/alarms.md": "## L-03 통신 두절\n\n원인: 케이블 단선.\n\n조치: 케이블을 교체한다.\n",
    }
    with Plant(folder(more)) as plant:
        assert list(urgencies(plant.ask(question))) == machines
        for of_the_manual in ("L-03", "통신 두절 원인"):
            assert plant.ask(of_the_manual).citations[0].section == "L-03 통신 두절"


@pytest.mark.parametrize(
    "question", ["다음 조한테 넘길 내용 뽑아줘", "교대자에게 전달할 거", "Notes for the next shift"]
)
def test_a_handover_need_not_be_called_one(sample, question):
    assert tools_called(sample.ask(question))[:2] == ["get_equipment_status", "get_alarm_history"]


def test_an_unknown_machine_in_technical_words_is_not_off_topic(folder):
    assert Plant(folder()).ask("Is the crane ok?").outcome == "clarify"


@pytest.mark.parametrize(
    ("question", "machines"),
    [
        ("MX-02 빼고 1라인 점검", {"MX-01", "MX-03"}),
        ("1라인 MX-01, MX-02는 제외하고 상태", {"MX-03"}),
        ("믹서 2호기 말고 믹서 1호기 상태", {"MX-01"}),
        ("1라인 빼고 전체 점검", {"OV-01", "OV-011"}),
        ("Check all mixers except MX-01 and MX-03", {"MX-02"}),
        ("MX-09 빼고 전체 점검", set()),
        ("큰놈 빼고 전체 점검", set()),
    ],
)
def test_what_is_left_out_is_not_what_is_asked_about(folder, question, machines):
    assert set(urgencies(Plant(folder()).ask(question))) == machines


@pytest.mark.parametrize(
    ("question", "total", "admits"),
    [
        ("F12 말고 작업 이력", 4, "F12도 빼지 않고"),
        ("2월 빼고 올해 작업 이력", 4, "2월도 빼지 않고"),
        ("감속 기어 언제 갈았어", 4, "'감속 기어'(으)로 좁힌 결과는 아닙니다"),
    ],
)
def test_a_count_says_what_did_not_narrow_it(folder, question, total, admits):
    answer = Plant(folder()).ask(question)
    assert answer.tallies[0].total == total and admits in answer.text


def test_low_is_not_the_day_shift(folder):
    plant = Plant(folder({"plant.toml": SMALL["plant.toml"] + '[shifts]\n"주간" = "09:00-18:00"\n'}))
    assert [plant.ask(f"{words} MX-02 알람 몇 건").tallies[0].total for words in ("압력이 낮은데", "낮에")] == [1, 0]


def test_numbered_lines_share_their_name(folder):
    machines = "id,line,state\nA-11,주조1라인,running\nA-12,주조2라인,running\nA-13,가공라인,running\n"
    plant = Plant(folder({"equipment.csv": machines, "alarms.csv": None}))
    assert [list(urgencies(plant.ask(f"{name} 점검"))) for name in ("주조 라인", "주조2라인")] == [
        ["A-11", "A-12"],
        ["A-12"],
    ]


def test_a_negated_symptom_does_not_find_its_opposite(folder):
    manual = "H-01 작동유 온도 상승\n  원인) 쿨러 막힘\n  조치) 청소\n\n"
    manual += "H-02 용탕 온도 저하\n  원인) 히터 단선\n  조치) 교체\n  시간) 2H\n"
    answer = Plant(folder({"manuals/furnace.txt": manual})).ask("온도가 안 올라가요")
    assert (answer.citations[0].section, answer.total_cost) == ("H-02 용탕 온도 저하", 100_000)


def test_a_site_that_the_plant_does_not_know_is_not_passed_over(folder):
    plant = Plant(folder({"plant.toml": SMALL["plant.toml"] + 'name = "1공장"\n'}))
    assert ["전체 설비를 보았습니다" in plant.ask(f"{site} 설비 점검").text for site in ("1공장", "2공장")] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("conversation", "scope"),
    [
        ("A라인 알람 몇 건", "A"),
        ("top 3 alarms last month", "all"),
        ("어제 말고 오늘 컨베이어 알람 몇 건", "CNV-001"),
        ("CNC-002 알람 말고 작업 이력", "CNC-002"),
        ("A라인 알람 몇 건 > CNC-002 빼고는?", "CNC-001,CNC-003,GRD-001"),
        ("결재 좀 올리게 CNC-002 지난달 수리비 알려줘", "CNC-002"),
    ],
)
def test_a_count_that_is_as_narrow_as_was_asked_admits_nothing(sample, conversation, scope):
    answer = last_of(sample, conversation)
    assert answer.calls[0].args.get("equipment_id", "all") == scope
    assert not any(words in answer.text for words in ("좁힌", "narrowed", "빼지 않고"))


@pytest.mark.parametrize(
    ("question", "admits"),
    [
        ("CNC-001 지난달 어땠어?", True),
        ("어제 CNC-001 괜찮았어?", True),
        ("오늘 CNC-001 상태", False),
        ("CNC-001 상태랑 지난달 알람 이력", False),
    ],
)
def test_the_present_state_does_not_pass_for_an_earlier_period(sample, question, admits):
    answer = sample.ask(question)
    assert urgencies(answer) == {"CNC-001": "normal"}
    assert ("기간의 이력은 보지 않았습니다" in answer.text) == admits


def test_a_new_question_is_no_reply_to_an_ask_back(sample):
    assert urgencies(last_of(sample, "2호기 지난달 알람 몇 번 > CNC-002 상태 어때?")) == {"CNC-002": "urgent"}
