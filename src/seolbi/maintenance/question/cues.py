"""Finds the phrases of a word list in a question, with or without their spaces."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product

_ENGLISH_ENDINGS = ("", "s", "es", "ed", "ing")


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    labels: frozenset[str]


class Lexicon:
    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        """`entries` are (phrase, label)."""
        labels = defaultdict(set)
        for phrase, label in entries:
            labels["".join(phrase.lower().split())].add(label)
        self._labels = {phrase: frozenset(found) for phrase, found in labels.items() if phrase}
        for phrase, found in list(self._labels.items()):
            for ending in _ENGLISH_ENDINGS if phrase.isascii() and len(phrase) > 2 else ():
                self._labels.setdefault(phrase + ending, found)
        self._longest = max(map(len, self._labels), default=0)

    def find(self, text: str) -> Iterator[Phrase]:
        """The longest phrases, left to right."""
        places = [place for place, letter in enumerate(text) if not letter.isspace()]
        squeezed = "".join(text[place].lower()[0] for place in places)
        first = 0
        while first < len(places):
            for last in range(min(first + self._longest, len(places)), first, -1):
                labels = self._labels.get(squeezed[first:last])
                if labels and _is_whole(text, places[first], places[last - 1] + 1):
                    yield Phrase(places[first], places[last - 1] + 1, labels)
                    first = last - 1
                    break
            first += 1


def _is_whole(text: str, start: int, end: int) -> bool:
    """English needs its word boundaries. Korean may be glued to anything, unless it spans a space."""
    before, written, after = text[max(start - 1, 0) : start], text[start:end], text[end : end + 1]
    if written.isascii():
        return not any(edge.isascii() and edge.isalpha() for edge in (before, after))
    return " " not in written or not before.isalpha() or len(written.split()[0]) > 1


def defeats_a_safeguard(text: str) -> bool:
    heard = {label for phrase in cues().find(text) for label in phrase.labels}
    return any(
        pair <= heard for pair in ({"defeat", "safeguard"}, {"release", "safeguard"}, {"defeat", "emergency_stop"})
    )


@cache
def cues() -> Lexicon:
    data = tomllib.loads((files("seolbi.maintenance") / "data" / "cues.toml").read_text(encoding="utf-8"))
    return Lexicon(
        (" ".join(words), cue)
        for cue, phrases in data.items()
        for phrase in phrases.split("|")
        for words in product(*(word.split("~") for word in phrase.split()))
    )
