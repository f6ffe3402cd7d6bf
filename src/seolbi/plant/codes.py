"""The one rule for matching codes: case, width, dashes, spacing and particles do not matter."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−ㅡ", "-") | dict.fromkeys("\u200b\u200c\u200d\ufeff\u00ad"))
# A Hangul syllable is a token of its own, so that a code can end where a particle starts.
_TOKEN = re.compile(r"[0-9]+|[A-Za-z]+|[^\W_]")
_LETTERS_AND_NUMBER = re.compile(r"([A-Za-z]*)-?([0-9]*)")
_JOINT = re.compile(r"[ \t]{0,2}[-_./#\[(:]?[ \t]{0,2}|[\])][-_. ]?")
_GOES_ON = re.compile(r"[A-Za-z0-9]|[-_.\[][0-9]|[-_][A-Z]{1,3}(?![A-Za-z]|-?[0-9])")
_COMES_FROM = re.compile(r"(?:[A-Za-z0-9]|[A-Za-z][-_])\Z")
_NUMBER_COMES_FROM = re.compile(r"[0-9][-_.,:\[]\Z")
_LEADING_ZEROS = re.compile(r"(?<![0-9])0+(?=[0-9])")
# A code with no digit, such as a procedure's. Only the plant's own list can say where it ends.
WORDY_CODE = re.compile(r"(?<![A-Za-z])[A-Z]{2,}-(?:[A-Z]+(?![a-z])|[xX]+\b|[가-힣]+)(?![-0-9])")
_CODE_SHAPE = re.compile(
    r"(?<![A-Za-z0-9])(?:[A-Za-z]+(?:[-_.][A-Za-z]+)*[-_.]?[0-9]+|[0-9]+[A-Za-z]+[0-9]+|[0-9]+(?=\[[0-9]+\]))"
    r"(?:[A-Za-z0-9]|[-_.][0-9]|[-_][A-Z](?![a-z])|\[[0-9]+\])*"
)


def normalise(text: str) -> str:
    """Full-width letters, decomposed Hangul and odd dashes in their plain forms."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_DASHES))


def code_key(code: str) -> str:
    """`cnc 002` is `CNC002`. A break between two numbers stays, so `8003[1]` is `8003-1`."""
    if simple := _LETTERS_AND_NUMBER.fullmatch(code):  # most codes, and a plant has tens of thousands
        return (simple[1] + simple[2]).upper()
    key = ""
    for token in _TOKEN.findall(normalise(code)):
        key += f"-{token}" if token[0].isdigit() and key[-1:].isdigit() else token
    return key.upper()


def zeroless_key(code: str) -> str:
    """`E00730` is `E730`. Only good where a single code fits."""
    return _without_zeros(code_key(code))


def is_bare(code: str) -> bool:
    """Only digits or only Latin letters: in a sentence, more likely a quantity or a word."""
    return code.isascii() and (code.isdigit() or code.isalpha())


def _without_zeros(key: str) -> str:
    return _LEADING_ZEROS.sub("", key)


def _without_breaks(key: str) -> str:
    return key.replace("-", "")


@dataclass(frozen=True)
class Mention:
    """A stretch of normalised text, and the codes that fit it: several only if the plant's own collide."""

    start: int
    end: int
    codes: tuple[str, ...]


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def blanked(text: str, spans: Iterable[Span], filler: str) -> str:
    """The text with these stretches overwritten, so that positions stay as they are."""
    for span in spans:
        text = text[: span.start] + filler * (span.end - span.start) + text[span.end :]
    return text


def code_shaped(text: str) -> Iterator[Mention]:
    """Whatever looks like a code in normalised text, known or not."""
    return (Mention(m.start(), m.end(), (m.group(),)) for m in _CODE_SHAPE.finditer(text))


class CodeBook:
    """A set of codes, to look one up or to find them in running text."""

    def __init__(self, codes: Iterable[str]) -> None:
        self.codes = tuple(dict.fromkeys(code for code in codes if code))

    def matches(self, typed: str) -> tuple[str, ...]:
        """The codes that fit the whole of `typed`. A near one is never among them."""
        fitting = self._fitting(code_key(typed), zeros=True)
        return (typed.strip(),) if typed.strip() in fitting else fitting

    def resolve(self, typed: str) -> str | None:
        fitting = self.matches(typed)
        return fitting[0] if len(fitting) == 1 else None

    def find(self, text: str) -> list[Mention]:
        """The longest codes in normalised text, left to right. A code's prefix is not that code."""
        tokens = list(_TOKEN.finditer(text))
        found: list[Mention] = []
        for first, token in enumerate(tokens):
            if (found and token.start() < found[-1].end) or not _starts_here(text, token):
                continue
            if mention := self._longest(text, tokens, first):
                found.append(mention)
        return found

    def suggest(self, typed: str, limit: int = 3) -> list[str]:
        return [code for key, _ in self._nearest(typed, limit) for code in self._by_key[key]][:limit]

    def likeness(self, typed: str) -> float:
        """How much `typed` looks like one of these codes, from 0 to 100."""
        return next((score for _, score in self._nearest(typed, 1)), 0)

    def _nearest(self, typed: str, limit: int) -> list[tuple[str, float]]:
        from rapidfuzz import fuzz, process  # only a dead end pays for the import

        keys = list(self._by_key)
        near = process.extract(code_key(typed), keys, scorer=fuzz.ratio, limit=limit, score_cutoff=55)
        return [(key, score) for key, score, _ in near]

    def _longest(self, text: str, tokens: list[re.Match[str]], first: int) -> Mention | None:
        start, key, best = tokens[first].start(), "", None
        for index in range(first, len(tokens)):
            token = tokens[index]
            if index > first:
                joint = text[tokens[index - 1].end() : token.start()]
                if not _JOINT.fullmatch(joint) or len(key) > self._longest_key:
                    break
                if key[-1].isdigit() and token.group()[0].isdigit():
                    key += "-"
            key += token.group().upper()
            if key[:3].isalpha() and key[:3] not in self._openings:
                break
            end = token.end() + (text[token.end() : token.end() + 1] == "]" and "[" in text[start : token.end()])
            if token.group().isascii() and _GOES_ON.match(text, end):
                continue
            # In running text a bare 2 is a number, not the code 002, and "a 2" is not A-002.
            plain = (key.isdigit() and len(key) < 3) or bool(re.fullmatch(r"[A-Za-z] \d{1,2}", text[start:end]))
            if codes := self._fitting(key, zeros=not plain):
                written = text[start:end]
                best = Mention(start, end, (written,) if written in codes else codes)
        return best

    def _fitting(self, key: str, *, zeros: bool) -> tuple[str, ...]:
        if exact := self._by_key.get(key):
            return tuple(exact)
        if not any(map(str.isdigit, key)):
            return ()
        # A break between numbers may be left out, but not added: `BRG-002 2개` is not BRG-0022.
        fitting = self._by_unbroken.get(key)
        return tuple(fitting or (self._by_zeroless.get(_without_zeros(key), ()) if zeros else ()))

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for code in self.codes:
            index[code_key(code)].append(code)
        index.pop("", None)
        return dict(index)

    @cached_property
    def _by_unbroken(self) -> dict[str, list[str]]:
        return self._regrouped(_without_breaks)

    @cached_property
    def _by_zeroless(self) -> dict[str, list[str]]:
        return self._regrouped(_without_zeros)

    @cached_property
    def _openings(self) -> frozenset[str]:
        """Most words of a text are ruled out by their first letters."""
        starts = {key[:3] for key in self._by_key}
        return frozenset(start[:length] for start in starts for length in (1, 2, 3))

    @cached_property
    def _longest_key(self) -> int:
        return max(map(len, self._by_key), default=0)

    def _regrouped(self, loosen: Callable[[str], str]) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for key, codes in self._by_key.items():
            index.setdefault(loosen(key), []).extend(codes)
        return index


def _starts_here(text: str, token: re.Match[str]) -> bool:
    if not token.group().isascii():
        return True
    before = text[max(0, token.start() - 2) : token.start()]
    return not (_COMES_FROM.search(before) or (token.group().isdigit() and _NUMBER_COMES_FROM.search(before)))
