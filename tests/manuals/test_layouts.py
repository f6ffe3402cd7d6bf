"""Alarms and procedures under headings and on lines."""

import pytest

BODY = "\n원인: 마모\n\n조치: 교체한다.\n"


@pytest.mark.parametrize(
    ("heading", "codes"),
    [
        ("E-4072 주축 진동 과다", ("E-4072",)),
        ("3.2 SV0401 준비 신호 꺼짐", ("SV0401",)),
        ("1. **`E-12`**: 과열", ("E-12",)),
        ("[E-12] 과열", ("E-12",)),
        ("주축 진동 과다 (E-4072)", ("E-4072",)),
        ("ＡＬ－０１ 과열", ("AL-01",)),
        ("AL 01 과열", ("AL 01",)),
        ("Err-05 Overheat", ("Err-05",)),
        ("A.710 Overload", ("A.710",)),
        ("OCD: Overcurrent at deceleration", ("OCD",)),
        ("oL (과부하)", ("oL",)),
        ("E.OC1 가속 중 과전류", ("E.OC1",)),
        ("1232 데이터 크기 에러", ("1232",)),
        ("Alarm No. 7 - Door open", ("7",)),
        ("알람 코드: 12 도어 열림", ("12",)),
        ("Alarm: 8003[1]", ("8003[1]",)),
        ("Spindle alarm 9012", ("9012",)),
        ("E-101, E-102 / E-103 축 과부하", ("E-101", "E-102", "E-103")),
        ("3.2 주축이 돌지 않음", ()),
        ("CNC 화면이 켜지지 않음", ()),
        ("VFD trips at start", ()),
        ("24V 전원 이상", ()),
        ("1000시간 운전 후 소음", ()),
        ("RS-232 통신 불량", ()),
        ("Fan: noisy", ()),
    ],
)
def test_codes_of_a_heading(library, heading, codes):
    (entry,) = library({"a.md": f"# 정비\n\n## {heading}\n{BODY}"}).entries()
    assert (entry.codes, entry.cause, entry.remedy) == (codes, "마모", "교체한다.")


@pytest.mark.parametrize(
    "style",
    [
        "{}: {}",
        "{} ： {}",
        "**{}:** {}",
        "**{}**: {}",
        "- **{}**: {}",
        "* {}: {}",
        "*{}:*\n{}",
        "[{}] {}",
        "【{}】\n{}",
        "■ {}\n{}",
        "1) {}: {}",
        "{} - {}",
        "**{}**\n\n{}",
        "### {}\n\n{}",
        "## {}\n{}",
        "### 2.1 {}\n{}",
    ],
)
@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    "labels",
    [("원 인", "조치방법", "필요 부품", "소요 시간"), ("Possible causes", "SOLUTION", "Parts", "Time")],
)
def test_labels(library, style, name, labels):
    values = ("베어링 마모", "**즉시** 교체한다.", "BRG-002 × 2", "3시간 30분")
    body = "\n\n".join(map(style.format, labels, values))
    (entry,) = library({name: f"## E-1 진동\n\n{body}\n"}).entries()
    assert (entry.cause, entry.remedy, entry.parts, entry.duration) == values
    assert entry.text == body


def test_remedy_keeps_its_steps_and_warnings(library):
    steps = "1. 전원을 끈다.\n   - 주의: 잔류 전압\n2. 대기 시간: 5분\n\n3. 교체한다."
    (entry,) = library({"a.md": f"## E-1 과열\n조치:\n{steps}\n\n소요 시간: 2시간\n---\n"}).entries()
    assert (entry.remedy, entry.duration) == (steps, "2시간")


def test_labels_on_one_line(library):
    manuals = library(
        {"a.txt": "E01 과열 원인: 팬 고장 / 조치: 팬 교체. 소요 시간: 1시간\nE02 저압 원인: 누유 조치: 보충\n"}
    )
    assert [(e.section, e.cause, e.remedy, e.duration) for e in manuals.entries()] == [
        ("E01 과열", "팬 고장", "팬 교체.", "1시간"),
        ("E02 저압", "누유", "보충", ""),
    ]


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_lines_that_start_with_a_code(library, name, gap):
    text = (
        "PX-9 프레스 알람 매뉴얼\n\n목차\nE-10 과열 ........ 3\nSV0401 준비 꺼짐 ........ 4\n\n"
        "E-10 과열\n원인: 팬 고장\n조치: 팬을 교체하고\nE-11 이 함께 뜨는지 본다.\n"
        f"필요 부품:\nFAN-001 냉각 팬 x1\nFLT-002 필터 x2\n소요 시간: 1시간\n{gap}"
        f"SV0401 준비 꺼짐\n원인:\n- X001 입력 끊김\n조치: 배선 점검\n{gap}"
        f"OCD 감속 중 과전류\n원인: 급감속\n조치: F02를 늘린다\n{gap}"
        "1232 데이터 크기 에러\n조치: 크기를 줄인다\n"
    )
    manuals = library({name: text})
    assert manuals.codes().codes == ("E-10", "SV0401", "OCD", "1232")
    (first,) = manuals.lookup("E-10")
    assert first.remedy == "팬을 교체하고\nE-11 이 함께 뜨는지 본다."
    assert first.parts == "FAN-001 냉각 팬 x1\nFLT-002 필터 x2"
    assert manuals.lookup("SV0401")[0].cause == "- X001 입력 끊김"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("E01 Overheat\nE02 Low pressure\nF10 Door open", ("E01", "E02", "F10")),
        ("E01 - Overheat. Check the fan.\nE02 - Low pressure. Add oil.", ("E01", "E02")),
        ("Fault codes\n\nOC  overcurrent\nOV  overvoltage\nLU  undervoltage", ("OC", "OV", "LU")),
        ("Alarms\n\n101\tOverheat\n102\tLow oil\n103\tDoor", ("101", "102", "103")),
        ("## Errors\n\n- **E01**: Overheat.\n- **E02**: Low oil.", ("E01", "E02")),
        ("ALARM 12 Door open\n  Close the door.\nALARM 13 Air low\n  Open the valve.", ("12", "13")),
        ("E01 과열\n팬을 청소한다\n\nE02 저압\n기름을 채운다", ("E01", "E02")),
        ("## 알람\n\n1. E-01 과열\n원인: 팬\n\n2. E-02 저압\n원인: 누유", ("E-01", "E-02")),
        ("# 알람\n\n## 소모품\n\n- BRG-002 베어링\n- FLT-001 필터", ()),
        ("# 알람\n\nE-4072가 뜨면 보전팀을 부른다.\n\nE-4073 알람도 마찬가지다.", ()),
        ("# VM-500 설치\n\n## 기초\n\n콘크리트 위에 놓는다.", ()),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_lists_without_labels(library, name, text, codes):
    assert library({name: text}).codes().codes == codes


def test_contents_and_mentions_are_not_entries(library):
    manuals = library(
        {
            "a.md": "---\ntitle: 알람\n---\n# VM-500 알람\n\n- [E-1 과열](#e-1)\n- [E-9 없음](#e-9)\n\n"
            "## 요약\n\n| 알람 코드 | 명칭 |\n|---|---|\n| E-1 | 과열 |\n\n"
            "## E-1 과열\n\n원인: 팬\n\n조치: 청소\n\nE-2 알람도 확인\n\n```\n## E-3 화면\n원인: 없음\n```\n"
        }
    )
    assert manuals.codes().codes == ("E-1",)
    assert [(e.section, e.cause) for e in manuals.lookup("E-1")] == [("E-1 과열", "팬")]


def test_headings_of_plain_text_end_an_entry_and_form_feeds_count_pages(library):
    text = "1. 알람\n\nE-1 과열\n조치:\n\n1. 팬 청소\n\n2. 재기동\n\f3.1 보증\n\n보증 기간은 1년이다.\n"
    alarm, other = library({"a.txt": text}).entries()
    assert (alarm.remedy, alarm.page) == ("1. 팬 청소\n\n2. 재기동", 1)
    assert (other.section, other.page) == ("3.1 보증", 2)


STAGES = (
    "## 1. 목적\n\n안전한 교체\n\n## 2. 작업 순서\n\n### BLT-01 풀기\n\n1. 푼다.\n2. 뺀다.\n\n## 3. 소요 시간\n\n40분"
)


@pytest.mark.parametrize(
    ("name", "top", "section"),
    [
        ("die.md", "# SOP-금형교체 절차\n\n", "SOP-금형교체 절차"),
        ("die.md", "# 금형 바꾸기 (SOP-금형교체)\n\n", "금형 바꾸기 (SOP-금형교체)"),
        ("SOP-금형교체.md", "# 금형 바꾸기\n\n", "SOP-금형교체 금형 바꾸기"),
        ("SOP-금형교체_v2.md", "", "SOP-금형교체_v2"),
        ("die.txt", "SOP-금형교체 절차\n\n", "SOP-금형교체 절차"),
        ("die.md", "# 금형 바꾸기\n\n문서 번호: SOP-금형교체\n\n", "금형 바꾸기"),
    ],
)
def test_a_procedure_keeps_its_sections(library, name, top, section):
    (entry,) = library({name: top + STAGES}).entries()
    assert (entry.section, entry.kind, entry.codes) == (section, "procedure", ("SOP-금형교체",))
    assert entry.text.endswith(STAGES)
    assert (entry.remedy, entry.duration) == ("### BLT-01 풀기\n\n1. 푼다.\n2. 뺀다.", "40분")


def test_several_procedures_in_a_file(library):
    manuals = library(
        {
            "a.md": "# 정비 절차\n\n## 필터 교체\n\n### 분리\n1. 푼다.\n"
            "\n### 장착\n1. 조인다.\n\n## 벨트 조정 방법\n\n당긴다.",
            "b.txt": "SOP-01 급유\n\n1. 목적\n마모 방지\n\n2. 절차\n1) 친다.\n\nSOP-02 배수\n\n1. 목적\n부식 방지\n",
        }
    )
    assert [e.section for e in manuals.entries()] == [
        "필터 교체",
        "벨트 조정 방법",
        "SOP-01 급유",
        "SOP-02 배수",
    ]
    assert len(manuals.entries("procedure")) == 4
    assert manuals.lookup("SOP-01")[0].remedy == "1) 친다."
