"""The index's tables, and what is written to and read from them."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from seolbi.manuals.entry import Entry, Listing
from seolbi.manuals.index.terms import PROCEDURE_TOKEN, tokens
from seolbi.manuals.subcodes import covered_by, is_family
from seolbi.messages import Message

# Raise it when readers, the splitter or the word lists would index an unchanged file differently.
VERSION = 3
SCHEMA = """
CREATE TABLE files (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE, model TEXT, stamp TEXT,
    entries INTEGER, error TEXT, problems TEXT
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, file_id INTEGER, section TEXT, text TEXT, page INTEGER, codes TEXT, kind TEXT,
    cause TEXT, remedy TEXT, parts TEXT, duration TEXT
);
CREATE INDEX entries_by_file ON entries (file_id);
CREATE TABLE codes (code TEXT, file_id INTEGER, entry_id INTEGER, breadth INTEGER);
CREATE INDEX codes_by_file ON codes (file_id);
CREATE INDEX codes_by_code ON codes (code);
CREATE VIRTUAL TABLE words USING fts5 (title, lead, body, chapters, tokenize = 'porter unicode61');
"""
EXACT, RANGE, FAMILY = range(3)
_ENTRY = (
    "SELECT name, section, text, page, model, codes, kind, cause, remedy, parts, duration"
    " FROM entries JOIN files ON files.id = file_id"
)


@dataclass(frozen=True)
class ManualFile:
    name: str  # relative to the plant folder
    model: str
    entries: int
    error: Message | None = None  # why it could not be read; any entries are then the last known
    problems: tuple[Message, ...] = ()

    @property
    def unread_pages(self) -> list[Message]:
        return [problem for problem in self.problems if problem.key.startswith("manuals.pages_")]


def stamps(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT name, stamp FROM files"))


def files(db: sqlite3.Connection) -> dict[int, ManualFile]:
    rows = db.execute("SELECT id, name, model, entries, error, problems FROM files ORDER BY name")
    return {
        id: ManualFile(name, model, count, next(iter(_messages(error)), None), _messages(problems))
        for id, name, model, count, error, problems in rows
    }


def add_file(db: sqlite3.Connection, file: ManualFile, stamp: str, listings: Iterable[Listing]) -> None:
    file_id = db.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (file.name, file.model, stamp, file.entries, _json(filter(None, [file.error])), _json(file.problems)),
    ).lastrowid
    for listing in listings:
        entry = listing.entry
        entry_id = db.execute(
            "INSERT INTO entries VALUES (NULL, :file_id, :section, :text, :page, :codes, :kind,"
            " :cause, :remedy, :parts, :duration)",
            vars(entry) | {"file_id": file_id, "codes": json.dumps(entry.codes)},
        ).lastrowid
        for written in entry.codes:
            covered = covered_by(written)
            breadth = FAMILY if is_family(written) else RANGE if covered else EXACT
            rows = [(code, file_id, entry_id, breadth) for code in covered or [written]]
            db.executemany("INSERT INTO codes VALUES (?, ?, ?, ?)", rows)
        title = f"{entry.section} {PROCEDURE_TOKEN}" if entry.kind == "procedure" else entry.section
        columns = (title, f"{listing.symptom}\n{entry.cause}", entry.text, listing.chapters)
        db.execute(
            "INSERT INTO words (rowid, title, lead, body, chapters) VALUES (?, ?, ?, ?, ?)",
            (entry_id, *map(tokens, columns)),
        )


def mark_stale(db: sqlite3.Connection, name: str, stamp: str, error: Message) -> None:
    db.execute("UPDATE files SET stamp = ?, error = ? WHERE name = ?", (stamp, _json([error]), name))


def remove_file(db: sqlite3.Connection, name: str) -> None:
    for file_id in db.execute("SELECT id FROM files WHERE name = ?", (name,)).fetchall():
        db.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM entries WHERE file_id = ?)", file_id)
        db.execute("DELETE FROM entries WHERE file_id = ?", file_id)
        db.execute("DELETE FROM codes WHERE file_id = ?", file_id)
        db.execute("DELETE FROM files WHERE id = ?", file_id)


def codes(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """Each code with the model that has it, in file order."""
    return db.execute(
        "SELECT code, model FROM codes JOIN files ON files.id = file_id ORDER BY name, codes.rowid"
    ).fetchall()


def entries_with(db: sqlite3.Connection, spellings: Sequence[str]) -> list[tuple[int, Entry]]:
    """With how broadly each speaks of the code: EXACT, RANGE or FAMILY."""
    rows = db.execute(
        "SELECT breadth, entry_id FROM codes WHERE code IN (SELECT value FROM json_each(?)) ORDER BY entry_id",
        (json.dumps(spellings),),
    )
    return [(breadth, entry(db, id)) for breadth, id in rows.fetchall()]


def entry(db: sqlite3.Connection, id: int) -> Entry:
    return _entries(db.execute(f"{_ENTRY} WHERE entries.id = ?", (id,)))[0]


def entries(db: sqlite3.Connection, kind: str | None, limit: int | None) -> list[Entry]:
    return _entries(
        db.execute(
            f"{_ENTRY} WHERE kind = coalesce(?, kind) ORDER BY name, entries.id LIMIT coalesce(?, -1)",
            (kind, limit),
        )
    )


def entries_of(db: sqlite3.Connection, file: str) -> list[Entry]:
    return _entries(db.execute(f"{_ENTRY} WHERE name = ? ORDER BY entries.id", (file,)))


def titled(db: sqlite3.Connection, match: str) -> list[Entry]:
    """Those that are no alarm and have the FTS5 expression in their title."""
    rows = "SELECT rowid FROM words WHERE words MATCH ?"
    return _entries(db.execute(f"{_ENTRY} WHERE kind != 'alarm' AND entries.id IN ({rows})", (f"title: ({match})",)))


def titles(db: sqlite3.Connection) -> list[str]:
    return [title for (title,) in db.execute("SELECT section FROM entries")]


def _entries(rows: sqlite3.Cursor) -> list[Entry]:
    return [
        Entry(file, section, text, page, model, tuple(json.loads(codes)), *rest)
        for file, section, text, page, model, codes, *rest in rows
    ]


def _json(messages: Iterable[Message]) -> str:
    return json.dumps([message.to_json() for message in messages])


def _messages(text: str) -> tuple[Message, ...]:
    return tuple(map(Message.from_json, json.loads(text)))
