"""PDF: which pages can be read, what is a running head or a heading, and which tables go on overleaf."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import pdfplumber
import pypdfium2

from seolbi.manuals.blocks import Block, Heading, PageRead, Paragraph, Row, Table, table_from
from seolbi.manuals.readers.pdf_page import Cells, Line, read_page
from seolbi.manuals.readers.plain import BOLD_LEVEL, line_blocks
from seolbi.manuals.splitting.tables import is_header
from seolbi.manuals.splitting.titles import opening_claim
from seolbi.messages import SeolbiError
from seolbi.sources import limits

_GARBAGE = re.compile("[\x00\x01\x03-\x08\x0b\x0e-\x1f\x7f-\x9f\ufffd\ue000-\uefff]|\\(cid:\\d+\\)")
_GARBLED_SHARE = 0.1
_CAPTION_LETTERS = 150  # a page of pictures has no more text than this
_PICTURED_SHARE = 0.15
_MARGIN = 0.11
_LONGEST_TITLE = 90

Pages = dict[int, list[Line | Cells]]


def read(path: Path) -> Iterator[Block | PageRead]:
    document = pypdfium2.PdfDocument(path)
    count = len(document)
    if count > limits.PAGES:
        raise SeolbiError("manuals.too_many_pages", file=path.name, limit=limits.PAGES)
    faults = [_fault(page) for page in document]
    if faults.count("garbled") * 2 > count:  # then what looks like text on the other pages is not to be trusted
        yield from (PageRead(number, count, "garbled") for number in range(1, count + 1))
        return
    pages: Pages = {}
    heights = {}
    with pdfplumber.open(path, unicode_norm="NFC") as pdf:
        for number, (page, fault) in enumerate(zip(pdf.pages, faults, strict=True), 1):
            items = [] if fault == "garbled" else read_page(page)
            if _is_garbage("".join(item.text if isinstance(item, Line) else str(item.rows) for item in items)):
                items, fault = [], "garbled"
            pages[number], heights[number] = items, page.height
            page.close()
            yield PageRead(number, count, fault)
    yield from _joined(_blocks(_without_running_heads(pages, heights)))


def _fault(page: Any) -> Literal["scanned", "garbled"] | None:
    text = "".join(page.get_textpage().get_text_range().split(" "))
    if _is_garbage(text):
        return "garbled"
    if len(text) > _CAPTION_LETTERS:
        return None
    boxes = [each.get_bounds() for each in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
    pictured = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    is_drawn = not text.strip() and next(page.get_objects(), None) is not None
    return "scanned" if is_drawn or pictured > _PICTURED_SHARE * page.get_width() * page.get_height() else None


def _is_garbage(text: str) -> bool:
    letters = sum(unicodedata.category(char)[0] in "LN" for char in _GARBAGE.sub("", text))
    return len(_GARBAGE.findall(text)) > max(_GARBLED_SHARE * letters, 3)


def _without_running_heads(pages: Pages, heights: dict[int, float]) -> Pages:
    def key(item: Line | Cells, number: int) -> str | None:
        if _MARGIN * heights[number] < item.bottom and item.top < (1 - _MARGIN) * heights[number]:
            return None
        text = item.text if isinstance(item, Line) else str(item.rows)
        claim = opening_claim(text)
        # Page numbers differ from page to page, but so do the codes of entries that each start one.
        return text if claim and claim.form != "plain" else re.sub(r"\d+", "#", text)

    seen = Counter(each for number, items in pages.items() for each in {key(item, number) for item in items} if each)
    running = {each for each, count in seen.items() if count >= max(2, min(3, len(pages)))}
    return {number: [item for item in items if key(item, number) not in running] for number, items in pages.items()}


def _blocks(pages: Pages) -> Iterator[Block]:
    sizes: Counter[float] = Counter()
    for line in (item for items in pages.values() for item in items if isinstance(item, Line)):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    larger = sorted({round(size) for size in sizes if size > body * 1.1}, reverse=True)
    for number, items in pages.items():
        lines: list[str] = []
        for before, item in zip([None, *items], items, strict=False):
            level = _level(item, body, larger) if isinstance(item, Line) else 0
            if isinstance(item, Line) and not level:
                lines += ["", item.text] if before and item.top - before.bottom > item.size * 1.1 else [item.text]
                continue
            yield from line_blocks(lines, number)
            lines = []
            if isinstance(item, Line):
                yield Heading(item.text, item.text, level, number)
            else:
                yield table_from(Row(tuple(row), number) for row in item.rows)
        yield from line_blocks(lines, number)


def _level(line: Line, body: float, larger: Sequence[int]) -> int:
    if len(line.text) > _LONGEST_TITLE or not any(map(str.isalnum, line.text)):
        return 0
    if line.size > body * 1.1:
        return max(1, BOLD_LEVEL - len(larger) + larger.index(round(line.size)))
    return BOLD_LEVEL if line.is_bold and not re.search(r"[.,]$|: *\S", line.text) else 0


def _joined(blocks: Iterator[Block]) -> list[Block]:
    """A table that ends one page and a like one that starts the next are one."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if isinstance(block, Table) and isinstance(last, Table) and _goes_on(last, block):
            joined[-1] = table_from([*last.rows, *block.rows])
        elif not (isinstance(block, Paragraph) and not block.text and isinstance(last, Table)):
            joined.append(block)
    return joined


def _goes_on(table: Table, following: Table) -> bool:
    head, first = table.rows[0].cells, following.rows[0].cells
    return table.rows[-1].page != following.page and len(head) == len(first) and (first == head or not is_header(first))
