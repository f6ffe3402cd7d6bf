import json
import re
import sys

import pytest
from rich.cells import cell_len

from commands import seolbi
from plants import SMALL


def test_ask_falls_back_to_the_sample_and_says_so(tmp_path):
    done = seolbi("ask", "A라인 설비 전체 점검해줘", cwd=tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.returncode == 0 and "샘플 공장" in done.stdout and not list(tmp_path.iterdir())
    assert "→ get_equipment_status" in done.stderr and "→" not in done.stdout
    rows = [line for line in done.stdout.splitlines() if line.startswith(("긴급 ", "주의 ", "정상 "))]
    assert len(rows) == 4 and len({cell_len(row) for row in rows}) == 1


def test_init_makes_a_plant_that_checks_and_answers(tmp_path):
    plant = tmp_path / "새 공장"
    assert seolbi("init", plant).returncode == 0
    assert seolbi("check", "--plant", plant).returncode == 0
    done = seolbi("ask", "전체 점검", "--format", "json", cwd=plant, SEOLBI_DATA_DIR=None)
    assert json.loads(done.stdout)["total_cost"] == 140_000 and (plant / ".seolbi").is_dir()

    (plant / "parts.csv").write_text("mine")
    assert seolbi("init", plant).returncode == 2 and (plant / "parts.csv").read_text() == "mine"


def test_piped_chat_answers_line_by_line_and_forgets(folder):
    lines = "MX-02 상태\n지금은?\n\n/new\n지금은?\n"
    done = seolbi("chat", "--format", "json", input=lines, SEOLBI_PLANT=str(folder()))
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [[machine["id"] for machine in answer["equipment"]] == ["MX-02"] for answer in answers] == [
        True,
        True,
        False,
    ]


def test_output_goes_to_a_file(folder, tmp_path):
    done = seolbi("ask", "MX-02 상태", "--plant", folder(), "--format", "md", "--output", tmp_path / "r.md")
    assert done.stdout == "" and "| 긴급 | MX-02 |" in (tmp_path / "r.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "toml", "named"),
    [
        (["상태", "--plant", "nowhere"], "", 'seolbi init "nowhere"'),
        ([" "], "", "empty"),
        (["가" * 34_000], "", "2,000"),
        (["상태", "--off", "cash"], "", "cache"),
        (["상태", "--model", "gpt"], "", "openai:NAME"),
        (["상태", "--model", "openai:x"], "", "OPENAI_API_KEY"),
        (["상태"], "name = 1공장", "line 1"),
        (["상태"], "labour_rate = 1", "labor_rate"),
        (["상태"], 'timezone = "Seoul"', "timezone"),
        (["상태"], "[tables.alarm]", "alarms"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(folder, arguments, toml, named):
    done = seolbi("ask", *arguments, cwd=folder({"plant.toml": toml}))
    assert (done.returncode, done.stdout) == (2, "") and named in done.stderr


def test_an_unreadable_table_is_partial_and_fails_the_check(folder):
    plant = folder({"parts.csv": "foo,bar\n1,2\n"})
    assert seolbi("ask", "MX-02 상태", "--plant", plant).returncode == 3
    done = seolbi("check", "--plant", plant)
    assert done.returncode == 1 and "parts.csv" in done.stdout


def test_check_names_a_skipped_row(folder):
    plant = folder({"alarms.csv": SMALL["alarms.csv"] + ",F12,,fault,2026-03-18,\n"})
    done = seolbi("check", "--plant", plant, SEOLBI_LANGUAGE="en")
    assert done.returncode == 1 and "1 skipped" in done.stdout and "row 3" in done.stdout


def test_an_exit_in_a_callback_reaches_the_caller_and_spares_the_loop(sample):
    with pytest.raises(SystemExit):  # as rich does on a closed pipe
        sample.ask("CNC-002 상태", on_event=lambda event: sys.exit(1))
    assert sample.ask("CNC-002 상태").outcome == "answered"


def test_reports_saved_into_a_folder_are_not_its_tables(folder, tmp_path):
    plant, elsewhere = folder(), tmp_path / "elsewhere"
    elsewhere.mkdir()
    for place in (plant, elsewhere):
        assert seolbi("ask", "전체 점검", "--output", "report.xlsx", cwd=place).returncode == 0
    assert seolbi("orders", "export", "orders.xlsx", cwd=plant).returncode == 0
    assert seolbi("check", cwd=plant).returncode == 0
    assert "샘플 공장" in seolbi("ask", "전체 점검", cwd=elsewhere).stdout


def test_check_proposes_each_table_once_and_says_what_is_left_out(folder):
    unknown = {
        "대장.csv": "관리번호,명칭,현황\nMX-01,믹서,가동중\nMX-02,믹서,비가동\n",
        "Z01.csv": "AUFNR,EQUNR\n1,MX-01\n",
    }
    shown = seolbi("check", cwd=folder(unknown | {"equipment.csv": None, "work_orders.csv": None})).stdout
    assert [shown.count(f"\n[tables.{table}]") for table in ("equipment", "work_orders")] == [1, 1]
    assert 'state = "현황"' in shown and "표 2개는" in shown and "활성 알람만으로" in shown


def test_one_block_reads_a_series_of_exports(folder):
    log = "설비,작업일,작업내용\nMX-01,2026-{}-01,급유\n"
    plant = folder({"work_orders.csv": None} | {f"일지_2026-{month}.csv": log.format(month) for month in ("01", "02")})
    [block] = re.findall(r"(?s)\n(\[tables.work_orders\].*?)\n\n", seolbi("check", cwd=plant).stdout)
    folder({"work_orders.csv": None, "plant.toml": SMALL["plant.toml"] + block, "일지_2026-03.csv": log.format("03")})
    assert json.loads(seolbi("ask", "작업 이력", "--format", "json", cwd=plant).stdout)["tallies"][0]["total"] == 3
