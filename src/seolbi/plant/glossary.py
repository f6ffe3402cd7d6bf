"""Words that mean the same: Korean and English, the manual's and the floor's."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import product

from seolbi.plant.codes import normalise


class Glossary:
    def __init__(self, own: Iterable[Sequence[str]] = ()) -> None:
        """`own` are the plant's lines, beside the bundled ones."""
        self._lines: defaultdict[str, list[Sequence[str]]] = defaultdict(list)
        self.terms: list[str] = []
        for written in (*_bundled(), *own):
            line = [" ".join(normalise(term).lower().split()) for term in written if term.strip()]
            self.terms += line
            for term in line:
                self._lines[term.replace(" ", "")].append(line)

    def lines(self, word: str) -> list[Sequence[str]]:
        return [line for form in forms(word.lower().replace(" ", "")) for line in self._lines.get(form, ())]

    def synonyms(self, word: str) -> list[str]:
        return list({term: None for line in self.lines(word) for term in line if term != word.lower()})

    def compounds(self, name: str) -> list[str]:
        """A name of two terms in the other language: 배기팬 is an exhaust fan."""
        name = name.replace(" ", "")
        halves = ((self.synonyms(name[:at]), self.synonyms(name[at:])) for at in range(1, len(name)))
        pairs = (pair for first, second in halves for pair in product(first, second))
        return [" ".join(pair) for pair in pairs if all(word.isascii() != name.isascii() for word in pair)]


def forms(word: str) -> list[str]:
    """Enough of English inflection to find a word in a list."""
    stems = [word.removesuffix(end) for end in ("s", "es", "ed", "ing") if word.endswith(end)] if word.isascii() else []
    return [word, *stems, *(f"{stem}e" for stem in stems), *(stem[:-1] for stem in stems if stem[-2:-1] == stem[-1:])]


@cache
def _bundled() -> list[list[str]]:
    text = files(__package__).joinpath("glossary.toml").read_text(encoding="utf-8")
    return [line.split("|") for line in tomllib.loads(text)["terms"].splitlines()]
