"""A row that two exports share counts once. Identical rows within one file all count."""

import re
import sqlite3

from seolbi.sources.protocol import Table

# What makes two rows one event. An alarm may be active in one month's export and cleared in the next.
_IDENTITY: dict[Table, str] = {
    "alarms": "equipment, code, raised_at, iif(raised_at IS NULL, coalesce(cleared_at, active), 0)",
    "work_orders": "equipment, id, iif(id = '', json_array(date, type, description, alarm_code, hours, cost), '')",
}
_PREFERRED: dict[Table, str] = {"alarms": "active, ", "work_orders": ""}
_CANDIDATES: dict[Table, str] = {
    "alarms": "EXISTS (SELECT 1 FROM alarms b INDEXED BY alarms_by_machine"
    " WHERE b.equipment = a.equipment AND b.raised_at IS a.raised_at AND b.file != a.file)",
    "work_orders": "1",
}
SHARED: tuple[Table, ...] = tuple(_IDENTITY)


def in_order(name: str) -> str:
    """A sort key under which 2월 comes before 10월."""
    return re.sub(r"\d+", lambda digits: digits.group().zfill(20), name)


def mark_shared_rows(db: sqlite3.Connection, table: Table) -> None:
    """Of each event, all rows but the best are marked: a cleared one is best, then the latest file's."""
    db.execute(f"UPDATE {table} SET shared = 0 WHERE shared")
    files = db.execute("SELECT id, name FROM files WHERE holds = ?", (table,)).fetchall()
    if len(files) < 2:
        return
    latest_first = " ".join(
        f"WHEN {id} THEN {n}" for n, (id, _) in enumerate(sorted(files, key=lambda f: in_order(f[1])))
    )
    identity, preferred = _IDENTITY[table], _PREFERRED[table]
    db.execute(f"""
        UPDATE {table} SET shared = 1 WHERE rowid IN (
            SELECT own FROM (
                SELECT own, row_number() OVER (
                    PARTITION BY {identity}, nth ORDER BY {preferred} CASE file {latest_first} END DESC) AS place
                FROM (SELECT rowid AS own, *, row_number() OVER (
                          PARTITION BY file, {identity} ORDER BY {preferred} rowid) AS nth
                      FROM {table} a WHERE {_CANDIDATES[table]}))
            WHERE place > 1)""")
