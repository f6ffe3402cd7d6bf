"""Writes real workbooks and documents for the readers to read."""

import zipfile
from datetime import datetime
from io import BytesIO
from xml.sax.saxutils import escape

import docx
import xlsxwriter
import xlwt
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

FONT = "HYSMyeongJo-Medium"
pdfmetrics.registerFont(UnicodeCIDFont(FONT))


def xlsx(sheets, touch=lambda book: None):
    data = BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm", "strings_to_formulas": False}
    with xlsxwriter.Workbook(data, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        touch(book)
    return data.getvalue()


def xls(sheets):
    book, data, dated = xlwt.Workbook(), BytesIO(), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(number, column, value, *[dated] * isinstance(value, datetime))
    book.save(data)
    return data.getvalue()


# A document is a list of "# heading", "paragraph", [table rows] and "\f" for a new page.


def pdf(items, *, ruled=True, **options):
    def flowable(item):
        if isinstance(item, list):
            style = [("FONT", (0, 0), (-1, -1), FONT, 9), ("VALIGN", (0, 0), (-1, -1), "TOP")]
            return Table(item, colWidths=110, style=style + [("GRID", (0, 0), (-1, -1), 0.5, "black")] * ruled)
        size = 14 if item.startswith("# ") else 10
        style = ParagraphStyle("", fontName=FONT, fontSize=size, leading=size + 4)
        return PageBreak() if item == "\f" else Paragraph(escape(item.removeprefix("# ")), style)

    def running_heads(canvas, document):
        canvas.setFont(FONT, 8)
        canvas.drawString(70, 815, "정비 설명서")
        canvas.drawString(290, 30, f"- {document.page} -")

    data = BytesIO()
    document = SimpleDocTemplate(data, topMargin=100, **options)
    document.build(list(map(flowable, items)), running_heads, running_heads)
    return data.getvalue()


def word(items):
    document, data = docx.Document(), BytesIO()
    for item in items:
        if isinstance(item, list):
            for row, texts in zip(document.add_table(len(item), len(item[0])).rows, item, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif item.startswith("# "):
            document.add_heading(item[2:], 1)
        elif item[1:3] == ". ":
            document.add_paragraph(item[3:], "List Number")
        elif item != "\f":
            document.add_paragraph(item)
    document.save(data)
    return data.getvalue()


def html(items):
    def element(item):
        if isinstance(item, list):
            return "<table>" + "".join("<tr>" + "".join(f"<td>{escape(c)}" for c in row) for row in item) + "</table>"
        return f"<h2>{escape(item[2:])}</h2>" if item.startswith("# ") else f"<p>{escape(item.strip())}</p>"

    return f"<html><script>var x = 'E-999 원인: 없음'</script><body>{''.join(map(element, items))}".encode("cp949")


def hwpx(items):
    def paragraph(content):
        return f"<hp:p><hp:run>{content}</hp:run></hp:p>"

    def element(item):
        if not isinstance(item, list):
            return paragraph(f"<hp:t>{escape(item.strip().removeprefix('# '))}</hp:t>")
        cell = '<hp:tc><hp:subList>{}</hp:subList><hp:cellAddr colAddr="{}" rowAddr="{}"/></hp:tc>'
        rows = ("".join(cell.format(element(t), c, r) for c, t in enumerate(row)) for r, row in enumerate(item))
        body = "".join(f"<hp:tr>{row}</hp:tr>" for row in rows)
        return paragraph(f'<hp:tbl rowCnt="{len(item)}" colCnt="{len(item[0])}">{body}</hp:tbl>')

    data, space = BytesIO(), "http://www.hancom.co.kr/hwpml/2011"
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/hwp+zip")
        section = (
            f'<hs:sec xmlns:hs="{space}/section" xmlns:hp="{space}/paragraph">{"".join(map(element, items))}</hs:sec>'
        )
        archive.writestr("Contents/section0.xml", section)
    return data.getvalue()
