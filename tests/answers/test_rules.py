"""Urgency, cost and shortages, from files to answer."""

import pytest

from seolbi import Plant

from plants import ALARMS, SMALL, tools_called, urgencies


@pytest.fixture
def ask(folder):
    def answer(question, changes=None):
        with Plant(folder(changes)) as plant:
            return plant.ask(question)

    return answer


def cleared(code, severity, *days):
    return "".join(f"M-1,{code},,{severity},2026-03-{day} 10:00,2026-03-{day} 10:00\n" for day in days)


@pytest.mark.parametrize(
    ("state", "alarms", "urgency"),
    [
        ("running", "M-1,X,,fault,2026-03-18,\n", "urgent"),
        ("offline", "M-1,X,,fault,2026-03-18,\n", "urgent"),
        ("running", "M-1,X,,,2026-03-18,\n", "urgent"),
        ("고장", "", "urgent"),
        ("offline", "M-1,X,,warning,2026-03-18,\n", "unknown"),
        ("", "", "unknown"),
        ("???", "", "unknown"),
        ("running", "M-1,X,,warning,2026-03-18,\n", "caution"),
        ("stopped", "", "caution"),
        ("running", cleared("X", "warning", 11, 15, 18), "caution"),
        ("running", cleared("X", "warning", 10, 15, 17), "normal"),
        ("running", cleared("X", "fault", 15, 16) + cleared("Y", "fault", 17), "normal"),
        ("running", cleared("X", "info", 15, 16, 17), "normal"),
        ("idle", "M-1,X,,info,2026-03-18,\n", "normal"),
        ("maintenance", "", "normal"),
    ],
)
def test_urgency(ask, state, alarms, urgency):
    answer = ask("M-1 상태", {"equipment.csv": f"id,state\nM-1,{state}\n", "alarms.csv": ALARMS + alarms})
    assert urgencies(answer) == {"M-1": urgency}


def test_the_recurrence_threshold_is_a_setting(ask):
    changes = {
        "plant.toml": SMALL["plant.toml"] + "recurring_count = 2\nrecurring_days = 14\n",
        "equipment.csv": "id,state\nM-1,running\n",
        "alarms.csv": ALARMS + cleared("X", "fault", 10, 17),
    }
    assert urgencies(ask("M-1 상태", changes)) == {"M-1": "caution"}


def test_without_state_urgency_comes_from_alarms_and_says_so(ask):
    answer = ask("Inspect all equipment", {"equipment.csv": None})
    assert urgencies(answer) == {"MX-02": "urgent", "OV-01": "normal", "OV-011": "normal", "MX-01": "normal"}
    assert "active alarms alone" in answer.text


def test_history_only_alarms_are_said_not_to_be_checked(ask):
    history = {"alarms.csv": "equipment,code,raised_at\nMX-02,F12,2026-03-18\n"}
    assert "Active alarms were not checked" in ask("MX-02 status", history).text
    assert urgencies(ask("MX-02 status", history | {"equipment.csv": "id\nMX-02\n"})) == {"MX-02": "unknown"}


def test_three_machines_with_one_alarm_share_one_search_and_one_stock(ask):
    rows = "".join(f"MX-0{n},F12,,fault,2026-03-18 08:00,\n" for n in (1, 2, 3))
    answer = ask("1라인 점검", {"alarms.csv": ALARMS + rows})
    assert (answer.outcome, tools_called(answer)) == (
        "answered",
        ["get_equipment_status", "search_manual", "check_inventory"],
    )
    assert [machine.cost for machine in answer.equipment] == [275_000] * 3
    gear, substitute = answer.parts
    assert (gear.needed, gear.stock, gear.short, gear.lead_days, substitute.stock) == (6, 3, 3, 7, 1)


def test_hours_come_from_that_models_past_work_and_an_unknown_price_is_listed(ask):
    answer = ask("OV-01 status", {"alarms.csv": ALARMS + "OV-01,F12,,fault,2026-03-18,\n"})
    assert [citation.section for citation in answer.citations] == ["F12 히터 단선"]
    assert (answer.total_cost, answer.cost_missing) == (100_000, ["OV-01 F12: the price of SL-20"])


def test_an_uncovered_alarm_is_answered_with_no_cost(ask):
    answer = ask("MX-01 상태", {"alarms.csv": ALARMS + "MX-01,F99,,fault,2026-03-18,\n"})
    assert (answer.outcome, answer.total_cost, answer.equipment[0].cost) == ("answered", None, None)
    assert answer.cost_missing and not answer.citations


def test_another_models_manual_is_never_used(ask):
    answer = ask("OV-01 상태", {"alarms.csv": ALARMS + "OV-01,F12,,fault,2026-03-18,\n", "manuals/T7/alarms.md": None})
    assert (answer.citations, answer.parts) == ([], [])


def test_a_code_means_what_each_model_says(ask):
    both = ask("F12가 뭐야?")
    assert ({c.section for c in both.citations}, both.total_cost) == (
        {"F12 교반축 과부하", "F12 히터 단선"},
        None,
    )
    assert [citation.section for citation in ask("MX-01의 F12 원인").citations] == ["F12 교반축 과부하"]


def test_below_minimum_is_strictly_below(ask):
    assert [part.code for part in ask("안전재고 미달 부품").parts] == ["GR-11"]


def test_an_alias_is_narrowed_by_kind(ask):
    assert ask("큰놈 상태").suggestions == ["MX-02", "OV-01"]
    assert urgencies(ask("오븐 큰놈 상태")) == {"OV-01": "normal"}


def test_bare_numbers_as_ids_and_codes(ask):
    plant = {
        "equipment.csv": "id,state\n101,running\n102,fault\n",
        "alarms.csv": ALARMS,
        "work_orders.csv": None,
    }
    assert urgencies(ask("102번 설비 상태", plant)) == {"102": "urgent"}
    assert [ask(question, plant).outcome for question in ("103 상태", "알람 999 뭐야")] == ["not_found"] * 2


def test_work_orders_sum_what_is_known(ask):
    [tally] = ask("2라인 작업 이력").tallies
    assert (tally.total, tally.cost, tally.by_type, tally.since) == (3, 170_000, {"corrective": 3}, None)


def test_a_machine_whose_alarm_row_was_skipped_is_not_normal(ask):
    answer = ask("전체 점검", {"alarms.csv": SMALL["alarms.csv"] + "MX-01,F12,축,과부하,fault,2026-03-18 08:00,x,y\n"})
    assert urgencies(answer)["MX-01"] != "normal" and urgencies(answer)["MX-02"] == "urgent"
    assert "alarms.csv" in answer.text and "건너뛰었습니다" in answer.text


def test_an_alarm_table_without_its_key_column_leaves_no_machine_normal(ask):
    answer = ask("전체 점검", {"alarms.csv": "wat,code,cleared_at\nMX-02,F12,\n"})
    assert (answer.outcome, set(urgencies(answer).values())) == ("partial", {"unknown"})
    assert "alarms.csv" in answer.text and "equipment" in answer.text


def test_a_tool_with_nothing_behind_it_says_so(ask):
    answer = ask("부품 재고 알려줘", {"parts.csv": None})
    assert answer.outcome == "not_found" and "parts.csv" in answer.text
    assert "check_inventory" not in answer.run.tools


def test_users_text_stays_text(ask):
    name = "a|b <img src=x> ![x](y) \x1b[2J"
    answer = ask("M-1 상태", {"equipment.csv": f"id,name,state\nM-1,{name},running\n"})
    assert r"| a\|b \<img src=x> ![x]\(y) [2J |" in answer.text


def test_a_report_on_some_machines_names_the_active_alarms_of_unlisted_ones(folder):
    mistyped = "MX-10,F12,교반축 과부하,fault,2026-03-18 09:00,\nMX-77,F12,,fault,2026-03-01 09:00,2026-03-01 10:00\n"
    with Plant(folder({"alarms.csv": ALARMS + mistyped})) as plant:
        for question in ("MX-01 상태", "1라인 점검"):
            assert "MX-10 F12" in (text := plant.ask(question).text) and "MX-77" not in text
        assert urgencies(plant.ask("전체 점검"))["MX-10"] == "urgent"


def test_a_count_of_one_type_names_the_plants_own_types(folder):
    answer = Plant(folder({"work_orders.csv": "equipment,date,type\nMX-01,2026-03-01,ZM01\n"})).ask("사후정비 몇 건")
    assert answer.tallies[0].total == 0 and "ZM01" in answer.text
