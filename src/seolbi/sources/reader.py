"""Reading the rows of one table file: which to keep, which to skip, and what a skipped one may hide."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, time, tzinfo
from functools import cache, lru_cache
from itertools import chain, islice

from seolbi.messages import Argument, Message, SeolbiError, message
from seolbi.plant.codes import code_key
from seolbi.sources.cells import TIMES, WORDS, CellReader, Values
from seolbi.sources.dates import DateOrder, looks_like_date, settle_order
from seolbi.sources.doubts import Flaws
from seolbi.sources.grid import Row
from seolbi.sources.layout import find_layout
from seolbi.sources.mapping import ColumnMapping
from seolbi.sources.protocol import Table
from seolbi.sources.words import IDENTIFYING, value_key, words

_SAMPLE_ROWS = 200
_CLOCK_SKEW_SECONDS = 60
_SEPARATOR = re.compile(r"[,;\t]")
_TIGHT_SEPARATOR = re.compile(r"[,;\t](?! )")
# What Excel leaves of a code such as 3-12 or 1E87.
_WAS_A_CODE = re.compile(
    r"(?:19|20)\d\d-\d\d-\d\d(?: 00:00:00)?|\d\d?월 \d\d?일|\d(?:\.\d+)?E\+\d+|\d{25,}"
    r"|\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
)
# The field whose readable value shows that a row's cells are in place.
_ANCHORS = {"alarms": "raised_at", "equipment": "state"}


class TableReader:
    """Knows rows, not file formats. Raises SeolbiError where the file as a whole cannot be read."""

    def __init__(
        self,
        table: Table,
        file: str,
        rows: Callable[[], Iterator[Row]],
        mapping: ColumnMapping | None,
        zone: tzinfo,
        *,
        from_file: bool = True,
    ) -> None:
        """A database's rows have their header first and their cells in place, and no spreadsheet has touched them."""
        self._from_file = from_file
        self._table, self._file, self._rows, self._zone = table, file, rows, zone
        self._given_order = mapping.date_order if mapping else None
        self._rest = rows()
        sample = list(islice(self._rest, _SAMPLE_ROWS))
        self.layout = find_layout(table, file, sample if from_file else sample[:1], mapping.columns if mapping else {})
        self.flaws = Flaws()
        self._sample = [row for row in sample if row[0] > self.layout.row or self._is_stray_record(row[1])]
        meanings = {str(field): own for field, own in mapping.values.items()} if mapping else {}
        self._cells = CellReader(table, self.layout, self._sample, meanings, zone, cache(self._date_order))
        self._key = IDENTIFYING[table][0]
        codes = dict.fromkeys((self._key, "code", "alarm_code", "substitute"))
        self._code_fields = [field for field in codes if field in self.layout.columns and from_file]
        self._width = len(self.layout.headers)
        widths = Counter(len(cells) for _, cells in self._sample)
        self._usual_width = min(widths, key=lambda width: (-widths[width], width), default=0)
        self._tracks_active = "cleared_at" in self.layout.columns
        is_settled = self._tracks_active or (mapping and "cleared_at" in mapping.columns)
        self._maybe_cleared = self._other_times() if table == "alarms" and not is_settled else []
        self._seen: dict[str, tuple[int, Values]] = {}
        self._unknown_words: set[str] = set()

    def records(self) -> Iterator[Values]:
        """Once only. `flaws` is complete when it ends."""
        for number, cells in chain(self._sample, self._rest):
            if not (self._from_file and self._is_decoration(cells)) and (values := self._record(number, cells)):
                yield values

    def _record(self, number: int, cells: list[str]) -> Values | None:
        if self._from_file and self._swallows_rows(cells):
            self._skip_swallowing(number, cells)
            return None
        values, unread = self._cells.read(cells)
        if self._from_file and self._is_misaligned(cells, values, unread):
            return self._skip_misaligned(number, cells, values)
        if not _identifies(values[self._key]):
            reason = self._about_cell("no_identity", number, cells, self._key)
            self.flaws.skip(reason)
            if self._is_active(values):
                self.flaws.doubt(reason, values["equipment_name"])
            return None
        for field in self._code_fields:
            if _WAS_A_CODE.fullmatch(values[field]):
                reason = self._about_cell("code_became_date", number, cells, field)
                if field == self._key:
                    self.flaws.skip(reason)
                    if self._table == "equipment" or self._is_active(values):
                        self.flaws.doubt(reason)
                    return None
                self.flaws.note(reason)
                values[field] = ""
        if "cleared_at" in unread:
            reason = self._about_cell("unread_cleared", number, cells, "cleared_at")
            self.flaws.skip(reason)
            self.flaws.doubt(reason, values["equipment"])
            return None
        for field in unread:
            self._note_unread(number, cells, field)
        if self._table == "alarms":
            return self._alarm(number, cells, values)
        if self._table == "equipment":
            values["state_text"] = self._cell(cells, "state")
        return values if self._table == "work_orders" else self._unique(number, cells, values)

    def _alarm(self, number: int, cells: list[str], values: Values) -> Values:
        raised, cleared = values["raised_at"], values["cleared_at"]
        values["active"] = self._is_active(values)
        if raised and cleared and cleared < raised and not self._may_follow(cleared, raised):
            # A log that keeps one row per alarm leaves the last clearing in place when it is raised again.
            reason = self._about_cell("cleared_before_raised", number, cells, "cleared_at")
            self.flaws.note(reason)
            self.flaws.doubt(reason, values["equipment"])
        for at in self._maybe_cleared if values["severity"] != "info" else ():
            if value_key(cell := "".join(cells[at : at + 1])) in words().blank or self._cells.says_open(cell):
                reason = message("sources.maybe_cleared", file=self._file, row=number, column=self.layout.headers[at])
                self.flaws.note(reason)
                self.flaws.doubt(reason, values["equipment"])
        return values

    def _is_active(self, values: Values) -> bool:
        return values["cleared_at"] is None if self._tracks_active else self._cells.says_open(values.get("status", ""))

    def _other_times(self) -> list[int]:
        """Columns of times whose headers are not understood, and hint that an alarm cleared then."""
        unused = map(self.layout.headers.index, filter(words().ending.search, self.layout.ignored))
        filled = {at: [cell for _, cells in self._sample for cell in cells[at : at + 1] if cell] for at in unused}
        return [at for at, cells in filled.items() if sum(map(looks_like_date, cells)) * 2 > len(cells)]

    def _may_follow(self, cleared: float, raised: float) -> bool:
        """Allows for a date with no time, the hour that repeats in autumn, and clocks a little apart."""
        local = datetime.fromtimestamp(cleared, self._zone)
        latest = local.replace(hour=23, minute=59) if local.time() == time() else local.replace(fold=1)
        return latest.timestamp() + _CLOCK_SKEW_SECONDS >= raised

    def _unique(self, number: int, cells: list[str], values: Values) -> Values | None:
        first_row, first = self._seen.setdefault(value_key(values[self._key]), (number, values))
        if first is values:
            return values
        if self._table == "equipment" and first["state"] != values["state"]:
            states = f"{first['state_text'] or '-'} / {values['state_text'] or '-'}"
            reason = self._about_cell("rival_states", number, cells, "id", first=first_row, states=states)
            self.flaws.doubt(reason, first["id"])
        else:
            reason = self._about_cell("duplicate", number, cells, self._key, first=first_row)
        self.flaws.skip(reason)
        return None

    def _is_stray_record(self, cells: list[str]) -> bool:
        """An alarm above the header, where sorting a sheet can leave it."""
        filled = sum(map(bool, cells)) >= max(3, len(self.layout.columns) - 2)
        return filled and looks_like_date(self._cell(cells, "raised_at"))

    def _is_decoration(self, cells: list[str]) -> bool:
        """A repeated header, a row of sums or a remark."""
        if cells == self.layout.headers:
            return True
        first = next(filter(None, cells))
        if _is_total(first):
            key = self._cell(cells, self._key)
            is_unnamed = not key or key == first or (self._key == "equipment" and key[0].isdigit())
            return is_unnamed and not any(map(looks_like_date, cells))
        return cells.count("") == len(cells) - 1 and words().remark_row.fullmatch(first) is not None

    def _swallows_rows(self, cells: list[str]) -> bool:
        """A stray quote that a later one closes is valid CSV, with whole rows inside one cell."""
        if not ("\n" in (text := "".join(cells)) or "\r" in text):
            return False
        # Where the stake is lower, prose is given the benefit of the doubt.
        separator = _SEPARATOR if self._table in _ANCHORS else _TIGHT_SEPARATOR
        needed = max(2, self._width - 1 - abs(self._width - len(cells)))
        return any(len(cell.splitlines()) > 1 and len(separator.findall(cell)) >= needed for cell in cells)

    def _is_misaligned(self, cells: list[str], values: Values, unread: list[str]) -> bool:
        """Exports do drop or add empty cells at the end of a row, so its width alone does not tell."""
        if any(cells[self._width :]):
            return True
        anchored = values.get(_ANCHORS.get(self._table, "")) is not None
        if len(cells) > self._width and (unread or not (anchored or len(cells) == self._usual_width)):
            return True
        if self._table != "alarms":
            return False
        columns = self.layout.columns
        if len(cells) != self._width and columns.get("message", self._width) < columns["equipment"]:
            return len(cells) != self._usual_width or not anchored
        if anchored:
            return False
        if len(cells) < self._width:
            return "raised_at" in columns or len(cells) < self._width - 1
        # One comma too many moves raised_at under cleared_at, and an active alarm looks cleared.
        if values["cleared_at"] is None or "raised_at" not in columns:
            return False
        if "severity" in columns and columns["severity"] < columns["raised_at"]:
            return values["severity"] is None
        return not any(map(str.isdigit, self._cell(cells, "raised_at")))

    def _skip_swallowing(self, number: int, cells: list[str]) -> None:
        lines = len("".join(cells).splitlines())
        reason = message("sources.open_quote", file=self._file, row=number, lines=lines)
        self.flaws.skip(reason)
        if self._tracks_active or self._table == "equipment":
            self.flaws.doubt(reason)

    def _skip_misaligned(self, number: int, cells: list[str], values: Values) -> Values | None:
        reason = message("sources.misaligned", file=self._file, row=number, cells=len(cells), width=self._width)
        self.flaws.skip(reason)
        if self._table == "equipment" and _identifies(values["id"]):
            self.flaws.doubt(reason, values["id"])
            # The machine still exists, and must not drop out of a report on the whole plant.
            bare = self._cells.read(cells[: self.layout.columns["id"] + 1])[0]
            return bare | {"state_text": ""} if value_key(values["id"]) not in self._seen else None
        if self._tracks_active and not self._is_cleared_one_cell_on(cells, values):
            self.flaws.doubt(reason, values["equipment"], " ".join(cells))
        return None

    def _is_cleared_one_cell_on(self, cells: list[str], values: Values) -> bool:
        if len(cells) != self._width + 1 or values["raised_at"] is not None:
            return False
        moved = self._cells.read(cells[1:])[0]
        return None not in (moved["raised_at"], moved["cleared_at"]) and moved["raised_at"] <= moved["cleared_at"]

    def _note_unread(self, number: int, cells: list[str], field: str) -> None:
        if field not in WORDS:
            kind = "unread_time" if field in TIMES else "unread_number"
            self.flaws.note(self._about_cell(kind, number, cells, field))
        elif (word := self._cell(cells, field)) not in self._unknown_words:
            self._unknown_words.add(word)
            self.flaws.note(self._about_cell(f"unknown_{field}", number, cells, field))

    def _date_order(self) -> DateOrder:
        if self._given_order:
            return self._given_order
        fields = [field for field in TIMES if field in self.layout.columns]
        rows = (cells for number, cells in self._rows() if number > self.layout.row)
        if order := settle_order(self._cell(cells, field) for cells in rows for field in fields):
            return order
        columns = ", ".join(map(self.layout.header, fields))
        raise SeolbiError("sources.date_order", file=self._file, column=columns, table=self._table)

    def _cell(self, cells: list[str], field: str) -> str:
        at = self.layout.columns.get(field, len(cells))
        return cells[at] if at < len(cells) else ""

    def _about_cell(self, name: str, number: int, cells: list[str], field: str, **more: Argument) -> Message:
        value = " ".join(self._cell(cells, field).split())[:60]
        column = self.layout.header(field)
        return message(f"sources.{name}", file=self._file, row=number, column=column, value=value, **more)


@lru_cache(maxsize=8192)
def _identifies(cell: str) -> bool:
    key = value_key(cell)
    return bool(code_key(cell)) and key not in words().blank and key not in words().no_machine


@lru_cache(maxsize=8192)
def _is_total(cell: str) -> bool:
    return len(cell) < 60 and words().total_row.fullmatch(cell.strip("[]<>() ")) is not None
