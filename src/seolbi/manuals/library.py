"""A plant's manuals, as the rest of the product sees them."""

import hashlib
import sqlite3
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from seolbi.manuals.entry import Entry
from seolbi.manuals.folder import manual_sources
from seolbi.manuals.index import indexing, tables
from seolbi.manuals.index.code_lookup import CodeLookup, model_keys
from seolbi.manuals.index.ranking import best_matches
from seolbi.manuals.index.tables import ManualFile
from seolbi.manuals.index.terms import subjects
from seolbi.manuals.readers import FORMATS
from seolbi.manuals.splitting.titles import without_alarm_word
from seolbi.manuals.subcodes import family_of
from seolbi.plant.codes import CodeBook, code_key, code_shaped, is_bare, normalise
from seolbi.plant.glossary import Glossary
from seolbi.sources.index_file import IndexDamaged, IndexFile, stamp
from seolbi.sources.progress import Progress, unreported

_LONGEST_QUERY = 1000
_LOCKOUT_WORDS = (
    'loto OR lockout OR tagout OR "lock out" OR 잠금 OR 표찰 OR "록아 아웃" OR "락아 아웃" OR "에너 너지 차단"'
)
T = TypeVar("T")


@dataclass
class _State:
    """What is kept in memory of one version of the index."""

    stamps: dict[str, str]
    files: dict[int, ManualFile]
    codes: CodeLookup
    lockouts: list[Entry] | None = None


class Manuals:
    """`models=None` is every manual; otherwise those models' folders and the general manuals."""

    def __init__(
        self, plant_folder: Path, index_dir: Path, progress: Progress = unreported, glossary: Glossary | None = None
    ) -> None:
        self._progress, self.glossary = progress, glossary or Glossary()
        self._folder = plant_folder
        self._index = IndexFile(index_dir / "manuals.sqlite", tables.SCHEMA, (tables.VERSION, FORMATS))
        self._lock = threading.RLock()
        self._state: _State | None = None

    def refresh(self) -> None:
        """Indexes the files that changed. One that cannot be read is recorded in `files()`."""
        with self._lock:
            sources = {source: stamp(source.path) for source in manual_sources(self._folder)}
            if self._state and self._state.stamps == {s.name: seen for s, seen in sources.items()}:
                return
            try:
                indexing.update(self._index, sources, self._progress)
            except IndexDamaged:
                indexing.update(self._index, sources, self._progress)
            with self._index.reading() as db:
                self._state_of(db)

    @property
    def version(self) -> str:
        """Changes when any manual does."""
        return hashlib.sha256(repr(sorted(self._current().stamps.items())).encode()).hexdigest()[:16]

    def files(self) -> Sequence[ManualFile]:
        return list(self._current().files.values())

    def models(self) -> Sequence[str]:
        return sorted({file.model for file in self.files() if file.model})

    def codes(self) -> CodeBook:
        """Every code with an entry of its own; the same object until the version changes."""
        with self._lock:
            return self._current().codes.book(None)

    def lookup(self, code: str, models: Collection[str] | None = None) -> list[Entry]:
        """The code's own entries: a model's before general ones, exact before ranges, the fullest first."""
        scope = model_keys(models)
        with self._lock:
            book = self._current().codes.book(scope)
        if not any(family_of(each) or book.matches(each) for each in (code, without_alarm_word(code))):
            return []  # most questions are tried as a code, and opening the index is their dearest step
        return self._read(
            lambda db, state: (
                state.codes.entries(db, code, scope) or state.codes.entries(db, without_alarm_word(code), scope)
            )
        )

    def covers(self, code: str, model: str) -> bool:
        """Whether `lookup` would find anything, mostly without reading the index."""
        with self._lock:
            is_listed = self._current().codes.book(model_keys([model])).resolve(code) is not None
        return is_listed or ("[" in code and bool(self.lookup(code, [model])))

    def search(self, query: str, models: Collection[str] | None = None, limit: int = 3) -> list[Entry]:
        """The entries of the codes in the query, else the best for its words. A weak match is none."""
        text, scope = normalise(query[:_LONGEST_QUERY]), model_keys(models)

        def find(db: sqlite3.Connection, state: _State) -> list[Entry]:
            mentions = [*state.codes.book(scope).find(text), *code_shaped(text)]
            written = (text[mention.start : mention.end] for mention in mentions)
            codes = [code for code in written if not is_bare(code)]
            if own := [entry for code in codes for entry in state.codes.entries(db, code, scope)]:
                return list(dict.fromkeys(own))
            files = [id for id, file in state.files.items() if scope and code_key(file.model) in scope]
            return [
                tables.entry(db, id) for id in best_matches(db, text, files if scope else None, self.glossary)[:limit]
            ]

        return (self.lookup(text, models) or self._read(find))[:limit]

    def entries(self, kind: str | None = None, limit: int | None = None) -> list[Entry]:
        """In file order."""
        return self._read(lambda db, _: tables.entries(db, kind, limit))

    def entries_of(self, file: str) -> list[Entry]:
        return self._read(lambda db, _: tables.entries_of(db, file))

    def lockout(self, models: Collection[str] | None) -> Entry | None:
        """The procedure for locking a machine out: the model's own, else a general one."""
        scope = model_keys(models)
        with self._lock:
            state = self._current()
            if state.lockouts is None:
                state.lockouts = self._read(lambda db, _: tables.titled(db, _LOCKOUT_WORDS))
        fitting = [e for e in state.lockouts if not e.model or (scope and code_key(e.model) in scope)]
        return min(fitting, key=lambda entry: (not entry.model, entry.kind != "procedure"), default=None)

    def topics(self, limit: int) -> list[str]:
        """The commonest words of the entries' titles, each of which `search` finds."""
        titles = self._read(lambda db, _: tables.titles(db))
        return list(islice((word for word in subjects(titles, self.glossary) if self.search(word)), limit))

    def _current(self) -> _State:
        with self._lock:
            if self._state is None:
                self.refresh()
            assert self._state is not None
            return self._state

    def _state_of(self, db: sqlite3.Connection) -> _State:
        stamps = tables.stamps(db)
        if self._state is None or self._state.stamps != stamps:
            self._state = _State(stamps, tables.files(db), CodeLookup(db))
        return self._state

    def _read(self, read: Callable[[sqlite3.Connection, _State], T]) -> T:
        """The index may have been deleted, damaged or updated by another process since `refresh`."""
        with self._lock:
            state = self._current()
            with suppress(IndexDamaged), self._index.reading() as db:
                if tables.stamps(db) == state.stamps:
                    return read(db, state)
            self._state = None
            self.refresh()
            with self._index.reading() as db:
                return read(db, self._state_of(db))


def applies_to(entry: Entry, model: str) -> bool:
    return not entry.model or code_key(entry.model) == code_key(model)
