"""One PDF page as lines and tables, by where things stand on it and not by the order in the file."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pdfplumber.page import Page
from pdfplumber.utils.clustering import cluster_objects

from seolbi.manuals.splitting.tables import is_header

Word = dict[str, Any]

_HAIRLINE = 2.5  # points; a filled rectangle thicker than this is shading, not a rule
_BOLD = re.compile(r"(?i)bold|black|heavy")


@dataclass(frozen=True)
class Line:
    text: str
    top: float
    bottom: float
    size: float
    is_bold: bool


@dataclass(frozen=True)
class Cells:
    rows: list[list[str]]
    top: float
    bottom: float


def read_page(page: Page) -> list[Line | Cells]:
    """From top to bottom; on a page of two columns, the left one first."""
    words = page.extract_words(x_tolerance_ratio=0.15, return_chars=True)
    words = [word for word in words if word["upright"]]
    ruled = []
    for table in page.filter(_is_not_shading).find_tables():
        inside = [word for word in words if _is_within(word, table.bbox)]
        rows = [
            [_text([w for w in inside if cell and _is_within(w, cell)]) for cell in row.cells] for row in table.rows
        ]
        if sum(sum(map(bool, row)) > 1 for row in rows):
            ruled.append(Cells(_without_empty_columns(rows), table.bbox[1], table.bbox[3]))
            taken = set(map(id, inside))
            words = [word for word in words if id(word) not in taken]
    lines = _in_lines(words)
    if not ruled and not any(map(_header_cells, lines)) and (gutter := _gutter(lines, page.width)):
        sides = ([word for word in words if (word["x0"] > gutter) == right] for right in (False, True))
        return [_line(line) for side in sides for line in _in_lines(side)]
    return sorted([*ruled, *_with_unruled_tables(lines)], key=lambda item: item.top)


def _is_not_shading(item: Word) -> bool:
    is_shape = item["object_type"] in ("rect", "curve")
    return item["object_type"] != "char" and (
        not is_shape or item["stroke"] or min(item["width"], item["height"]) < _HAIRLINE
    )


def _is_within(word: Word, box: Sequence[float]) -> bool:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(box[0] <= x < box[2] and box[1] <= y < box[3])


def _in_lines(words: list[Word]) -> list[list[Word]]:
    lines = cluster_objects(words, lambda word: (word["top"] + word["bottom"]) / 2, 3)
    return [sorted(line, key=lambda word: word["x0"]) for line in lines]


def _text(words: list[Word]) -> str:
    return "\n".join(" ".join(word["text"] for word in line) for line in _in_lines(words))


def _line(words: list[Word]) -> Line:
    chars = [char for word in words for char in word["chars"]]
    size = Counter(round(char["size"], 1) for char in chars).most_common(1)[0][0]
    text = "  ".join(" ".join(word["text"] for word in run) for run in _runs(words))
    top, bottom = min(word["top"] for word in words), max(word["bottom"] for word in words)
    return Line(text, top, bottom, size, all(_BOLD.search(char["fontname"]) for char in chars))


def _runs(line: list[Word]) -> list[list[Word]]:
    """Split where the gap is wider than a space could be."""
    runs = [[line[0]]]
    for before, word in pairwise(line):
        if word["x0"] - before["x1"] > word["height"]:
            runs.append([])
        runs[-1].append(word)
    return runs


def _without_empty_columns(rows: list[list[str]]) -> list[list[str]]:
    """Rules that do not quite meet leave slivers, which put a header and its cells in different columns."""
    columns: list[list[str]] = []
    for column in map(list, zip(*rows, strict=True)):
        if columns and not any(a and b for a, b in zip(columns[-1], column, strict=True)):
            columns[-1] = [a or b for a, b in zip(columns[-1], column, strict=True)]
        else:
            columns.append(column)
    return [list(row) for row in zip(*columns, strict=True)]


def _header_cells(line: list[Word]) -> list[list[Word]]:
    runs = _runs(line)
    return runs if len(runs) > 1 and is_header([_text(run) for run in runs]) else []


def _with_unruled_tables(lines: list[list[Word]]) -> Iterator[Line | Cells]:
    """Under a line of column headers, text stays in its columns, and a row starts in the first."""
    at = 0
    while at < len(lines):
        header, end = _header_cells(lines[at]), at + 1
        edges = [(left[-1]["x1"] + 3 * right[0]["x0"]) / 4 for left, right in pairwise(header)]
        rows: list[list[list[Word]]] = []
        while header and end < len(lines) and _keeps_to(lines[end], header, lines[end - 1]):
            if not rows or lines[end][0]["x0"] < edges[0]:
                rows.append([[] for _ in header])
            runs = _runs(lines[end])
            for column, run in enumerate(runs):
                for word in run:
                    rows[-1][column if len(runs) == len(header) else bisect(edges, word["x0"])].append(word)
            end += 1
        if rows:
            yield Cells(
                [list(map(_text, row)) for row in (header, *rows)], lines[at][0]["top"], lines[end - 1][0]["bottom"]
            )
        else:
            yield _line(lines[at])
        at = end


def _keeps_to(line: list[Word], header: list[list[Word]], before: list[Word]) -> bool:
    first = _runs(line)[0]
    crosses = first[0]["x0"] < header[0][-1]["x1"] and first[-1]["x1"] > header[1][0]["x0"] and len(_runs(line)) == 1
    return (
        not crosses
        and line[0]["top"] - before[0]["bottom"] < 3 * line[0]["height"]
        and line[0]["height"] < header[0][0]["height"] * 1.2
    )


def _gutter(lines: list[list[Word]], width: float) -> float | None:
    """An empty strip down the middle, with running text on both sides."""
    for x in (width * share / 100 for share in sorted(range(44, 57), key=lambda share: abs(share - 50))):
        crossing = sum(any(run[0]["x0"] < x + 3 and x - 3 < run[-1]["x1"] for run in _runs(line)) for line in lines)
        long = Counter(
            run[0]["x0"] > x for line in lines for run in _runs(line) if run[-1]["x1"] - run[0]["x0"] > width / 4
        )
        if crossing <= len(lines) / 15 and min(long[False], long[True]) >= 8:
            return x
    return None
