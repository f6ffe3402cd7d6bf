"""The rows of table files in SQLite, file by file.

Machines and codes are kept as each file spells them, so a change to one never rewrites another's rows.
"""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from seolbi.messages import Message
from seolbi.sources import survey
from seolbi.sources.cells import Values
from seolbi.sources.doubts import Doubt
from seolbi.sources.protocol import FileInfo, Table

VERSION = 3  # raise it when the same file would be read differently
SCHEMA = (
    """
CREATE TABLE files (id INTEGER PRIMARY KEY, holds TEXT, name TEXT, signature TEXT, summary TEXT,
                    UNIQUE (holds, name));
CREATE TABLE equipment (file INTEGER, id TEXT, name TEXT, line TEXT, model TEXT, kind TEXT,
                        state TEXT, state_text TEXT, utilization REAL, aliases TEXT, downtime_cost REAL);
CREATE TABLE parts (file INTEGER, code TEXT, name TEXT, stock REAL, min_stock REAL, price REAL,
                    location TEXT, lead_days REAL, substitute TEXT);
CREATE TABLE alarms (file INTEGER, equipment TEXT, code TEXT, message TEXT, severity TEXT,
                     raised_at REAL, cleared_at REAL, active INTEGER, shared INTEGER DEFAULT 0);
CREATE INDEX alarms_by_machine ON alarms (equipment, raised_at);
CREATE INDEX alarms_by_time ON alarms (raised_at);
CREATE INDEX alarms_active ON alarms (equipment, raised_at) WHERE active;
CREATE TABLE work_orders (file INTEGER, equipment TEXT, id TEXT, date REAL, type TEXT, description TEXT,
                          alarm_code TEXT, hours REAL, cost REAL, shared INTEGER DEFAULT 0);
CREATE INDEX work_orders_by_machine ON work_orders (equipment, date);
CREATE INDEX work_orders_by_time ON work_orders (date);
CREATE INDEX work_orders_by_code ON work_orders (alarm_code, equipment);
CREATE TABLE unsettled (holds TEXT PRIMARY KEY);
"""
    + survey.SCHEMA
)


@dataclass(frozen=True)
class Names:
    """The distinct names in a file's rows, so that knowing them never takes a scan."""

    machines: dict[str, str]  # as written: its name or ""
    active: dict[str, None]  # the machines with active alarms; an ordered set, as is `types`
    codes: dict[str, str]  # as written: a message of it or ""
    types: dict[str, None]

    @classmethod
    def none(cls) -> "Names":
        return cls({}, {}, {}, {})

    def add(self, values: Values) -> None:
        machine = values["equipment"]
        if not self.machines.get(machine):
            self.machines[machine] = values["equipment_name"]
        if values.get("active"):
            self.active[machine] = None
        if (code := values.get("code") or values.get("alarm_code")) and not self.codes.get(code):
            self.codes[code] = values.get("message", "")
        if kind := values.get("type"):
            self.types[kind] = None


@dataclass(frozen=True)
class Summary:
    """All that is known of a file without looking at its rows."""

    info: FileInfo
    names: Names
    doubts: tuple[Doubt, ...] = ()


FileKey = tuple[Table, str]


def signatures(db: sqlite3.Connection) -> dict[FileKey, str]:
    """What each indexed file looked like when it was read."""
    rows = db.execute("SELECT holds, name, signature FROM files")
    return {(table, name): signature for table, name, signature in rows}


def load_summary(db: sqlite3.Connection, key: FileKey) -> Summary:
    data = json.loads(db.execute("SELECT summary FROM files WHERE holds = ? AND name = ?", key).fetchall()[0][0])
    info = data["info"]
    info["modified"] = datetime.fromisoformat(info["modified"])
    info["ignored_columns"] = tuple(info["ignored_columns"])
    info["problems"] = tuple(map(Message.from_json, info["problems"]))
    info["error"] = info["error"] and Message.from_json(info["error"])
    doubts = (Doubt(**doubt | {"reason": Message.from_json(doubt["reason"])}) for doubt in data["doubts"])
    return Summary(FileInfo(**info), Names(**data["names"]), tuple(doubts))


def unsettled(db: sqlite3.Connection) -> list[Table]:
    """The tables whose rows have changed since their overlaps were marked."""
    return [table for (table,) in db.execute("SELECT holds FROM unsettled")]


def settle(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM unsettled")


def remove_file(db: sqlite3.Connection, key: FileKey) -> None:
    db.execute("REPLACE INTO unsettled VALUES (?)", key[:1])
    for (file,) in db.execute("SELECT id FROM files WHERE holds = ? AND name = ?", key).fetchall():
        db.execute("DELETE FROM files WHERE id = ?", (file,))
        if db.execute("SELECT 1 FROM files WHERE holds = ?", key[:1]).fetchone():
            db.execute(f"DELETE FROM {key[0]} WHERE file = ?", (file,))
        else:
            db.execute(f"DELETE FROM {key[0]}")  # far quicker than row by row


def add_rows(db: sqlite3.Connection, key: FileKey, records: Iterator[Values]) -> tuple[int, Names]:
    """How many rows there were, and the names in them."""
    table, names = key[0], Names.none()
    file = db.execute("INSERT INTO files (holds, name) VALUES (?, ?)", key).lastrowid
    fields = [name for _, name, *_ in db.execute(f"PRAGMA table_info({table})") if name not in ("file", "shared")]

    def rows() -> Iterator[list[object]]:
        for values in records:
            if "equipment" in values:
                names.add(values)
            yield [values[field] for field in fields]

    # Sorting once at the end is quicker than keeping an index in order, and grows with the rows alone.
    is_empty = not db.execute(f"SELECT 1 FROM {table}").fetchone()
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ?"
    deferred = db.execute(query, (table,)).fetchall() if is_empty else []
    for name, _ in deferred:
        db.execute(f"DROP INDEX {name}")
    added = db.executemany(
        f"INSERT INTO {table} (file, {', '.join(fields)}) VALUES ({file}{', ?' * len(fields)})", rows()
    )
    for _, definition in deferred:
        db.execute(definition)
    return added.rowcount, names


def save_summary(db: sqlite3.Connection, key: FileKey, signature: str, summary: Summary) -> None:
    db.execute(
        "INSERT INTO files (holds, name, signature, summary) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (holds, name) DO UPDATE SET signature = excluded.signature, summary = excluded.summary",
        (*key, signature, json.dumps(summary, default=_to_json)),
    )


def _to_json(value: object) -> Any:
    if isinstance(value, Message):
        return value.to_json()
    return value.isoformat() if isinstance(value, datetime) else vars(value)
