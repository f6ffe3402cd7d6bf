"""Shifts, downtime and the rest of what a shift lead needs. It is Wednesday 18 March, 10:00."""

import os
import time

import lxml.html
import pytest

from seolbi import Plant
from seolbi.report.html import as_html

from plants import ALARMS, SMALL

FILES = {
    "plant.toml": SMALL["plant.toml"] + '[shifts]\n"주간" = "08:00-20:00"\n"야간" = "20:00-08:00"\n',
    "equipment.csv": "id,line,model,state,시간당손실\n"
    "MX-01,1,M100,running,100000\nMX-02,1,M100,fault,\nOV-01,2,T7,fault,50000\n",
    "alarms.csv": ALARMS
    + """MX-01,F1,,fault,2026-03-16 23:00,2026-03-17 01:00
MX-01,F1,,fault,2026-03-17 19:00,2026-03-17 21:00
MX-01,F2,,fault,2026-03-17 20:00,2026-03-17 22:00
MX-01,W1,,warning,2026-03-17 12:00,2026-03-17 18:00
MX-02,F12,,fault,2026-03-18 07:59,
OV-01,F12,,fault,2026-03-18 08:00,
""",
    "manuals/lockout.md": "# SOP-7 잠금 절차 (LOTO)\n\n1. 전원을 끈다.\n2. 자물쇠를 건다.\n",
}


@pytest.fixture
def plant(folder):
    with Plant(folder(FILES)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("when", "since", "until", "total"),
    [
        ("어제 야간조", "03-17T20", "03-18T08", 2),
        ("yesterday's night shift", "03-17T20", "03-18T08", 2),
        ("야간조", "03-17T20", "03-18T08", 2),
        ("어제 주간", "03-17T08", "03-17T20", 2),
        ("이번 조", "03-18T08", "03-18T20", 1),
        ("이번 주 야간조", "03-16T20", "03-23T08", 3),
    ],
)
def test_shifts(plant, when, since, until, total):
    [tally] = plant.ask(f"{when} 알람 몇 건").tallies
    assert (tally.since[5:13], tally.until[5:13], tally.total) == (since, until, total)


def test_overlapping_faults_are_one_stop_and_the_period_clips_them(plant):
    answer = plant.ask("MX-01 downtime yesterday")
    [tally] = answer.tallies
    assert (tally.downtime_hours, tally.stops, tally.mttr_hours, tally.mtbf_hours) == (4, 2, 2, 10)
    assert (tally.lost_production, answer.total_cost) == (400_000, None)
    assert "MTTR = downtime ÷ stops" in answer.text


def test_an_active_fault_counts_until_now_and_unpriced_machines_are_named(plant):
    answer = plant.ask("오늘 비가동 시간")
    assert answer.tallies[0].downtime_by_equipment == {"MX-02": 2.02, "OV-01": 2}
    assert answer.tallies[0].lost_production == 100_000 and "뺐습니다: MX-02" in answer.text


def test_an_acronym_does_not_make_a_question_english(plant):
    assert plant.ask("1라인 MTBF").text.startswith("1라인 정지 시간은")


def test_no_stop_gives_no_mean(plant):
    [tally] = plant.ask("MX-02 지난주 MTBF").tallies
    assert (tally.downtime_hours, tally.mtbf_hours, tally.mttr_hours) == (0, None, None)


def test_a_diagnosis_has_lockout_first_the_last_fix_and_lost_production_apart(plant):
    answer = plant.ask("Why is OV-01 down?")
    assert answer.text.index("SOP-7") < answer.text.index("**Steps**")
    assert [citation.section[:5] for citation in answer.citations] == ["F12 히", "SOP-7"]
    assert "2026-02-25 W3 OV-01 히터 교체" in answer.text
    assert "2 h × 50,000 KRW = 100,000 KRW" in answer.text and answer.total_cost == 175_000


def test_rankings_by_line_and_severity(plant):
    answer = plant.ask("라인별 알람")
    assert (answer.tallies[0].by_line, answer.tallies[0].by_severity) == ({"1": 5, "2": 1}, {"fault": 5, "warning": 1})
    assert "가장 많은 라인은 1, 5건" in answer.text


def test_a_pareto_has_its_chart_in_html(plant):
    answer = plant.ask("알람 파레토")
    chart = lxml.html.fromstring(as_html([answer])).find(".//svg")
    assert len(chart.findall("rect")) == 4 and "| F1 | - | 2 | 33% |" in answer.text
    assert [text.text for text in chart.find_class("share")] == ["33%", "67%", "83%", "100%"]


@pytest.mark.parametrize(
    ("toml", "warns"), [("", True), ("stale_after_hours = 72", False), (SMALL["plant.toml"], False)]
)
def test_old_files_are_warned_of_unless_they_are_a_snapshot(folder, toml, warns):
    root = folder({"plant.toml": toml})
    os.utime(root / "alarms.csv", (0, time.time() - 30 * 3600))
    assert ("alarms.csv was last saved" in Plant(root).ask("MX-01 status").text) == warns
