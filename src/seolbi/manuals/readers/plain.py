"""Plain text, whose headings are known only by how they look. A form feed starts a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path

from seolbi.manuals.blocks import Block, Heading, Paragraph, Row, Table, table_from
from seolbi.sources.text import read_text

_RULE = re.compile(r"\s*(?:={3,}|-{3,}|─{3,})\s*")
_LONGEST_TITLE = 70
_SENTENCE = re.compile(r"[.,;]$|(?:[한된는니있없았었준낸든운뺀]다|시오|세요|것)$|: *\S")
_LOOKS = (
    (re.compile(r"#{1,6} +(?P<title>.+)"), 1),
    (re.compile(r"(?P<title>(?:제 ?\d+ ?[장편]|(?i:chapter|appendix) \w+|부록)\b.*)"), 2),
    (re.compile(r"(?P<title>\d{1,2}(?:\.\d{1,2})+\.? +(?![a-z]|[A-Z]{1,2}\b|MPa).+)"), 2),
    (re.compile(r"[■□◆◇▣] *(?P<title>.+)"), 6),
    (re.compile(r"[\[【<](?P<title>[^\[\]【】<>]+)[\]】>]"), 6),
)
_CAPTION = re.compile(r"(?i)[^\n:]{0,40}(?:목록|일람표?|코드표|리스트|\blist|\bcodes)")
_NUMBERED = re.compile(r"(\d{1,2})\. +\S.*")
BOLD_LEVEL = 7  # of a heading that has no rank of its own


def read(path: Path) -> Iterator[Block]:
    pages = read_text(path).split("\f")
    for number, page in enumerate(pages, 1):
        yield from line_blocks(page.splitlines(), number if len(pages) > 1 else None)


def mixed_blocks(items: Iterable[str | Block]) -> Iterator[Block]:
    """For a format that marks some of its structure, and leaves the rest as lines."""
    for is_line, group in groupby(_with_captions(list(items)), key=lambda item: isinstance(item, str)):
        run = list(group)
        if is_line:
            yield from line_blocks([line for item in run for line in str(item).split("\n")], None)
        else:
            yield from (item for item in run if not isinstance(item, str))


def _with_captions(items: list[str | Block]) -> Iterator[str | Block]:
    """ "알람 목록" straight above a table is its heading, and ends the entry before it."""
    for item, following in pairwise([*items, ""]):
        is_caption = isinstance(following, Table) and isinstance(item, str) and _CAPTION.fullmatch(item)
        yield Heading(str(item), str(item), BOLD_LEVEL) if is_caption else item


def boxed(rows: Sequence[Sequence[str]]) -> Iterator[str | Block]:
    """A table of one column is a frame round a title or a note."""
    if all(len(set(filter(None, row))) < 2 for row in rows):
        yield from (cell for row in rows for cell in dict.fromkeys(row) if cell)
    else:
        yield table_from(Row(tuple(cells)) for cells in rows)


def line_blocks(lines: Sequence[str], page: int | None) -> Iterator[Block]:
    for tabbed, group in groupby(range(len(lines)), key=lambda at: lines[at].strip().count("\t") > 1):
        run = list(group)
        if tabbed and len(run) > 1:  # pasted from a spreadsheet
            rows = (Row(tuple(cell.strip() for cell in lines[at].split("\t")), page) for at in run)
            yield Table(tuple(rows), "\n".join(lines[at] for at in run), page)
            continue
        for at in run:
            heading = _heading(lines, at)
            yield Heading(lines[at], *heading, page) if heading else Paragraph(lines[at], page)


def _heading(lines: Sequence[str], at: int) -> tuple[str, int] | None:
    line = lines[at].strip()
    if not line or len(line) > _LONGEST_TITLE or _RULE.fullmatch(line) or _SENTENCE.search(line):
        return None
    for look, level in _LOOKS:
        if match := look.fullmatch(line):
            marks = line.split()[0]
            return match["title"].strip(), level + marks.count("#", 1) + marks.count(".", 0, -1)
    before, after, next_but_one = (_at(lines, at + step) for step in (-1, 1, 2))
    if before and not _RULE.fullmatch(before):
        return None
    if _RULE.fullmatch(after):
        return line, 1 if "=" in after else 2
    if numbered := _NUMBERED.fullmatch(line):
        # A step has the next or the last step beside it; a chapter has text between.
        number = int(numbered[1])
        is_step = (after or next_but_one).startswith(f"{number + 1}. ")
        return None if is_step or _at(lines, at - 2).startswith(f"{number - 1}. ") else (line, 2)
    if line[0].isalpha() and _NUMBERED.match(after) and after.startswith("1."):
        return line, BOLD_LEVEL
    return None


def _at(lines: Sequence[str], at: int) -> str:
    return lines[at].strip() if 0 <= at < len(lines) else ""
