"""Which parts a phrase means: a code, or words of a name."""

import re
from collections.abc import Sequence
from functools import cached_property

from seolbi.plant.codes import CodeBook, code_key, normalise
from seolbi.plant.glossary import Glossary
from seolbi.plant.records import Part

_WORD = re.compile(r"[^\s,()/\[\]]+")


class Stockroom:
    def __init__(self, parts: Sequence[Part], glossary: Glossary) -> None:
        self._glossary = glossary
        self.parts = {part.code: part for part in parts}
        self.codes = CodeBook(self.parts)

    def named(self, words: str) -> list[Part]:
        """The parts with exactly this name, else those whose name holds every word."""
        whole, typed = code_key(words), _WORD.findall(normalise(words))
        exact = [code for code, name in self._names.items() if name == whole]
        as_typed = [[_singular(code_key(word))] for word in typed]
        translated = [
            [*keys, *map(code_key, self._translations(word))] for keys, word in zip(as_typed, typed, strict=True)
        ]
        return (
            [self.parts[code] for code in exact or self._holding(as_typed) or self._holding(translated)]
            if whole
            else []
        )

    def _holding(self, words: list[list[str]]) -> list[str]:
        return [code for code, name in self._names.items() if all(any(key in name for key in keys) for keys in words)]

    def _translations(self, word: str) -> list[str]:
        return [other for other in self._glossary.synonyms(word) if len(other) > 1 + other.isascii()]

    def substitutes(self, part: Part) -> list[Part]:
        codes = self.codes.matches(part.substitute) or [
            code for mention in self.codes.find(normalise(part.substitute)) for code in mention.codes
        ]
        return [self.parts[code] for code in codes if code != part.code]

    @cached_property
    def words(self) -> CodeBook:
        """The words of the parts' names."""
        words = set(_WORD.findall(normalise(" ".join(part.name for part in self.parts.values()))))
        words = {word for word in words if len(word) > 2 or not word.isascii()}
        words |= {other for word in words if not word.isdigit() for other in self._translations(word)}
        return CodeBook(sorted(words | {f"{word}s" for word in words if word.isascii() and word.isalpha()}))

    @cached_property
    def _names(self) -> dict[str, str]:
        return {code: code_key(part.name) for code, part in self.parts.items()}


def _singular(key: str) -> str:
    return key.removesuffix("S") if len(key) > 3 else key
