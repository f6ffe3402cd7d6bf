"""Unchanged files from other projects."""

import shutil

import pytest

from seolbi import Plant

CHILLERS = """
[tables.alarms]
file = "alert_events.csv"
columns = { equipment = "equipment_id", code = "rule_id", raised_at = "start_time", cleared_at = "end_time" }

[tables.work_orders]
file = "all_wo_with_code_component_events.csv"
columns = { id = "wo_id", equipment = "equipment_id", date = "actual_finish", description = "wo_description", type = "preventive" }
values = { type = { TRUE = "preventive", FALSE = "corrective" } }
"""  # noqa: E501


@pytest.fixture
def chillers(outside, tmp_path):
    for path in (outside / "chillers").iterdir():
        shutil.copyfile(path, tmp_path / path.name)
    (tmp_path / "manuals").mkdir()
    shutil.copyfile(outside / "manuals/motoros2/troubleshooting.md", tmp_path / "manuals/troubleshooting.md")
    (tmp_path / "plant.toml").write_text(CHILLERS, encoding="utf-8")
    with Plant(tmp_path) as plant:
        yield plant


def test_chillers_and_a_robot_manual(chillers):
    [orders] = chillers.ask("How many work orders did CWC04013 have in 2017?").tallies
    assert (orders.total, orders.by_type["preventive"]) == (33, 31)
    assert chillers.ask("2020년 6월 CWC04009 알람 몇 건?").tallies[0].total == 30
    ranking = chillers.ask("Which machine had the most alerts from 2019 to 2023?")
    assert next(iter(ranking.tallies[0].by_equipment)) == "CWC04006"
    assert "CWC04006" in ranking.text.splitlines()[0]
    explained = chillers.ask("What does alarm 8003[1] mean?")
    assert "RS000 = 2" in explained.citations[0].quote and "RS000 = 2" in explained.text
