"""Which entries answer a question in words, if any do.

BM25 alone always has a winner. Here an entry must first hold most of what was asked.
"""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache

from seolbi.manuals.index.terms import PROCEDURE_TOKEN, Word, query_words
from seolbi.plant.glossary import Glossary

# Per column, from the weakest: how much of a word it counts as holding, and its weight in the ranking.
_PLACES = (("body", 0.7, 1.0), ("chapters", 0.9, 1.5), ("lead", 0.9, 2.0), ("title", 1.0, 4.0))
_SHARE = {"subject": 1.0, "general": 0.4, "optional": 0.2}
_UNKNOWN_SUBJECT_SHARE = 1.5  # no manual has this technical term: the question is probably about something else
_CHATTER_SHARE = 0.45  # a short word that neither the manuals nor the glossary have
_SYNONYM_WEIGHT = 0.8
_ENOUGH = 0.5
_NEAR_BEST = 0.55
_FINALISTS = 50
_TIE_BREAK = 0.15
_UNASKED_PROCEDURE = 0.6


def best_matches(db: sqlite3.Connection, query: str, files: Collection[int] | None, glossary: Glossary) -> list[int]:
    """Entry ids, the best first."""

    @cache
    def is_known(match: str) -> bool:
        return db.execute("SELECT 1 FROM words WHERE words MATCH ?", (match,)).fetchone() is not None

    words = query_words(query, is_known, glossary)
    scores = _scores(db, words)
    if files is not None:
        in_scope = db.execute(
            "SELECT id FROM entries WHERE file_id IN (SELECT value FROM json_each(?))",
            (json.dumps([*files]),),
        )
        scores = {id: scores[id] for (id,) in in_scope if id in scores}
    if not any(word.is_task for word in words):  # a symptom is an alarm's before a procedure's
        for id in scores.keys() & set(_rows(db, "title", PROCEDURE_TOKEN)):
            scores[id] *= _UNASKED_PROCEDURE
    finalists = sorted(scores, key=lambda id: (-scores[id], id))[:_FINALISTS]
    if not finalists:
        return []
    for id, share in _bm25_shares(db, words, finalists).items():
        scores[id] *= 1 + _TIE_BREAK * share
    finalists.sort(key=lambda id: -scores[id])
    return [id for id in finalists if scores[id] >= _NEAR_BEST * scores[finalists[0]]]


def _scores(db: sqlite3.Connection, words: Sequence[Word]) -> dict[int, float]:
    """Of the entries that hold enough of the words."""
    (total,) = db.execute("SELECT count(*) FROM entries").fetchone()
    needed = "subject" if any(word.role == "subject" for word in words) else "general"
    held, scores = defaultdict[int, float](float), defaultdict[int, float](float)
    on_topic: set[int] = set()
    asked = 0.0
    for word in words:
        hits = _hits(db, word)
        share = _SHARE[word.role]
        unknown = _UNKNOWN_SUBJECT_SHARE if word.synonyms or word.is_long else _CHATTER_SHARE
        asked += unknown if word.role == "subject" and not hits else share
        rarity = math.log(1 + total / (len(hits) or 1))
        for id, (holds, weight) in hits.items():
            held[id] += share * holds
            scores[id] += share * weight * rarity
        if word.role == needed:  # the manual's title may name the machine, but the entry must have the rest
            on_topic.update(_rows(db, "- chapters", _either(word)))
    return {id: scores[id] for id in on_topic if held[id] > _ENOUGH * asked}


def _hits(db: sqlite3.Connection, word: Word) -> dict[int, tuple[float, float]]:
    """Each entry with the word, by the best place that it has it."""
    hits: dict[int, tuple[float, float]] = {}
    for column, holds, weight in _PLACES:
        for match, closeness in ((word.synonyms, _SYNONYM_WEIGHT), (word.match, 1.0)):
            if match:
                hits.update(dict.fromkeys(_rows(db, column, match), (holds, weight * closeness)))
    return hits


def _rows(db: sqlite3.Connection, columns: str, match: str) -> list[int]:
    rows = db.execute("SELECT rowid FROM words WHERE words MATCH ?", (f"{columns}: ({match})",))
    return [id for (id,) in rows]


def _either(word: Word) -> str:
    return f"{word.match} OR {word.synonyms}" if word.synonyms else word.match


def _bm25_shares(db: sqlite3.Connection, words: Sequence[Word], ids: Sequence[int]) -> dict[int, float]:
    """Among equals, the entry that says the words more often in less text."""
    match = " OR ".join(map(_either, words))
    scores: dict[int, float] = dict(
        db.execute(
            "SELECT rowid, -bm25(words, 4, 2, 1, 1) FROM words"
            " WHERE words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))",
            (match, json.dumps(ids)),
        )
    )
    best = max(scores.values())
    return {id: score / best for id, score in scores.items()}
