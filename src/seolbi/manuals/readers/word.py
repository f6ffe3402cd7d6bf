"""DOCX. It has no fixed pages, so its entries cite none."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import docx
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph

from seolbi.manuals.blocks import Block, Heading
from seolbi.manuals.readers.plain import BOLD_LEVEL, boxed, mixed_blocks

_HEADING_STYLE = re.compile(r"(?i)(?:heading|제목) ?(\d)|title")


def read(path: Path) -> Iterator[Block]:
    return mixed_blocks(_items(path))


def _items(path: Path) -> Iterator[str | Block]:
    steps: Counter[str] = Counter()
    for item in docx.Document(str(path)).iter_inner_content():
        if isinstance(item, Table):
            yield from boxed([_cells(row.cells) for row in item.rows])
            continue
        text, style = _composed(item.text), (item.style.name if item.style else "") or ""
        if style.lower().startswith("toc"):
            continue
        if text and (level := _level(item, style, text)):
            steps.clear()
            yield Heading(text, text, level)
        elif text and (series := _series(item, style)):
            steps[series] += 1  # Word keeps a list's numbers out of its text
            yield f"{steps[series]}. {text}"
        else:
            yield text


def _cells(cells: Sequence[_Cell]) -> list[str]:
    """A cell that spans columns comes once for each."""
    return ["" if at and cell._tc is cells[at - 1]._tc else _composed(cell.text) for at, cell in enumerate(cells)]


def _level(paragraph: Paragraph, style: str, text: str) -> int:
    if styled := _HEADING_STYLE.fullmatch(style):
        return int(styled[1] or 0) + 1
    is_bold = all(run.bold for run in paragraph.runs if run.text.strip()) and bool(paragraph.runs)
    return BOLD_LEVEL if is_bold and len(text) < 80 and ":" not in text and not text.endswith(".") else 0


def _series(paragraph: Paragraph, style: str) -> str:
    """The numbered list that it belongs to, or ""."""
    ids = paragraph._p.xpath("w:pPr/w:numPr/w:numId/@w:val")
    if not ids or ids[0] == "0":
        return style if "Number" in style else ""
    numbering = paragraph.part.numbering_part.element  # type: ignore[attr-defined]
    abstract = f"w:abstractNum[@w:abstractNumId=../w:num[@w:numId='{int(ids[0])}']/w:abstractNumId/@w:val]"
    return "" if numbering.xpath(f"{abstract}/w:lvl[1]/w:numFmt/@w:val") == ["bullet"] else str(ids[0])


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()
