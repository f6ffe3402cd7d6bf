"""One of the operator's queries, as a subquery that Seolbi's filters wrap with bound parameters."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Select, bindparam, column, false, func, literal_column, or_, select, text
from sqlalchemy.sql.elements import quoted_name
from sqlalchemy.types import NullType

from seolbi.messages import SeolbiError
from seolbi.plant.codes import code_key
from seolbi.sources.cells import Values
from seolbi.sources.doubts import Flaws
from seolbi.sources.grid import Row
from seolbi.sources.layout import find_layout
from seolbi.sources.live.feed import TableRead
from seolbi.sources.live.settings import Query
from seolbi.sources.live.sql.database import Database
from seolbi.sources.protocol import Table, Where
from seolbi.sources.reader import TableReader

_DAY = timedelta(days=1)
_DATE_AS_TEXT = re.compile(r"(?:19|20)\d\d([-./]?)\d\d\1\d\d")
_NOT_YET = re.compile(r"(?:0000|0001|1753|1899|1900|1970|2999|9999)-\d\d-\d\d|99991231\d{0,6}$")
_FIELDS = {"alarms": ("raised_at", "code", "message"), "work_orders": ("date", "alarm_code", "type")}
_SPARE_ROWS = 100  # beyond a limit, for rows without a time, which some databases sort first


def everything_in(query: Query) -> Select[Any]:
    written = query.query.strip().rstrip(";")
    if not re.search(r"(?i)\bselect\b", written):
        written = f"SELECT * FROM {written}"
    # The line break ends a comment on the query's last line.
    return select(literal_column("*")).select_from(text(f"({written}\n) seolbi_rows"))


def cell(value: object) -> str:
    """As a file would have it, so that one reader's rules hold for both."""
    if isinstance(value, float | Decimal):
        return f"{Decimal(str(value)).normalize():f}"
    return "" if value is None else value.isoformat() if isinstance(value, date) else str(value).strip()


class View:
    def __init__(self, table: Table, query: Query, database: Database, name: str, zone: ZoneInfo) -> None:
        self.table, self._query, self._database, self._zone = table, query, database, zone
        self._name = f"{name}.{table}"
        self._all = everything_in(query)
        self._headers: dict[str, str] = {}
        # Of a history: its machines and codes as the database has them, and a value of each column of times.
        self.machines: dict[str, Any] = {}
        self._raw_codes: dict[str, Any] = {}
        self._times: dict[str, Any] = {}
        self.codes: dict[str, str] = {}
        self.types: list[str] = []

    @property
    def meanings(self) -> Mapping[str, str]:
        """The operator's own, for types of work."""
        return self._query.values.get("type", {})

    def has(self, field: str) -> bool:
        return field in self._headers

    def survey(self) -> None:
        headers, _ = self._database.rows(self._all.where(false()))
        layout = find_layout(self.table, self._name, [(0, headers)], self._query.columns)
        self._headers = {field: layout.header(field) for field in layout.columns}
        when, code, words = _FIELDS[self.table]
        keys = [f for f in ("equipment", code, "type") if f in self._headers]
        maxima = [f for f in (when, "cleared_at", words) if f in self._headers and f not in keys]
        columns = [*map(self._column, keys), *(func.max(self._column(field)) for field in maxima)]
        _, rows = self._database.rows(self._all.with_only_columns(*columns).group_by(*columns[: len(keys)]))
        found = [dict(zip((*keys, *maxima), row, strict=True)) for row in rows]
        self.machines = {cell(row["equipment"]): row["equipment"] for row in found if cell(row["equipment"])}
        self._raw_codes = {cell(row[code]): row[code] for row in found if cell(row.get(code))}
        times = {field: [row[field] for row in found if row.get(field)] for field in (when, "cleared_at")}
        self._times = {field: min(values, key=_is_no_time) for field, values in times.items() if values}
        self.codes = {cell(row[code]): cell(row.get("message")) for row in found if cell(row.get(code))}
        self.types = sorted({cell(row.get("type")) for row in found} - {""})

    def whole(self) -> tuple[list[Values], TableRead, Flaws]:
        return self._read(self._all)

    def first_row(self) -> str:
        headers, rows = self._database.rows(self._all, 1)
        return ", ".join(f"{name}={cell(value)[:40]}" for row in rows for name, value in zip(headers, row, strict=True))

    def active(self) -> tuple[list[Values], TableRead, Flaws]:
        """Of a history, what is still open."""
        rows, read, flaws = self._read(self._all.where(*self._not_cleared_before(None)))
        return [row for row in rows if row["active"]], read, flaws

    def matching(self, where: Where, limit: int | None) -> list[Values]:
        """A day wider than asked on each side, whatever the database's time zone; the caller filters exactly."""
        when, code, _ = _FIELDS[self.table]
        statement = self._all.where(*self._conditions(where, when, code))
        is_exact = not (where.until or where.severity or where.type) and (not where.code or code in self._headers)
        if limit and is_exact and when in self._headers:
            return self._read(statement.order_by(self._column(when).desc()), limit + _SPARE_ROWS)[0]
        return self._read(statement)[0]

    def _conditions(self, where: Where, when: str, code: str) -> Iterator[ColumnElement[bool]]:
        if where.equipment is not None:
            yield self._among("equipment", self.machines, where.equipment)
        if where.code and code in self._headers:
            spellings = [each for each in self._raw_codes if code_key(each) == code_key(where.code)]
            yield self._among(code, self._raw_codes, [where.code, *spellings])
        if where.since and when in self._times:
            yield self._column(when) >= self._bound(when, where.since - _DAY)
        if where.until and when in self._times:
            yield self._column(when) < self._bound(when, where.until + 2 * _DAY)
        if where.open_at:
            yield from self._not_cleared_before(where.open_at - _DAY)

    def _among(self, field: str, known: dict[str, Any], wanted: Collection[str]) -> ColumnElement[bool]:
        is_text = all(isinstance(value, str) for value in known.values())
        values = [known.get(each, each) for each in wanted if each in known or is_text]
        return self._column(field).in_(bindparam(None, values, NullType(), expanding=True)) if values else false()

    def _not_cleared_before(self, moment: datetime | None) -> Iterator[ColumnElement[bool]]:
        """Databases write 1900-01-01, 9999-12-31 or an empty text for "not yet", as well as NULL."""
        if "cleared_at" not in self._headers:
            yield false()
        elif "cleared_at" in self._times and not _is_no_time(self._times["cleared_at"]):
            cleared = self._column("cleared_at")
            early, late = (
                self._bound("cleared_at", each) for each in (datetime(1971, 1, 1), moment or datetime(2099, 1, 1))
            )
            # A table with one row for each alarm keeps the last clearing when it is raised again.
            is_comparable = type(self._times.get("raised_at")) is type(self._times["cleared_at"])
            again = [cleared < self._column("raised_at")] if is_comparable else []
            yield or_(cleared.is_(None), cleared < early, cleared >= late, *again)

    def _bound(self, field: str, moment: datetime) -> Any:
        """That day's start, in the column's own form."""
        like, day = self._times[field], datetime(moment.year, moment.month, moment.day)
        value: object = day
        if isinstance(like, str) and (written := _DATE_AS_TEXT.match(like)):
            value = day.strftime(written[1].join(["%Y", "%m", "%d"]))
        elif isinstance(like, int | float | Decimal) and not _is_no_time(like):
            value = int(day.timestamp()) * (1000 if like > 10**12 else 1)
        elif not isinstance(like, date):
            raise SeolbiError("live.not_a_time", column=self._headers[field], value=cell(like)[:40])
        return bindparam(None, value, NullType())

    def _column(self, field: str) -> ColumnElement[Any]:
        header = self._headers[field]
        return column(header if header.isascii() and header.islower() else quoted_name(header, True))

    def _read(self, statement: Select[Any], limit: int | None = None) -> tuple[list[Values], TableRead, Flaws]:
        headers, rows = self._database.rows(statement, limit)

        def numbered() -> Iterator[Row]:
            cleared = headers.index(self._headers["cleared_at"]) if self.has("cleared_at") else None
            for number, row in enumerate((headers, *rows)):
                cells = list(map(cell, row))
                if cleared is not None and _NOT_YET.match(cells[cleared]):
                    cells[cleared] = ""
                if any(cells):
                    yield number, cells

        reader = TableReader(self.table, self._name, numbered, self._query, self._zone, from_file=False)
        values, flaws = list(reader.records()), reader.flaws
        self._headers = {field: reader.layout.header(field) for field in reader.layout.columns}
        problems = (*flaws.skipped_rows, *flaws.unread_cells)
        return values, TableRead(self._headers, len(values), flaws.skipped, problems), flaws


def _is_no_time(value: object) -> bool:
    if isinstance(value, int | float | Decimal):
        return not (10**9 <= value < 2 * 10**9 or 10**12 <= value < 2 * 10**12)
    return not (isinstance(value, date) or _DATE_AS_TEXT.match(str(value)))
