import pytest

CSV = (
    "알람코드,알람명,원인,조치,필요부품,소요시간(분)\n"
    'E-1,샾 과열,팬 고장,"1. 끈다.\n2. 교체한다.",FAN-001 x2,90\n'
    "E-2,저압,누유,보충,,\n"
)


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.encode("cp949"),
        CSV.encode("utf-8-sig"),
        CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CSV.replace(",", ";"),
        "알람 일람표,,,,,\n작성,보전팀,,,,\n,,,,,\n" + CSV + ",,,,,\n합계,2,,,,\n",
        CSV.replace("E-2,", CSV.splitlines()[0] + "\nE-2,"),
    ],
)
def test_a_row_is_an_entry_with_its_headers(library, content):
    manuals = library({"a.csv": content})
    first, second = manuals.entries()
    assert first.text == (
        "알람코드: E-1\n알람명: 샾 과열\n원인: 팬 고장\n조치: 1. 끈다.\n2. 교체한다.\n"
        "필요부품: FAN-001 x2\n소요시간(분): 90"
    )
    assert (first.section, first.kind, first.cause) == ("E-1 샾 과열", "alarm", "팬 고장")
    assert (first.remedy, first.parts, first.duration) == ("1. 끈다.\n2. 교체한다.", "FAN-001 x2", "90")
    assert second.codes == ("E-2",)
    assert manuals.files()[0].problems == ()


@pytest.mark.parametrize(
    ("content", "sections"),
    [
        ("No,알람 번호,내용\n1,4072.0,진동\n2,00450,과열", ["4072 진동", "00450 과열"]),
        ("No,내용,조치\n7,도어 열림,닫는다\n9,과열,식힌다", ["7 도어 열림", "9 과열"]),
        ("No,내용,조치\n1,도어 열림,닫는다\n2,과열,식힌다", ["도어 열림", "과열"]),
        (
            "No.,Display,Name,Action\n1,OCD,Overcurrent,Wait\n2,oL,Overload,Stop",
            ["OCD Overcurrent", "oL Overload"],
        ),
        ("errorCode,errorText\n1E87,Limit\n3-12,Door", ["1E87 Limit", "3-12 Door"]),
        ("Code,Sub code,Message\n8003,1,Set RS\n8003,2,Set S2C", ["8003[1] Set RS", "8003[2] Set S2C"]),
        (
            "코드,명칭\nE1,가\nE2,나\nE3,다\n#DIV/0!,라\n1.00E+87,마\n---,---",
            ["E1 가", "E2 나", "E3 다", "라", "마"],
        ),
        ("Kennung,Bedeutung\nF01,Zu warm\nF02,Zu kalt", ["F01 Zu warm", "F02 Zu kalt"]),
        ("E-1,과열,팬을 청소한다\nE-2,저압,보충한다", ["E-1 과열", "E-2 저압"]),
        ("Fault,Cause,Remedy\nMotor hums,Phase lost,Check fuse", ["Motor hums"]),
        ("증상,원인,조치\n소음,마모,교체\n,풀림,조임\n누유,실 손상,교체", ["소음", "누유"]),
    ],
)
def test_headers_are_recognised_loosely(library, content, sections):
    assert [entry.section for entry in library({"a.csv": content}).entries()] == sections


def test_merged_cells_continue_an_entry(library):
    (entry,) = library(
        {"a.csv": "코드,명칭,원인,조치\nE-1,과열,팬 고장,교체\n,,막힘,청소\nE-1,과열,과부하,감속"}
    ).entries()
    assert (entry.cause, entry.remedy) == ("팬 고장\n막힘\n과부하", "교체\n청소\n감속")


def test_rows_that_no_code_will_find_are_reported(library):
    manuals = library({"a.csv": "코드,명칭\nE-1,과열\n,저압\nE-3,누유", "b.csv": "가,나\n하나,둘"})
    assert [[p.key for p in file.problems] for file in manuals.files()] == [
        ["manuals.rows_without_code"],
        ["manuals.no_code_column"],
    ]
    assert [entry.section for entry in manuals.search("저압")] == ["저압"]


def test_markdown_tables(library):
    parts = "| 품번 | 품명 | 수량 |\n|---|---|---|\n| BRG-002 | 베어링 | 2 |"
    manuals = library(
        {
            "a.md": "# 알람\n\n| 코드 | 내용 | 조치 |\n|---|---|---|\n"
            "| **E-1** | 과열 | 1. 끈다<br>2. A \\| B |\n\n"
            f"## E-2 진동\n\n| 원인 | 조치 |\n|---|---|\n| 마모 | 교체 |\n\n필요 부품:\n\n{parts}\n\n"
            "## E-3 누유\n\n| 항목 | 내용 |\n|---|---|\n| 원인 | 실 손상 |\n| 조치 | 실 교체 |\n\n"
            "## 저압\n\n| 알람 코드 | E-4 |\n|---|---|\n| 원인 | 누기 |\n| 조치 | 조임 |\n\n"
            "## 파라미터\n\n| 코드 | 내용 |\n|---|---|\n| F02 | 감속 시간 |\n"
        }
    )
    assert [(e.codes, e.cause, e.remedy) for e in manuals.entries("alarm")] == [
        (("E-1",), "", "1. 끈다\n2. A | B"),
        (("E-2",), "마모", "교체"),
        (("E-3",), "실 손상", "실 교체"),
        (("E-4",), "누기", "조임"),
    ]
    assert manuals.lookup("E-2")[0].parts == parts
    assert [entry.section for entry in manuals.search("F02")] == ["파라미터"]
