"""The runs as the server knows them: who asked, in which conversation, and which were flagged as wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, insert, select

from seolbi.messages import SeolbiError
from seolbi.store.appending import LoggedRun
from seolbi.store.audit import note_deed
from seolbi.store.database import LARGEST_ID, Store, restored
from seolbi.store.runs import insert_run
from seolbi.store.schema import flags, runs, turns

_BOTH = runs.outerjoin(turns, turns.c.run_id == runs.c.id)
_runs_plant = runs.c.plant + ""  # the sum keeps SQLite from walking the plant's whole index
_LISTED = (*runs.c["id", "asked_at", "question", "policy", "outcome"], *turns.c["asker", "conversation"])
_MEMORIES = (
    select(turns.c.memory)
    .where(turns.c.conversation == bindparam("conversation"), turns.c.asker == bindparam("asker"))
    .where(turns.c.run_id == runs.c.id, _runs_plant == bindparam("plant"))
    .order_by(turns.c.run_id.desc())
    .limit(bindparam("limit"))
)


@dataclass(frozen=True)
class Turn:
    asker: str
    conversation: str
    blocks: str
    memory: str


@dataclass(frozen=True)
class ListedRun:
    id: int
    asked_at: datetime
    question: str
    policy: str
    outcome: str
    asker: str | None  # None, like the conversation, where it was not asked through the server
    conversation: str | None


@dataclass(frozen=True)
class Flag:
    run_id: int
    by: str
    questions: list[str]  # the conversation up to the wrong answer
    note: str
    should_say: list[str]


class Conversations:
    def __init__(self, store: Store, plant: str) -> None:
        self._store, self._plant = store, plant

    def add(self, run: LoggedRun, turn: Turn) -> int:
        with self._store.transaction() as db:
            id = insert_run(db, run)
            db.execute(insert(turns), vars(turn) | {"run_id": id})
            note_deed(db, self._plant, turn.asker, "ask", f"#{id} {run.question}")
        return id

    def memories(self, asker: str, conversation: str, limit: int) -> list[str]:
        """The oldest first."""
        given = {"plant": self._plant, "asker": asker, "conversation": conversation, "limit": limit}
        with self._store.transaction(writes=False) as db:
            return list(db.scalars(_MEMORIES, given))[::-1]

    def latest(self, limit: int, before: int | None = None) -> list[ListedRun]:
        return self._listed(limit, runs.c.id < (before or LARGEST_ID))

    def of(self, asker: str, conversation: str, limit: int, up_to: int = LARGEST_ID) -> list[ListedRun]:
        """The oldest first."""
        within = (turns.c.conversation == conversation, turns.c.asker == asker, runs.c.id <= up_to)
        return self._listed(limit, *within)[::-1]

    def get(self, id: int) -> tuple[ListedRun, str, str | None]:
        """With its answer's JSON, and its blocks if it has any."""
        query = select(*_LISTED, runs.c.answer, turns.c.blocks).select_from(_BOTH)
        with self._store.transaction(writes=False) as db:
            row = db.execute(query.where(runs.c.id == id, _runs_plant == self._plant)).first()
        if not row:
            raise SeolbiError("runs.no_such_run", id=id)
        return _listed_run(row), row.answer, row.blocks

    def flag(self, flag: Flag) -> None:
        key = {"plant": self._plant, "run_id": flag.run_id, "flagger": flag.by}
        with self._store.transaction() as db:
            db.execute(delete(flags).filter_by(**key))
            db.execute(insert(flags).values(**key, details=vars(flag)))
            note_deed(db, self._plant, flag.by, "flag", f"#{flag.run_id} {flag.note}")

    def flagged(self) -> list[Flag]:
        query = select(flags.c.details).where(flags.c.plant == self._plant).order_by(flags.c.run_id, flags.c.flagger)
        with self._store.transaction(writes=False) as db:
            return [Flag(**details) for details in db.scalars(query)]

    def _listed(self, limit: int, *conditions: ColumnElement[bool]) -> list[ListedRun]:
        query = select(*_LISTED).select_from(_BOTH).where(_runs_plant == self._plant, *conditions)
        with self._store.transaction(writes=False) as db:
            return list(map(_listed_run, db.execute(query.order_by(runs.c.id.desc()).limit(limit))))


def _listed_run(row: Sequence[Any]) -> ListedRun:
    id, asked_at, *rest = row[: len(_LISTED)]
    return ListedRun(id, restored(asked_at), *rest)
