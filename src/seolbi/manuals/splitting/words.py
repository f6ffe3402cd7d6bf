"""The words of `layout_words.toml`, as patterns."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files

from seolbi.plant.codes import normalise

_WORDS: dict[str, dict[str, list[str]]] = tomllib.loads(
    files("seolbi.manuals").joinpath("layout_words.toml").read_text(encoding="utf-8")
)
LABELS, COLUMNS, TITLES = _WORDS["labels"], _WORDS["columns"], _WORDS["titles"]


def squeezed(text: str) -> str:
    return "".join(normalise(text).lower().split())


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words. Korean is spaced freely, as in `원 인`."""
    patterns = (
        re.escape(word).replace(r"\ ", r"[\s_]?") if word.isascii() else r"\s{0,3}".join(map(re.escape, squeezed(word)))
        for word in sorted(words, key=len, reverse=True)
    )
    return f"(?i:{'|'.join(patterns)})"


def finder(*groups: str) -> re.Pattern[str]:
    """Finds a title word. An English one must start a word, so that `list` is not in `ballistic`."""
    words = [word for group in groups for word in TITLES[group]]
    english = "|".join(re.escape(word) for word in words if word.isascii())
    korean = any_of(word for word in words if not word.isascii())
    return re.compile(f"(?<![A-Za-z])(?i:{english})|{korean}")
