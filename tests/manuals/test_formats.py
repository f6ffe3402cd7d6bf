"""One manual in every format, and files that cannot be read."""

import json
import re
import zipfile
from functools import partial
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from seolbi import Plant
from seolbi.manuals.readers import read_blocks
from seolbi.manuals.splitting.splitter import split
from seolbi.sources import limits

import documents

HEADER = ["알람코드", "알람내용", "원인", "조치"]
ROWS = [["OCD", "감속 과전류", "감속 시간 짧음", "감속 시간 연장"], ["1232", "크기 에러", "요청 초과", "요청을 나눔"]]
LATER = [["SV0401", "서보 준비 안됨", "앰프 전원 꺼짐", "차단기 확인"], ["8003[1]", "설정 오류", "값 누락", "값 입력"]]
MANUAL = [
    "# 목차",
    "E-4072 주축 진동 과다 ........ 2",
    "\f",
    "# 개요",
    "소음이 크면 E-4072 항목을 본다.",
    "# E-4072 주축 진동 과다",
    "원인: 베어링 마모.",
    "조치:",
    "1. 전원을 끈다.",
    "\f",
    "2. 베어링을 교체한다.",
    "소요 시간: 2시간",
    "# 알람 목록",
    [HEADER, *ROWS],
    "\f",
    [HEADER, *LATER],
]
WRITERS = {
    "ruled.pdf": documents.pdf,
    "unruled.pdf": partial(documents.pdf, ruled=False),
    "a.docx": documents.word,
    "a.html": documents.html,
    "a.hwpx": documents.hwpx,
}


@pytest.mark.parametrize("name", WRITERS)
def test_entries_are_the_same_in_every_format(library, name):
    manuals = library({name: WRITERS[name](MANUAL)})
    [entry] = manuals.lookup("e4072")
    assert (entry.section, entry.cause, entry.duration) == ("E-4072 주축 진동 과다", "베어링 마모.", "2시간")
    assert entry.remedy.split() == ["1.", "전원을", "끈다.", "2.", "베어링을", "교체한다."]
    for code, title, cause, remedy in (*ROWS, *LATER):
        [row] = manuals.lookup(code)
        assert (row.section, row.cause, row.remedy) == (f"{code} {title}", cause, remedy)
        assert f"알람내용: {title}" in row.text
    pages = [manuals.lookup(code)[0].page for code in ("E-4072", "OCD", "SV0401")]
    assert pages == ([2, 3, 4] if name.endswith(".pdf") else [None] * 3)
    assert manuals.lookup("E-999") == manuals.search("레이저 출력") == []


def test_a_table_goes_on_overleaf_without_its_header(library):
    manuals = library(
        {"a.pdf": documents.pdf([[HEADER, *ROWS], "\f", [["", "", "케이블 단선", "케이블 교체"], *LATER]])}
    )
    assert manuals.lookup("1232")[0].remedy == "요청을 나눔\n케이블 교체"
    assert (manuals.lookup("SV0401")[0].page, manuals.lookup("SV0401")[0].cause) == (2, "앰프 전원 꺼짐")


RECORDS = [dict(zip(("code", "name", "cause", "remedy"), row, strict=True)) for row in ROWS]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.xlsx",
            documents.xlsx({"표지": [["인버터"]], "알람": [["알람표"], [], HEADER, ROWS[0], [1232.0, *ROWS[1][1:]]]}),
        ),
        ("a.xls", documents.xls({"알람": [HEADER, ROWS[0], [1232, *ROWS[1][1:]]]})),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps({"version": 3, "alarms": RECORDS}).replace('"1232"', "1232")),
        ("a.json", json.dumps({each["code"]: {k: v for k, v in each.items() if k != "code"} for each in RECORDS})),
    ],
    ids=["xlsx", "xls", "list", "wrapped", "keyed"],
)
def test_alarm_tables(library, name, content):
    manuals = library({name: content})
    found = [manuals.lookup(row[0])[0] for row in ROWS]
    assert [(entry.section, entry.remedy) for entry in found] == [(f"{row[0]} {row[1]}", row[3]) for row in ROWS]


def test_a_file_for_each_alarm(library):
    page = "<title>E0117 위치 편차 초과</title><p>1.1. 개요<p>편차가 큽니다."
    manuals = library(
        {"E0117.html": page, "E0118.txt": "원인: 과부하\n조치: 부하를 줄인다", "VM-500.txt": "사양\n무게 3톤"}
    )
    assert set(manuals.codes().codes) == {"E0117", "E0118"}


def test_lists_that_each_count_from_one_name_their_chapter(library):
    def listed(part):
        return f"## {part} error codes\n" + "".join(f"- {n}: {part} fault {n}\n" for n in (1, 2, 11))

    manuals = library(
        {"a.md": f"# Arm\n{listed('Servo')}\n{listed('Gripper')}\n## Modes\n- 1: auto\n- 2: hand\n- 3: off"}
    )
    assert [entry.section for entry in manuals.lookup("1")] == [
        "1: Servo fault 1 (Servo error codes)",
        "1: Gripper fault 1 (Gripper error codes)",
    ]


def drawn(*pages):
    data = BytesIO()
    canvas = Canvas(data)
    for page in pages:
        if page is None:
            canvas.drawImage(ImageReader(Image.new("L", (20, 30), 200)), 0, 0, 595, 842)
        else:
            canvas.drawString(70, 500, page)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def with_broken_fonts():
    """The same length, so that the file stays whole: every letter maps to a control character."""
    data = BytesIO()
    canvas = Canvas(data, pageCompression=0)
    canvas.drawString(70, 500, "@" * 80)
    canvas.save()
    return data.getvalue().replace(b"@" * 80, bytes(range(14, 30)) * 5)


def test_unreadable_manuals_are_named_and_the_others_work(folder):
    root = folder()
    files = {
        "scan.pdf": (drawn("Read the safety notes first.", None, None), "pages 2-3: pictures"),
        "fonts.pdf": (with_broken_fonts(), "pages 1: unreadable"),
        "locked.pdf": (documents.pdf(["비밀"], encrypt="secret"), "password"),
        "drm.xlsx": (b"\x9b DRMONE  This Document is protected" + bytes(range(256)), "DRM"),
        "half.docx": (documents.word(["글"])[:900], "half saved"),
        "bad.json": (b'{"E1": ', "line 1"),
    }
    for name, (content, _) in files.items():
        (root / "manuals" / name).write_bytes(content)
    with Plant(root) as plant:
        assert plant.ask("MX-02 status").total_cost == 275_000
        lines = plant.ask("What does alarm Z-77 mean?").text.splitlines()
    for name, (_, cause) in files.items():
        assert any(name in line and cause in line for line in lines), name


def test_a_half_saved_manual_keeps_its_last_entries_and_says_so(folder):
    root = folder({"manuals/M100/alarms.md": None})
    whole = documents.word(["# F12 과부하", "조치: GR-10 1개 교체"])
    with Plant(root) as plant:
        for content, stale in ((whole, False), (whole[:2000], True), (whole, False)):
            (root / "manuals" / "a.docx").write_bytes(content)
            answer = plant.ask("MX-02 status")
            assert (answer.total_cost, "last known" in answer.text) == (100_000, stale)


def test_limits(library, monkeypatch):
    bomb = BytesIO()
    with zipfile.ZipFile(bomb, "w") as archive:
        archive.writestr("word/document.xml", "x")
        archive.filelist[0].file_size = 3 * 2**30
    far = documents.xlsx({"a": [HEADER]}, lambda book: book.worksheets()[0].write(1_048_575, 16_383, "x"))
    monkeypatch.setattr(limits, "TEXT_MANUAL_MB", 1)
    files = {"bomb.docx": bomb.getvalue(), "far.xlsx": far, "long.pdf": drawn(*[""] * 5001), "long.txt": "x" * 2**21}
    assert [file.error.key for file in library(files).files()] == [
        "sources.unpacks_too_large",
        "sources.overwhelming",
        "manuals.too_many_pages",
        "sources.too_large",
    ]


def test_a_reader_that_stalls_is_stopped(library, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.001)
    assert library({"a.docx": documents.word(["글"])}).files()[0].error.key == "sources.overwhelming"


def test_real_hwp_files(library, outside):
    manuals = library({path.name: path.read_bytes() for path in (outside / "manuals/hwp").glob("*.hwp*")})
    assert "개똥이 | 89 | 65 | 78" in manuals.search("개똥이")[0].text
    assert manuals.search("입찰에 부치는 사항")[0].file == "manuals/distribution.hwp"


TAGS = [
    "<table>",
    "<tr>",
    "<td>",
    "<td rowspan=3 colspan=2>",
    "</table>",
    "<h2>",
    "</h2>",
    "<p>",
    "<ol><li>",
    "<b>",
    "<pre>",
]
values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["E-1", "원인", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["E-1", "code", "원인", "12"]), inner),
    max_leaves=8,
)


@given(
    st.lists(st.sampled_from([*TAGS, "E-12 과열", "원인", "조치: 식힌다", "알람코드"]), max_size=14).map("".join),
    values,
)
def test_any_web_page_or_json_splits_into_its_own_words(tmp_path_factory, page, data):
    for name, text in (("a.html", page), ("a.json", json.dumps(data, ensure_ascii=False))):
        path = tmp_path_factory.mktemp("manual") / name
        path.write_text(text, encoding="utf-8-sig")
        for listing in split(read_blocks(path), name).listings:
            assert set(re.findall("[가-힣]", listing.entry.text)) <= set(text)
