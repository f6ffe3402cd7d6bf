"""Markdown. The parser only says where headings, tables and listings are; the text stays the source's."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from seolbi.manuals.blocks import Block, Heading, Paragraph, Row, Table
from seolbi.manuals.readers.plain import BOLD_LEVEL
from seolbi.sources.text import read_text

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "code", "reference"])
_UNSEEN = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.+\n)*?---\n|^ *<!--(?s:(?!<!--).)*?--> *\n?", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_MARKUP = re.compile(r"\*+|`|\b_+|_+\b|\\(?=[^\w\s])|</?[a-z][^<>]*>|\{#[\w-]+\}")
_LINE_BREAK = re.compile(r"\s*<br\s*/?>\s*", re.IGNORECASE)
_BOLD_LINE = re.compile(r"(\*\*|__)(?P<title>[^*_:]{1,80})\1\s*")
_UNSPACED_HEADING = re.compile(r"(?P<marks>#{1,6})[\u00a0\u3000]*(?P<title>(?![#\d])\S.*)")


def read(path: Path) -> Iterator[Block]:
    source = _UNSEEN.sub("", "\n".join(read_text(path).splitlines()))
    lines = source.split("\n")
    tokens = _PARSER.parse(source)
    done = 0
    for position, token in enumerate(tokens):
        if token.map and (block := _block(tokens, position, "\n".join(lines[slice(*token.map)]))):
            yield from map(_line, lines[done : token.map[0]])
            yield block
            done = token.map[1]
    yield from map(_line, lines[done:])


def _block(tokens: Sequence[Token], position: int, text: str) -> Block | None:
    token = tokens[position]
    if token.type == "fence":
        return Paragraph(text, literal=True)
    if token.type == "table_open":
        return Table(tuple(_rows(tokens, position)), text)
    if token.type != "heading_open" or token.level > 0:
        return None
    title = tokens[position + 1].content
    # A rule typed straight under an entry's last line would make that line a heading.
    if token.markup in "-=" and ("\n" in title or ":" in title or title.endswith(".")):
        return None
    return Heading(text, _plain(title), int(token.tag[1]))


def _line(text: str) -> Block:
    """What people write for a heading, though Markdown does not take it for one."""
    if match := _UNSPACED_HEADING.fullmatch(text):
        return Heading(text, _plain(match["title"]), len(match["marks"]))
    if match := _BOLD_LINE.fullmatch(text):
        return Heading(text, _plain(match["title"]), BOLD_LEVEL)
    return Paragraph(text)


def _rows(tokens: Sequence[Token], position: int) -> Iterator[Row]:
    cells: list[str] = []
    while (token := tokens[position]).type != "table_close":
        if token.type == "inline":
            cells.append(_LINE_BREAK.sub("\n", token.content))
        elif token.type == "tr_close":
            yield Row(tuple(cells))
            cells = []
        position += 1


def _plain(title: str) -> str:
    return _MARKUP.sub("", _LINK.sub(r"\1", title)).strip()
