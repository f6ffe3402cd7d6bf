"""An Excel workbook as rows of text, like a CSV file's. These functions run under `isolated`."""

import unicodedata
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from seolbi.messages import SeolbiError
from seolbi.sources import limits
from seolbi.sources.grid import HEAD_ROWS, Row, read_rows
from seolbi.sources.isolation import is_office_file
from seolbi.sources.text import read_text

_BATCH = 5000


def heads(path: Path) -> Iterator[tuple[str, list[Row]]]:
    """Each sheet's name and first rows."""
    return ((name, list(islice(rows, HEAD_ROWS))) for name, rows in sheets(path))


def batches(path: Path, sheet: str) -> Iterator[list[Row]]:
    rows = next((rows for name, rows in sheets(path) if name == sheet), None)
    if rows is None:
        raise SeolbiError("sources.no_such_sheet", file=path.name, sheet=sheet)
    while batch := list(islice(rows, _BATCH)):
        yield batch


def sheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """The visible ones, each read only when its rows are."""
    if path.suffix.lower() == ".xls" and not is_office_file(path):
        yield "", _exported_rows(path)
        return
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)  # by content: an .xls is often an .xlsx renamed

    def rows(name: str) -> Iterator[Row]:
        sheet = workbook.get_sheet_by_name(name)
        limits.check_rows(path, sheet.height)
        yield from _numbered(_sheet_rows(sheet))

    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            yield unicodedata.normalize("NFC", about.name), rows(about.name)


def _exported_rows(path: Path) -> Iterator[Row]:
    """What an ERP's "Excel" button saves: a web page or tab-separated text."""
    from seolbi.sources.markup import parse_html, rows_of

    text = read_text(path)
    if not text.lstrip().startswith("<"):
        return read_rows(path)
    return _numbered(row for table in parse_html(text).xpath("//table[not(.//table)]") for row in rows_of(table))


def _numbered(rows: Iterable[list[str]]) -> Iterator[Row]:
    return ((number, cells) for number, cells in enumerate(rows, 1) if any(cells))


def _sheet_rows(sheet: CalamineSheet) -> list[list[str]]:
    values = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        # A merged cell speaks for each of its rows, but an amount must not be counted for each.
        if top < len(values) and left < len(values[top]) and not isinstance(values[top][left], float):
            for row in values[top + 1 : bottom + 1]:
                row[left] = values[top][left]
    return [list(map(_text, row)) for row in values]


def _text(value: object) -> str:
    match value:
        case str():
            return unicodedata.normalize("NFC", value).replace("\xa0", " ").strip()
        case bool():
            return str(value).upper()
        case float() if not value.is_integer():
            digits = f"{value:.10f}".rstrip("0")
            return digits + "0" * (len(digits.partition(".")[2]) == 3)  # 1.125 is not 1,125
        case float() | int():
            return f"{value:.0f}"
        case datetime():
            return (value + timedelta(milliseconds=500)).isoformat(" ", "seconds")
        case time():
            return value.isoformat("seconds")
        case timedelta():
            return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
        case date():
            return value.isoformat()
    return ""
