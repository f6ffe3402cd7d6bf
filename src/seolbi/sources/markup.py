"""HTML as manuals have it, and as the "Excel" exports of many ERPs really are."""

from collections.abc import Iterator
from typing import Any

import lxml.html

_WIDEST_SPAN = 200


def parse_html(text: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = lxml.html.document_fromstring(f"{text}<p>".encode(), parser)  # lxml refuses a page with no element
    for unseen in root.xpath("//head/*[not(self::title)] | //script | //style | //nav | //template"):
        unseen.drop_tree()
    for element in root.iter():
        if not element.xpath("ancestor-or-self::pre"):
            element.text = element.text and element.text.replace("\n", " ").replace("\r", " ")
        if not element.xpath("ancestor::pre"):
            element.tail = element.tail and element.tail.replace("\n", " ").replace("\r", " ")
    for ordered in root.iter("ol"):
        for number, item in enumerate(ordered.findall("li"), 1):
            item.text = f"{number}. {item.text or ''}"
    for block in root.iter("br", "p", "div", "li", "tr", "dt", "dd"):
        block.tail = f"\n{block.tail or ''}"
    return root


def text_of(element: Any) -> str:
    lines = (" ".join(line.split()) for line in element.text_content().splitlines())
    return "\n".join(filter(None, lines))


def rows_of(table: Any) -> Iterator[list[str]]:
    """A cell that spans rows is repeated in each; one that spans columns fills the first."""
    below: dict[int, tuple[int, str]] = {}
    for row in table.xpath("tr | */tr"):
        cells = {column: text for column, (_, text) in below.items()}
        below = {column: (left - 1, text) for column, (left, text) in below.items() if left > 1}
        column = 0
        for cell in row.xpath("td | th"):
            while column in cells:
                column += 1
            for offset in range(_span(cell, "colspan")):
                cells[column + offset] = "" if offset else text_of(cell)
                if _span(cell, "rowspan") > 1:
                    below[column + offset] = (_span(cell, "rowspan") - 1, cells[column + offset])
        yield [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _span(cell: Any, name: str) -> int:
    written = cell.get(name, "").strip()
    return min(max(int(written), 1), _WIDEST_SPAN) if written.isdecimal() else 1
