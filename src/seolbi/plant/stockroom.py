"""Which parts a phrase means: a code, or words of a name."""

import re
from collections.abc import Sequence
from functools import cached_property

from seolbi.plant.codes import CodeBook, code_key, normalise
from seolbi.plant.records import Part

_WORD = re.compile(r"[^\s,()/\[\]]+")


class Stockroom:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = {part.code: part for part in parts}
        self.codes = CodeBook(self.parts)

    def named(self, words: str) -> list[Part]:
        """The parts with exactly this name, else those whose name holds every word."""
        whole, keys = code_key(words), [_singular(code_key(word)) for word in _WORD.findall(normalise(words))]
        exact = [code for code, name in self._names.items() if name == whole]
        holding = (code for code, name in self._names.items() if all(key in name for key in keys))
        return [self.parts[code] for code in exact or holding] if whole else []

    def substitutes(self, part: Part) -> list[Part]:
        codes = self.codes.matches(part.substitute) or [
            code for mention in self.codes.find(normalise(part.substitute)) for code in mention.codes
        ]
        return [self.parts[code] for code in codes if code != part.code]

    @cached_property
    def words(self) -> CodeBook:
        """The words of the parts' names."""
        words = {word for part in self.parts.values() for word in _WORD.findall(normalise(part.name))}
        words = {word for word in words if len(word) > 2 or not word.isascii()}
        return CodeBook(sorted(words | {f"{word}s" for word in words if word.isascii() and word.isalpha()}))

    @cached_property
    def _names(self) -> dict[str, str]:
        return {code: code_key(part.name) for code, part in self.parts.items()}


def _singular(key: str) -> str:
    return key.removesuffix("S") if len(key) > 3 else key
