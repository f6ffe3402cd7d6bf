"""A code's own entries."""

import sqlite3
from collections.abc import Collection

from seolbi.manuals.entry import Entry
from seolbi.manuals.index import tables
from seolbi.manuals.subcodes import family_of
from seolbi.plant.codes import CodeBook, code_key


def model_keys(models: Collection[str] | None) -> frozenset[str] | None:
    """General manuals are always in scope."""
    return None if models is None else frozenset(map(code_key, (*models, "")))


class CodeLookup:
    """The codes of one version of the manuals."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._codes = tables.codes(db)
        self._books: dict[frozenset[str] | None, CodeBook] = {}

    def book(self, scope: frozenset[str] | None) -> CodeBook:
        if scope not in self._books:
            models = {model for _, model in self._codes}
            wanted = {model for model in models if scope is None or code_key(model) in scope}
            self._books[scope] = CodeBook(code for code, model in self._codes if model in wanted)
        return self._books[scope]

    def entries(self, db: sqlite3.Connection, code: str, scope: frozenset[str] | None) -> list[Entry]:
        found = tables.entries_with(db, self._spellings(code, scope))
        if family := family_of(code):
            of_family = tables.entries_with(db, self._spellings(family, scope))
            found += [(breadth, entry) for breadth, entry in of_family if breadth == tables.FAMILY]
        found.sort(key=lambda item: (not item[1].model, item[0], *_thinness(item[1])))
        return list(dict.fromkeys(e for _, e in found if scope is None or code_key(e.model) in scope))

    def _spellings(self, code: str, scope: frozenset[str] | None) -> tuple[str, ...]:
        """Of the one code that fits: E-12 in one manual may be E12 in another."""
        book = self.book(scope)
        fitting = book.matches(code)
        if len(set(map(code_key, fitting))) != 1:
            return ()
        # `matches` prefers the spelling that was typed, so ask with one that no manual has.
        return book.matches(f"({fitting[0]})")


def _thinness(entry: Entry) -> tuple[int, int]:
    return [entry.cause, entry.remedy, entry.parts, entry.duration].count(""), -(len(entry.text) // 200)
