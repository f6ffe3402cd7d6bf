"""Tables as plants keep them: workbooks, monthly exports, files caught half saved."""

import csv
import re
import subprocess
import sys
import time
import unicodedata
from contextlib import suppress
from datetime import datetime
from io import StringIO

import pytest

from seolbi import Plant
from seolbi.app.answerer import Answerer

import documents
from commands import seolbi
from plants import ALARMS, SMALL, urgencies

TABLES = {"equipment.csv": "설비", "alarms.csv": "알람", "parts.csv": "재고", "work_orders.csv": "작업이력"}
WITHOUT_TABLES = dict.fromkeys(TABLES)
QUESTIONS = ("전체 점검", "알람 이력", "작업 이력", "재고 현황")


def typed(cell):
    for read in (float, datetime.fromisoformat):
        with suppress(ValueError):
            return read(cell)
    return cell


def sheet(name):
    return [["2026년 현황"], [], *([typed(cell) for cell in row] for row in csv.reader(StringIO(SMALL[name])))]


def facts(root):
    with Plant(root) as plant:
        return [(a.outcome, a.equipment, a.parts, a.tallies) for a in map(plant.ask, QUESTIONS)]


def as_web_page(rows):
    return documents.html([[[str(cell) for cell in row] for row in rows if row]])


@pytest.mark.parametrize(
    "files",
    [
        lambda: {"1공장.xlsx": documents.xlsx({"표지": [["1공장"]]} | {k: sheet(n) for n, k in TABLES.items()})},
        lambda: {
            unicodedata.normalize("NFD", f"{k}.xlsx"): documents.xlsx({"Sheet1": sheet(n)}) for n, k in TABLES.items()
        },
        lambda: {f"{k}.XLS": documents.xls({"Sheet1": sheet(n)}) for n, k in TABLES.items()},
        lambda: {f"{k}.xls": as_web_page(list(csv.reader(StringIO(SMALL[n])))) for n, k in TABLES.items()},
        lambda: {f"{k}.xls": SMALL[n].replace(",", "\t").encode("cp949") for n, k in TABLES.items()},
    ],
    ids=["one workbook", "xlsx", "xls", "html as xls", "text as xls"],
)
def test_excel_gives_what_csv_gives(folder, files):
    root = folder()
    expected = facts(root)
    for name in TABLES:
        (root / name).unlink()
    for name, content in (files() | {"~$알람.xlsx": b"lock"}).items():
        (root / name).write_bytes(content)
    assert facts(root) == expected


def test_excel_cells(folder):
    def merge(book):
        book.worksheets()[0].merge_range(1, 0, 2, 0, "MX-01")

    root, when = folder({"alarms.csv": None}), datetime(2026, 3, 18, 8)
    rows = [["설비코드", "알람코드", "발생일시", "해제일시"], ["", 4072.0, when], ["", "00450", when]]
    rows += [["MX-02", "1E87", when], ["MX-03", datetime(2026, 3, 12), when]]
    (root / "alarms.xlsx").write_bytes(documents.xlsx({"a": rows}, merge))
    answer = Plant(root).ask("Inspect line 1")
    assert {m.id: sorted(m.alarms) for m in answer.equipment} == {
        "MX-01": ["00450", "4072"],
        "MX-02": ["1E87"],
        "MX-03": [],
    }
    assert urgencies(answer)["MX-03"] == "urgent" and re.search(r"row 5: .*Excel turned into a date", answer.text)


TWICE = "MX-01,F1,,fault,2026-02-27 10:00,2026-02-27 11:00\n" * 2
FEBRUARY = ALARMS + TWICE + "MX-03,F2,,fault,2026-02-28 23:00,\n"
MARCH = ALARMS + TWICE + "MX-03,F2,,fault,2026-02-28 23:00,2026-03-01 01:00\nMX-02,F12,,fault,2026-03-18 08:00,\n"


@pytest.mark.parametrize(
    ("names", "toml"),
    [
        (["alarms_2026-02.csv", "alarms_2026-03.csv"], ""),
        (["알람/3월.csv", "알람/2월.csv"], ""),
        (["erp/a.csv", "erp/b.csv"], '[tables.alarms]\nfile = "erp/*.CSV"'),
    ],
)
def test_a_row_that_two_exports_share_counts_once(folder, names, toml):
    root = folder({"alarms.csv": None, names[0]: FEBRUARY, names[1]: MARCH, "plant.toml": SMALL["plant.toml"] + toml})
    with Plant(root) as plant:
        assert plant.ask("알람 이력").tallies[0].by_code == {"F1": 2, "F12": 1, "F2": 1}
        assert urgencies(plant.ask("MX-03 상태")) == {"MX-03": "normal"}
        (root / names[1]).unlink()
        assert plant.ask("알람 이력").tallies[0].by_code == {"F1": 2, "F2": 1}
        assert urgencies(plant.ask("MX-03 상태")) == {"MX-03": "urgent"}


def test_the_later_export_of_a_work_order_stands(folder):
    exports = {
        f"작업이력 {month}월.csv": f"id,equipment,cost\nW1,MX-01,{month}\nW{month},MX-01,100\n" for month in (9, 10)
    }
    [tally] = Plant(folder({"work_orders.csv": None} | exports)).ask("작업 이력").tallies
    assert (tally.total, tally.cost) == (3, 210)


@pytest.mark.parametrize("name", ["alarms.csv", "alarms.xlsx"])
def test_a_half_saved_file_shows_its_last_good_data_and_no_machine_as_normal(folder, name):
    root = folder({"alarms.csv": None})
    whole = SMALL["alarms.csv"].encode() if name.endswith("csv") else documents.xlsx({"a": sheet("alarms.csv")})
    answers = []
    for content in (whole, whole[: len(whole) // 2 if name.endswith("xlsx") else 0], whole):
        (root / name).write_bytes(content)
        answers.append(Plant(root).ask("Inspect line 1"))
    assert urgencies(answers[1]) == {"MX-02": "urgent", "MX-01": "unknown", "MX-03": "unknown"}
    assert answers[1].outcome == "partial" and "last known content" in answers[1].text
    assert answers[2].equipment == answers[0].equipment and answers[2].outcome == "answered"


def test_only_the_changed_file_is_read_again(folder):
    root, read = folder(), []
    Plant(root).ask("전체 점검")
    (root / "parts.csv").write_text(SMALL["parts.csv"] + "X-1,새 부품,1,1,1,,,\n", encoding="utf-8")
    Answerer(root, indexing=lambda file, done, total: read.append(file)).ask("전체 점검")
    assert read == ["parts.csv"]


def test_kills_and_rival_processes_leave_a_usable_index(folder):
    rows = [f"MX-01,F{n % 9},,info,2026-03-{n % 9 + 1:02} 10:{n % 60:02},2026-03-10\n" for n in range(9000)]
    months = {f"alarms_{n}.csv": ALARMS + "".join(rows[n * 3000 :]) for n in range(3)}
    root = folder({"alarms.csv": None} | months)
    command = [sys.executable, "-m", "seolbi", "ask", "알람 이력", "--plant", root, "--format", "json"]
    for pause in (0.5, 0.7, 0.8, 0.9, 1.1):
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            time.sleep(pause)
            process.kill()
    (root / "alarms_0.csv").touch()
    rivals = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [b'"total": 9000' in rival.communicate()[0] for rival in rivals] == [True, True]


def test_check_prints_a_block_that_works_once_it_is_filled_in(tmp_path):
    (tmp_path / "sap.csv").write_text("EQUNR,작업일,작업내용,KOSTL\nP-1,2026-01-05,씰 교체,7\n", encoding="cp949")
    done = seolbi("check", "--plant", tmp_path)
    block = re.search(r"\[tables\.work_orders\]\n.*?\n\n", done.stdout, re.S).group()
    assert done.returncode == 1 and '"EQUNR"' in block
    (tmp_path / "plant.toml").write_text(block.replace('\nequipment = "?"', '\nequipment = "EQUNR"'), encoding="utf-8")
    assert Plant(tmp_path).ask("P-1 작업 이력").tallies[0].total == 1
    assert seolbi("check", "--plant", tmp_path).returncode == 0


def test_check_lists_the_gaps(folder):
    changes = {
        "alarms.csv": SMALL["alarms.csv"] + "ZZ-9,F77,,fault,2026-03-01,2026-03-02\n",
        "manuals/extra.md": "## F13 소음\n\n조치: GR-77을 바꾼다.\n\n필요 부품: BELT-3\n",
        "manuals/OLD/a.md": "## F14 소음\n\n조치: 조인다.\n",
    }
    gaps = seolbi("check", "--plant", folder(changes), SEOLBI_LANGUAGE="en").stdout.split("Gaps")[1]
    assert re.findall(r": (.*)", gaps) == ["F77", "BELT-3 (manuals/extra.md), GR-77 (manuals/extra.md)", "ZZ-9", "OLD"]


NEWER = "설비,알람코드,발생일시,{cleared}\nMX-03,F12,2026-03-17 08:00,2026-03-17 09:00\nMX-01,F12,2026-03-18 09:00,\n"


@pytest.mark.parametrize("name", ["alarms_2026-03_최종.csv", "알람 3월 (수정본).csv", "alarms 2026-03 final v2.csv"])
def test_an_export_that_was_saved_again_is_read(folder, name):
    assert urgencies(Plant(folder({name: NEWER.format(cleared="해제일시")})).ask("MX-01 상태")) == {"MX-01": "urgent"}


def test_alarms_under_an_unknown_name_leave_nothing_normal_until_that_is_settled(folder):
    files = {"이상발생.csv": NEWER.format(cleared="해제일시"), "연락처.csv": "이름,내선\n보전반,119\n"}
    with Plant(folder(files)) as plant:
        answer = plant.ask("MX-01 상태")
        assert (answer.outcome, urgencies(answer)) == ("partial", {"MX-01": "unknown"})
        assert "이상발생.csv" in answer.text and "연락처" not in answer.text
        # That also chooses against alarms.csv, which has MX-02 in fault.
        folder({"plant.toml": SMALL["plant.toml"] + '[tables.alarms]\nfile = "이상발생.csv"\n'})
        assert urgencies(plant.ask("1라인 점검")) == {"MX-01": "urgent", "MX-02": "normal", "MX-03": "normal"}


@pytest.mark.parametrize(
    ("columns", "urgency"),
    [("{}", "unknown"), ('{ cleared_at = "끝난 때" }', "urgent"), ('{ cleared_at = "" }', "normal")],
)
def test_a_blank_among_times_under_an_unknown_header_may_be_an_active_alarm(folder, columns, urgency):
    toml = SMALL["plant.toml"] + f"[tables.alarms]\ncolumns = {columns}\n"
    answer = Plant(folder({"alarms.csv": NEWER.format(cleared="끝난 때"), "plant.toml": toml})).ask("1라인 점검")
    assert urgencies(answer) == {"MX-01": urgency, "MX-02": "normal", "MX-03": "normal"}


EARLIER = {"alarms.csv": None, "알람/이상_202602.csv": NEWER.format(cleared="해제일시").replace("MX-01", "MX-02")}


def test_exports_are_read_at_any_depth_of_their_folder(folder):
    answer = Plant(folder(EARLIER | {"알람/2026/3월/이상.csv": NEWER.format(cleared="해제일시")})).ask("1라인 점검")
    assert urgencies(answer) == {"MX-01": "urgent", "MX-02": "urgent", "MX-03": "normal"}


@pytest.mark.parametrize(
    ("file", "other"),
    [
        ("이상_20260317.csv", "이상_20260318.csv"),
        ("이상_20260317.csv", "이상 야간.csv"),
        ("이상_20260317.csv", "알람/2월.csv"),
    ],
)
def test_choosing_one_export_does_not_hide_the_next(folder, file, other):
    toml = SMALL["plant.toml"] + f'[tables.alarms]\nfile = "{file}"\n'
    files = {"alarms.csv": None, "plant.toml": toml, file: ALARMS, other: NEWER.format(cleared="해제일시")}
    answer = Plant(folder(files)).ask("MX-01 상태")
    assert urgencies(answer) == {"MX-01": "unknown"} and other in answer.text


@pytest.mark.parametrize(("month", "urgency"), [("202603", "unknown"), ("202601", "normal")])
def test_only_the_latest_export_has_to_say_what_is_active(folder, month, urgency):
    with Plant(
        folder(EARLIER | {f"알람/이상_{month}.csv": "설비,알람코드,발생일시\nMX-01,F12,2026-01-18 09:00\n"})
    ) as plant:
        assert urgencies(plant.ask("MX-01 상태")) == {"MX-01": urgency}
        answer = plant.ask("MX-01 전체 기간 MTBF")
        assert answer.tallies[0].downtime_hours == 0 and f"이상_{month}.csv에는" in answer.text


def test_a_mapped_header_may_change_back_between_exports(folder):
    toml = SMALL["plant.toml"] + '[tables.alarms]\ncolumns = { cleared_at = "끝난 때|해제일시" }\n'
    answer = Plant(folder(EARLIER | {"plant.toml": toml, "알람/이상_202603.csv": NEWER.format(cleared="끝난 때")})).ask(
        "1라인 점검"
    )
    assert urgencies(answer) == {"MX-01": "urgent", "MX-02": "urgent", "MX-03": "normal"}


@pytest.mark.parametrize(
    ("header", "done", "still_open", "mapping"),
    [
        ("복구시각", "2026-03-18 09:30", "조치중", ""),
        ("복구시각", "2026-03-18 09:30", "업체 대기", 'values = { cleared_at = { "업체 대기" = "" } }'),
        ("처리상태", "완료", "미결", ""),
        ("복구시각", "끝", "open", 'columns = { cleared_at = "", status = "복구시각" }'),
    ],
)
def test_ways_to_mark_an_alarm_as_open(folder, header, done, still_open, mapping):
    rows = (
        f"설비,알람코드,발생일시,{header}\nMX-01,F12,2026-03-18 09:00,{still_open}\nMX-02,F12,2026-03-18 09:00,{done}\n"
    )
    toml = f"{SMALL['plant.toml']}[tables.alarms]\n{mapping}\n"
    answer = Plant(folder({"alarms.csv": rows, "plant.toml": toml})).ask("1라인 점검")
    assert urgencies(answer) == {"MX-01": "urgent", "MX-02": "normal", "MX-03": "normal"}


@pytest.mark.parametrize("written", ["가류3호", "가류기#3", "가류 03호기"])
def test_an_active_alarm_under_a_shortened_name_puts_that_machine_in_doubt(folder, written):
    machines = "id,name,line,state\nVP-03,유압 가류기 3호기,1,running\n"
    machines += "VP-04,유압 가류기 4호기,1,running\nM-3,믹서 3호기,1,idle\n"
    answer = Plant(folder({"equipment.csv": machines, "alarms.csv": ALARMS + f"{written},F1,,,,\n"})).ask("1라인 점검")
    assert urgencies(answer) == {"VP-03": "unknown", "VP-04": "normal", "M-3": "normal"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("alarms - Copy.csv", SMALL["alarms.csv"]),
        ("equipment - 복사본.csv", SMALL["equipment.csv"]),
        ("plan.csv", "equipment,code,task,start,end\nMX-01,PM-1,oil,2026-03-18,\n"),
        (
            "수리일지.csv",
            "설비,알람코드,작업내용,시작일시,종료일시\nMX-01,F12,교체,2026-03-01 09:00,2026-03-01 10:00\n",
        ),
        ("alarms.csv", "설비,알람코드,발생일시,확인일시\nMX-01,F1,2026-03-01,\nMX-01,F2,2026-03-02,2026-03-02\n"),
    ],
    ids=["copy", "copy of the list", "plan", "finished repairs", "not acknowledged"],
)
def test_what_holds_no_unread_active_alarm_casts_no_doubt(folder, name, text):
    answer = Plant(folder({name: text})).ask("MX-01 상태")
    assert (answer.outcome, urgencies(answer)) == ("answered", {"MX-01": "normal"})


def test_an_unread_file_is_known_for_alarms_by_its_clearing_alone(folder):
    unread = {"alarms.csv": None, "이상.csv": "호기,사건번호,발생일시,복구일시\nMX-01,F12,2026-03-18 09:00,\n"}
    assert urgencies(Plant(folder(unread)).ask("MX-01 상태")) == {"MX-01": "unknown"}


def test_a_copy_of_a_work_log_does_not_count_again(folder):
    log = "설비,작업일,비용\nMX-01,2026-03-01,{}\n"
    logs = {
        "작업이력/2026.csv": log.format(600),
        "작업이력/2026 - 복사본.csv": log.format(580),
        "작업이력/old.csv": log.format(7),
    }
    assert Plant(folder(logs | {"work_orders.csv": None})).ask("작업 이력").tallies[0].cost == 607


@pytest.mark.parametrize(
    ("cells", "needed"),
    [("GR-10,2", [2]), ('"GR-10, SL-20","2, 3"', [2, 3]), ('"GR-10, SL-20",각 2개', [2, 2]), ("GR-10,", [1])],
)
def test_a_manuals_table_may_count_parts_in_a_column_of_their_own(folder, cells, needed):
    table = f"알람코드,원인,조치,교환품,수량\nF77,마모,교체,{cells}\n"
    answer = Plant(folder({"manuals/M100/more.csv": table})).ask("F77")
    assert [part.needed for part in answer.parts if part.needed] == needed
