"""A CSV or TSV file as numbered rows of cells."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from seolbi.sources import limits
from seolbi.sources.text import read_text

Row = tuple[int, list[str]]

HEAD_ROWS = 30  # among which the header is looked for
_DELIMITERS = "\t;,"
_SAMPLE_LINES = 100
_EXCEL_HINT = re.compile(r"sep=([\t;,])\s*")


def read_rows(path: Path) -> Iterator[Row]:
    """Rows that hold anything, numbered as a spreadsheet shows them, with their cells trimmed."""
    limits.check_size(path, limits.FILE_MB)
    data = read_text(path).encode()  # StringIO would hold four bytes a character
    limits.check_rows(path, data.count(b"\n") or data.count(b"\r"))
    with io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="") as lines:
        sample = list(islice(lines, _SAMPLE_LINES))
        lines.seek(0)
        if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
            delimiter = hint[1]
            next(lines)
        else:
            delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(sample, candidate))
        for number, record in enumerate(_records(lines, delimiter), 1):
            cells = [cell.strip().replace("\xa0", " ") for cell in record]
            if any(cells):
                yield number, cells


def _regularity(sample: list[str], delimiter: str) -> int:
    """High where many rows split into the same few cells or more; commas in prose split them unevenly."""
    widths = Counter(len(record) for record in _records(iter(sample), delimiter))
    return max((rows * min(width, 4) for width, rows in widths.items() if width > 1), default=0)


def _records(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    """A broken quote spoils only its own line: the lines that it took in are read again."""
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            yield line

    while True:
        try:
            for record in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                taken.clear()
                yield record
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            yield _split_leniently(taken[0], delimiter)
            taken.clear()


def _split_leniently(line: str, delimiter: str) -> list[str]:
    if line.count('"') % 2 == 0:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip().strip('"') for cell in line.split(delimiter)]
