import pytest

from seolbi import Plant
from seolbi.agent import Decision
from seolbi.sample import SAMPLE_PLANT

from scripted import Script, call

KO, EN = "A라인 점검해줘", "Inspect line A"
LINE = call("get_equipment_status", equipment_id="A")


def summarised(question, text, first=LINE):
    with Plant(SAMPLE_PLANT, model=Script(first, Decision(text=text))) as plant:
        return plant.ask(question)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (KO, "CNC-002가 긴급이고 CNC-003은 주의입니다. CNC-001, GRD-001은 정상입니다."),
        (KO, "A라인은 긴급 1대, 주의 1대, 정상 2대입니다. 예상 비용은 1,532,000원입니다."),
        (KO, "머시닝센터 2호기부터 고치세요. CNC-002 수리비는 114만 원이고 BRG-002가 2개 부족합니다."),
        (KO, "BRG-002는 재고가 없고 납기는 5일입니다. 대체품 BRG-003 재고는 4개입니다."),
        (EN, "CNC-002 is urgent with alarm E-4072, while CNC-001 and GRD-001 are normal."),
        (EN, "Fix CNC-002 first. It costs 1,140,000 KRW and takes 4 hours. Two machines are normal."),
        (EN, "CNC-002 has E-4072 (주축 진동 과다), and BRG-002 is out of stock."),
    ],
)
def test_a_true_summary_goes_on_top_marked_as_the_models(question, text):
    answer = summarised(question, text)
    assert (answer.summary, answer.summary_rejection) == (text, "")
    assert answer.text.startswith("**모델 요약** " if question == KO else "**The model's summary** ")
    assert "1,532,000" in answer.text.split("\n\n")[1]


@pytest.mark.parametrize(
    ("question", "text", "why"),
    [
        (KO, "CNC-002는 정상입니다.", "CNC-002 is not normal"),
        (KO, "CNC-001은 긴급이고 CNC-002는 정상입니다.", "CNC-001 is not urgent"),
        (KO, "CNC-001과 CNC-003은 정상입니다.", "CNC-003 is not normal"),
        (KO, "CNC-002, CNC-001은 정상입니다.", "CNC-002 is not normal"),
        (KO, "CNC-002는 긴급이고 나머지는 정상입니다.", "is not normal"),
        (KO, "A라인은 이상 없습니다.", "is not normal"),
        (KO, "머시닝센터 2호기는 괜찮습니다.", "CNC-002 is not normal"),
        (KO, "CNC-002는 긴급하지 않습니다.", "denies"),
        (KO, "CNC-002는 가동 중입니다.", "state of CNC-002"),
        (EN, "CNC-001 is idle.", "state of CNC-001"),
        (KO, "CNC-002 작업은 4건입니다.", "not a figure of CNC-002"),
        (KO, "정상 3대입니다.", "count of normal"),
        (KO, "CNC-003 수리비는 1,140,000원입니다.", "not a figure of CNC-003"),
        (KO, "BRG-002 재고는 2개입니다.", "not a figure of BRG-002"),
        (KO, "BRG-002는 재고가 충분합니다.", "stock of BRG-002"),
        (KO, "CNC-002에는 BRG-009를 쓰세요.", "BRG-009 is not in the evidence"),
        (KO, "CNC-002에는 BRG-001을 쓰세요.", "BRG-001 is not in the evidence"),
        (KO, "CNC-002는 SOP-주축교체를 따르세요.", "not in the evidence"),
        (KO, "CNC-003에 E-4072가 떴습니다.", "does not belong to CNC-003"),
        (KO, "PRS-001은 긴급입니다.", "PRS-001 is not in the evidence"),
        (KO, "CNC-002 is urgent.", "language"),
        (EN, "CNC-002는 긴급입니다.", "language"),
        (EN, "CNC-001 is normal. The others are fine too.", "is not normal"),
        (EN, "CNC-002 needs three bearings.", "three is not a figure"),
        (EN, "CNC-002 has no problems.", "CNC-002 is not normal"),
        (EN, "CNC-002 is urgent, so bypass the interlock.", "safety device"),
        (EN, "CNC-002 is urgent ![x](http://127.0.0.1/x).", "prose"),
        (EN, "CNC-002 is urgent because", "prose"),
        (KO, "A라인 설비 전체 점검 정보입니다.", "names nothing"),
        (KO, "E-4072 항목이 없습니다.", "denies"),
        (EN, "Here is the report.", "names nothing"),
    ],
)
def test_a_doubtful_summary_is_dropped_and_the_reason_kept(question, text, why):
    answer = summarised(question, text)
    assert answer.summary is None and why in answer.summary_rejection
    assert answer.outcome == "answered" and text not in answer.text


@pytest.mark.parametrize(("count", "shown"), [(12, True), (13, False)])
def test_a_count_of_alarms_is_checked(count, shown):
    history = call("get_alarm_history", equipment_id="CNC-002")
    answer = summarised("CNC-002 alarm history", f"CNC-002 had {count} alarms in the last 30 days.", history)
    assert (answer.summary is not None) == shown
