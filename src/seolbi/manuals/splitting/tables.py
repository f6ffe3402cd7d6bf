"""Tables: which column is what, and which rows are entries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from seolbi.manuals.blocks import Row, Table
from seolbi.manuals.splitting.labels import EXPLAINING, whole_label
from seolbi.manuals.splitting.titles import ABOUT_ALARMS, cell_codes, opening_claim
from seolbi.manuals.splitting.words import COLUMNS, TITLES, any_of, squeezed
from seolbi.plant.codes import normalise

_HEADER_WITHIN = 20
_LONGEST_HEADER = 40
_FIELDS = ("symptom", "cause", "remedy", "parts", "duration")
_ALARM = re.compile(rf"{any_of(TITLES['alarm'])}s?", re.IGNORECASE)
# A short English word must stand alone: `no` is not in `Note`.
_COLUMN_WORDS = {
    role: re.compile(
        "|".join(
            rf"\b{word}\b" if word.isalpha() and word.isascii() and len(word) < 3 else any_of([word]) for word in words
        ),
        re.IGNORECASE,
    )
    for role, words in COLUMNS.items()
}


@dataclass
class Record:
    """A row, with the rows that continue it."""

    codes: tuple[str, ...]
    title: str
    page: int | None
    lines: list[str] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)


class Grid:
    def __init__(self, table: Table, *, of_alarms: bool) -> None:
        """`of_alarms` says that the table lies where alarms are expected, so that headers may be vague."""
        rows = _upright([row for row in table.rows if any(map(str.isalnum, "".join(row.cells)))])
        at = _header_position(rows)
        self._headers = [" ".join(cell.strip("*_ ").split()) for cell in rows[at].cells] if at >= 0 else []
        self._roles = [_column_role(header) for header in self._headers]
        if (counts := self._column("quantity")) and "parts" not in self._roles and not self._roles[counts - 1]:
            self._roles[counts - 1] = "parts"  # whatever it is called, it is what is counted
        self._rows = [row for row in rows[at + 1 :] if at < 0 or row.cells != rows[at].cells]
        self.explains = not EXPLAINING.isdisjoint(self._roles)
        self.is_contents = "page" in self._roles and not self.explains and bool(table.text)
        self._code_at = self._code_column(of_alarms)
        self.has_codes = self._code_at is not None
        self.has_symptoms = self.explains and not {"symptom", "title"}.isdisjoint(self._roles)

    def records(self) -> Iterator[Record]:
        record = None
        for row in self._rows:
            first = next(filter(None, row.cells))
            if squeezed(first) in TITLES["totals"] or (sum(map(bool, row.cells)) == 1 and not record):
                continue
            codes, title = self._codes(row), self._title(row)
            if not self._continues(record, row, codes, title):
                if record:
                    yield record
                record = Record(codes, title or ("" if codes else first), row.page)
            if record:
                self._add(record, row)
        if record:
            yield record

    def fields(self) -> dict[str, str]:
        """The whole table as one entry's."""
        record = Record((), "", None)
        for row in self._rows:
            self._add(record, row)
        return record.fields

    def _continues(self, record: Record | None, row: Row, codes: tuple[str, ...], title: str) -> bool:
        """Merged cells come out empty, or repeated."""
        if not record or not self._headers:
            return False
        if codes:
            return codes == record.codes and title in ("", record.title)
        return not _cell(row, self._code_at) and title in ("", record.title) and not row.cells[0]

    def _add(self, record: Record, row: Row) -> None:
        for at, cell in enumerate(row.cells):
            header, role = (self._headers[at], self._roles[at]) if at < len(self._headers) else ("", None)
            line = f"{header}: {cell}" if header else cell
            if cell.strip("-– ") and line not in record.lines:
                record.lines.append(line)
                if role in _FIELDS:
                    cell = _counted(cell, _cell(row, self._column("quantity"))) if role == "parts" else cell
                    record.fields[role] = f"{record.fields.get(role, '')}\n{cell}".lstrip("\n")

    def _codes(self, row: Row) -> tuple[str, ...]:
        codes = cell_codes(_cell(row, self._code_at))
        subcode = _cell(row, self._column("subcode")).strip("[]")
        return tuple(f"{code}[{subcode}]" for code in codes) if subcode.strip("-") else codes

    def _title(self, row: Row) -> str:
        at = self._column("title", "symptom")
        if at is None and self._code_at is not None and self._roles[self._code_at + 1 :][:1] in (["alarm"], [None]):
            at = self._code_at + 1  # as under "Display | Error"
        if at is None and self._code_at is not None and not self.explains:
            at = self._code_at + 1
        claim = opening_claim(_cell(row, self._code_at))
        return " ".join((_cell(row, at) or (claim.rest if claim else "")).split()).strip("*:- ")

    def _column(self, *roles: str) -> int | None:
        return next((self._roles.index(role) for role in roles if role in self._roles), None)

    def _code_column(self, of_alarms: bool) -> int | None:
        if self._roles[:1] in (["parts"], ["setting"]) and not self.explains and "alarm" not in self._roles:
            return None
        expected = of_alarms or self.explains
        for role in ("alarm", "code", "number", "symptom", "title", None):
            for at in range(max((len(row.cells) for row in self._rows), default=0)):
                if (self._roles[at] if at < len(self._roles) else None) != role:
                    continue
                cells = [cell for row in self._rows[:200] if (cell := _cell(row, at))]
                if role == "alarm" or (role == "code" and expected):
                    fitting = sum(bool(cell_codes(cell)) and not _is_word(cell) for cell in cells)
                elif expected and (role == "number" or at == 0) and not _counts_rows(cells):
                    fitting = sum(_is_surely_code(cell, numbered=role == "number") for cell in cells)
                else:
                    continue
                if fitting * 2 > len(cells):
                    return at
        return None


def is_header(cells: Sequence[str]) -> bool:
    """Of a table of alarms or symptoms."""
    roles = [_column_role(" ".join(cell.split())) for cell in cells if cell and len(cell.split()) < 5]
    known = set(filter(None, roles))
    is_about_faults = (
        "alarm" in known or ("cause" in known and "remedy" in known) or ("code" in known and len(known) > 2)
    )
    return is_about_faults and len(known) > 1 and len(roles) == sum(map(bool, cells)) and not _is_data(cells[0])


def _cell(row: Row, at: int | None) -> str:
    return row.cells[at] if at is not None and at < len(row.cells) else ""


def _counted(parts: str, quantities: str) -> str:
    """With each part's quantity beside it, where that has a column of its own."""
    items, counts = re.split(r"\n|, ?", parts), re.findall(r"\d+(?:\.\d+)?", quantities)
    counts = counts * len(items) if len(counts) == 1 and re.search(r"(?i)각|each", quantities) else counts
    return (
        "\n".join(f"{item} ×{n}" for item, n in zip(items, counts, strict=True)) if len(items) == len(counts) else parts
    )


def _is_word(cell: str) -> bool:
    return cell.isalpha() and len(cell) > 4 and not cell.isupper()


def _is_surely_code(cell: str, *, numbered: bool = False) -> bool:
    claim = opening_claim(cell)
    if claim is None:
        return numbered and cell.isdigit()
    return claim.form != "plain" or not claim.rest.strip()


def _counts_rows(cells: Sequence[str]) -> bool:
    return list(cells) == [str(number) for number in range(1, len(cells) + 1)]


def _column_role(header: str) -> str | None:
    if len(header) > _LONGEST_HEADER:
        return None
    if (label := whole_label(header)) in _FIELDS:
        return label
    if squeezed(re.sub(r"\(.*\)", "", header)) in TITLES["quantity"]:
        return "quantity"
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", normalise(header))
    role = next((role for role, pattern in _COLUMN_WORDS.items() if pattern.search(words)), None)
    if _ALARM.fullmatch(words) or (role in ("code", "number") and ABOUT_ALARMS.search(_unnumbered(words))):
        return "alarm"
    return role


def _unnumbered(header: str) -> str:
    return _COLUMN_WORDS["code"].sub("", header)


def _header_position(rows: Sequence[Row]) -> int:
    """Titles may lie above the header. -1 for a table that has none."""
    fallback = None
    for at, row in enumerate(rows[:_HEADER_WITHIN]):
        cells = list(filter(None, row.cells))
        if len(cells) < 2:
            continue
        if _is_data(cells[0]):
            break
        if sum(_column_role(cell) is not None for cell in cells) >= 2:
            return at
        fallback = at if fallback is None or len(cells) > sum(map(bool, rows[fallback].cells)) else fallback
    return -1 if fallback is None else fallback


def _is_data(cell: str) -> bool:
    claim = opening_claim(cell)
    return cell.isdigit() or bool(claim and not claim.rest.strip() and not _column_role(cell))


def _upright(rows: list[Row]) -> list[Row]:
    """A card of `label | value` rows is a table of one row."""
    if len(rows) < 2 or any(len(row.cells) != 2 for row in rows):
        return rows
    if not any(whole_label(row.cells[0]) in EXPLAINING for row in rows[1:]):
        return rows
    pairs = rows[1:] if all(map(_column_role, rows[0].cells)) and not _is_data(rows[0].cells[1]) else rows
    return [Row(tuple(row.cells[side] for row in pairs), rows[0].page) for side in (0, 1)]
