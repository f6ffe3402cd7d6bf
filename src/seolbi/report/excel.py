"""Reports as a workbook: the report to read, then its figures as numbers to sort and sum."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any

import xlsxwriter

from seolbi.report.answer import Report
from seolbi.report.document import Bullets, Heading, Paragraph, Pareto, Quote, Table, printable
from seolbi.report.wording import Wording
from seolbi.sources.survey import OUR_MARK

Cell = str | float | None
_WIDTHS = (14, 14, 24, 18, 36, 16, 16, 16)
_LONGEST_CELL = 32_767


def as_workbook(answers: Sequence[Report]) -> bytes:
    data, say = BytesIO(), Wording(answers[0].language, "")
    with new_workbook(data) as book:
        _write_report(book, say("sheet_report"), answers)
        for name, rows in _figures(answers, say).items():
            if rows:
                write_figures(book, say(f"sheet_{name}"), say.header(f"sheet_{name}_header"), rows)
    return data.getvalue()


def new_workbook(data: BytesIO) -> Any:
    book = xlsxwriter.Workbook(data, {"in_memory": True})
    book.set_properties({"category": OUR_MARK})
    return book


def _write_report(book: Any, name: str, answers: Sequence[Report]) -> None:
    sheet, last = book.add_worksheet(name), len(_WIDTHS) - 1
    plain, bold = (book.add_format({"text_wrap": True, "valign": "top", "bold": each}) for each in (False, True))
    for column, width in enumerate(_WIDTHS):
        sheet.set_column(column, column, width)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    lines = (line for answer in answers for line in _lines(answer))
    for row, (cells, is_title, spreads) in enumerate(lines):
        style = bold if is_title else plain
        if spreads:  # a merged cell does not grow by itself
            sheet.merge_range(row, len(cells) - 1, row, last, "", style)
            sheet.set_row(row, min(409, 16 * sum(len(part.encode()) // 170 + 1 for part in cells[-1].split("\n"))))
        for column, cell in enumerate(cells):
            _write(sheet, row, column, cell, bold if spreads and column < len(cells) - 1 else style)


def _lines(answer: Report) -> Iterator[tuple[Sequence[str], bool, bool]]:
    """Each row's cells, whether it is a title, and whether its last cell spreads over the remaining columns."""
    yield [answer.question], True, True
    for block in answer.blocks:
        if isinstance(block, Heading | Table):
            yield [], False, False
        if isinstance(block, Table):
            yield block.header, True, False
            yield from ((row, False, False) for row in block.rows)
        elif isinstance(block, Bullets):
            yield from (([f"• {item}"], False, True) for item in block.items)
        elif not isinstance(block, Pareto):
            label = [block.label] if isinstance(block, Paragraph | Quote) and block.label else []
            yield [*label, block.text], isinstance(block, Heading), True
    yield [], False, False


def _figures(answers: Sequence[Report], say: Wording) -> dict[str, list[list[Cell]]]:
    tallies = [(say(t.of), t) for a in answers for t in a.tallies]
    return {
        "equipment": [
            [m.id, say.urgency(m.urgency), m.reason, ", ".join(m.alarms), m.cost] for a in answers for m in a.equipment
        ],
        "parts": [
            [p.code, p.name, p.needed, p.stock, p.short, p.min_stock, p.price, p.lead_days, p.location, p.reserved]
            for answer in answers
            for p in answer.parts
        ],
        "counts": [
            [noun, tally.since, tally.until, say.header(header)[0], key, count]
            for noun, tally in tallies
            for header, counts in (("by_machine_header", tally.by_equipment), ("by_code_header", tally.by_code))
            for key, count in counts.items()
        ],
        "sources": [[c.file, c.page, c.section, c.quote] for answer in answers for c in answer.citations],
    }


def write_figures(book: Any, name: str, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    sheet = book.add_worksheet(name)
    bold, whole = book.add_format({"bold": True, "bottom": 1}), book.add_format({"num_format": "#,##0"})
    for row, cells in enumerate([header, *rows]):
        for column, cell in enumerate(cells):
            _write(sheet, row, column, cell, bold if row == 0 else whole if isinstance(cell, int) else None)
    sheet.set_column(0, len(header) - 1, 20)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)


def _write(sheet: Any, row: int, column: int, cell: Cell, style: Any) -> None:
    """By type, so that text is never taken for a formula, a link or a number."""
    if isinstance(cell, str):
        sheet.write_string(row, column, printable(cell)[:_LONGEST_CELL], style)
    elif cell is not None:
        sheet.write_number(row, column, cell, style)
