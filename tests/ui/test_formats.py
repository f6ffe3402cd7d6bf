import zipfile

import lxml.html
from python_calamine import CalamineWorkbook

from commands import seolbi
from plants import SMALL

NOTES = ["=1+1", "+SUM(A1)", "-2", "@x", "a|b <img src=x onerror=y> </td>", "\x1b[31mred"]


def plant_with_notes(folder):
    rows = "".join(f"N{n},MX-02,2026-03-0{n + 1},,{note},,,\n" for n, note in enumerate(NOTES))
    return folder({"work_orders.csv": SMALL["work_orders.csv"] + rows})


def test_html_is_self_contained_and_users_text_stays_text(folder):
    page = seolbi("ask", "MX-02 작업 이력 <b>", "--plant", plant_with_notes(folder), "--format", "html").stdout
    root = lxml.html.fromstring(page)
    assert not root.xpath("//script | //link | //img | //*[@src or @href]") and "url(" not in page
    assert {note.replace("\x1b", "") for note in NOTES} <= {cell.text for cell in root.iter("td")}
    assert root.findtext(".//h1") == "MX-02 작업 이력 <b>"


def test_a_workbook_has_numbers_as_numbers_and_no_formulas(folder, tmp_path):
    path = tmp_path / "보고서.xlsx"
    seolbi("chat", "--plant", plant_with_notes(folder), "--output", path, input="MX-02 상태\nMX-02 작업 이력\n")
    book = CalamineWorkbook.from_path(path)
    assert book.get_sheet_by_name("설비").to_python()[1] == ["MX-02", "긴급", "활성 고장 알람 F12", "F12", 275_000]
    assert set(NOTES[:5]) <= {cell for row in book.get_sheet_by_name("보고서").to_python() for cell in row}
    with zipfile.ZipFile(path) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_a_workbook_needs_a_file():
    done = seolbi("ask", "상태", "--format", "xlsx")
    assert done.returncode == 2 and "--output" in done.stderr
