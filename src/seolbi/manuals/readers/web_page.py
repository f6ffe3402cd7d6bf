"""HTML. Nothing that it links to is fetched."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seolbi.manuals.blocks import Block, Heading, Paragraph
from seolbi.manuals.readers.plain import BOLD_LEVEL, boxed, mixed_blocks
from seolbi.sources.markup import parse_html, rows_of, text_of
from seolbi.sources.text import read_text

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_STRUCTURE = (*_HEADINGS, "table", "pre", "p", "div", "dt", "ul", "ol")


def read(path: Path) -> Iterator[Block]:
    root = parse_html(read_text(path))
    title = " ".join(root.findtext("head/title", "").split())
    if title and not root.xpath("//h1"):  # a help page often has its heading nowhere else
        yield Heading(title, title, 1)
    for body in root.iter("body"):
        yield from mixed_blocks(_items(body))


def _items(element: Any) -> Iterator[str | Block]:
    if element.tag == "pre":
        yield Paragraph(element.text_content().strip("\n"), literal=True)
    elif element.tag == "table" and not _is_layout(element):
        yield from boxed(list(rows_of(element)))
    elif element.tag not in (*_HEADINGS, "li") and next(element.iterdescendants(*_STRUCTURE), None) is not None:
        run = element.text or ""
        for child in element:
            if child.tag in _STRUCTURE or next(child.iterdescendants(*_STRUCTURE), None) is not None:
                yield from _lines(run)
                yield from _items(child)
                run = ""
            else:
                run += child.text_content()
            run += child.tail or ""
        yield from _lines(run)
    elif (text := text_of(element)) and not _is_contents(element):
        bold = "".join(each.text_content() for each in element.xpath("b | strong"))
        if element.tag in _HEADINGS:
            yield Heading(text, " ".join(text.split()), int(element.tag[1]))
        elif element.tag == "dt" or (bold.split() == text.split() and len(text) < 80 and ":" not in text):
            yield Heading(text, " ".join(text.split()), BOLD_LEVEL)
        else:
            yield text


def _lines(run: str) -> Iterator[str]:
    return (" ".join(line.split()) for line in run.splitlines() if line.strip())


def _is_layout(table: Any) -> bool:
    return next(table.iterdescendants("table", *_HEADINGS), None) is not None


def _is_contents(element: Any) -> bool:
    """Nothing but links into the page itself."""
    linked = "".join(link.text_content() for link in element.xpath(".//a[starts-with(@href, '#')]"))
    return element.tag not in _HEADINGS and sum(map(str.isalpha, linked)) == sum(map(str.isalpha, text_of(element))) > 0
