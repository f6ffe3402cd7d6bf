"""Text as FTS5 tokens, and a question as the words to look for.

Korean glues particles to nouns and nouns to each other, so Hangul is indexed as overlapping pairs of
syllables, and a word is looked for as the phrase of its pairs. FTS5 stems the English.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from seolbi.plant.codes import code_shaped, normalise, zeroless_key
from seolbi.plant.glossary import Glossary, forms

_DATA = tomllib.loads(files("seolbi.manuals").joinpath("search_words.toml").read_text(encoding="utf-8"))
_STOP, _GENERAL, _PROCEDURE, _SHORT_NOUN_ENDINGS, _NOUN_ENDINGS, _VERB_ENDINGS, _DOUBTFUL_ENDINGS = (
    frozenset(_DATA[name].split())
    for name in (
        "stop", "general", "procedure", "short_noun_endings", "noun_endings", "verb_endings",
        "doubtful_verb_endings",
    )
)  # fmt: skip
_NEGATIONS = _DATA["negations"].split()
_WORD = re.compile(r"[가-힣]+|[^\W_가-힣]+")
_SPACED_OUT = re.compile(r"(?<![가-힣])[가-힣](?: [가-힣])+(?![가-힣])")
_MOST_WORDS = 24
_LONGEST_WORD = 24

PROCEDURE_TOKEN = "isprocedure"
Role = Literal["subject", "general", "optional"]


@dataclass(frozen=True)
class Word:
    match: str  # an FTS5 expression, with every term quoted
    role: Role
    synonyms: str = ""  # likewise
    is_long: bool = False  # a Korean noun of many syllables is a technical loanword, known or not
    is_task: bool = False  # it may ask for a procedure


def tokens(text: str) -> str:
    plain = normalise(text)
    spaced = [run.replace(" ", "") for run in _SPACED_OUT.findall(plain)]
    pieces = [_pieces(word) for word in _WORD.findall(plain.lower()) + spaced]
    codes = (_code_token(mention.codes[0]) for mention in code_shaped(plain))
    # Lone syllables go last, where they do not break up phrases.
    return " ".join([*(pairs for pairs, _ in pieces), *(lone for _, lone in pieces if lone), *codes])


def query_words(query: str, is_known: Callable[[str], bool], glossary: Glossary) -> list[Word]:
    """`is_known` says whether any manual matches an FTS5 expression."""
    text = normalise(query)
    words = []
    for mention in reversed(list(code_shaped(text))):
        words.append(Word(f'"{_code_token(mention.codes[0])}"', "subject"))
        text = text[: mention.start] + " " + re.sub(r"^[가-힣]{1,2}\b", _unless_ending, text[mention.end :])

    def closed_up(run: re.Match[str]) -> str:
        word = run[0].replace(" ", "")
        is_word = not _STOP.issuperset(run[0].split()) and is_known(_expression(_noun(word)))
        return word if is_word else run[0]

    text = re.sub(r"(?<=[A-Za-z0-9])[가-힣]+", _unless_ending, _SPACED_OUT.sub(closed_up, text))
    typed = list(dict.fromkeys(_WORD.findall(text.lower())))[: _MOST_WORDS * 2]
    for before, word in pairwise(["", *typed]):
        term = _two_word_term(before, word, glossary)
        if term and before in _NEGATIONS:  # 안 올라 is a drop, and must not find a rise
            words.append(Word(term, "general"))
        else:  # any other, such as 기름이 샌다, helps and is not required
            words += _read(word[:_LONGEST_WORD], is_known, glossary)
            words += [Word(term, "optional")] if term else []
    return list(dict.fromkeys(words))[:_MOST_WORDS]


def _two_word_term(first: str, second: str, glossary: Glossary) -> str:
    """The expression for its synonyms, or "". A Korean second word may have an ending."""
    sizes = range(len(second), 0, -1) if _is_hangul(second) else [len(second)]
    return next(filter(None, (_synonyms(f"{first} {second[:size]}", glossary) for size in sizes if first)), "")


def subjects(titles: Iterable[str], glossary: Glossary) -> Iterator[str]:
    """The words of the titles that are worth suggesting, the commonest first."""
    counts = Counter(word for title in titles for word in _WORD.findall(normalise(title).lower()))
    for word, _ in counts.most_common():
        long_enough = word.isalpha() and len(word) >= (4 if word.isascii() else 2)
        if (
            long_enough
            and _noun(word) == word
            and _role(word, glossary) == "subject"
            and word not in _STOP | _PROCEDURE
        ):
            yield word


@lru_cache(maxsize=50_000)
def _pieces(word: str) -> tuple[str, str]:
    """A word's pairs, and the syllables by which a short noun is found: 척 in 척압력 and in 유압척을."""
    if not _is_hangul(word) or len(word) == 1:
        return word, ""
    return _pairs(word), f"{word[0]} {_noun(word)[-1]}"


def _is_hangul(word: str) -> bool:
    return "가" <= word[0] <= "힣"


def _pairs(word: str) -> str:
    return " ".join(word[at : at + 2] for at in range(len(word) - 1)) or word


def _code_token(code: str) -> str:
    return zeroless_key(code).replace("-", "x").lower()


def _unless_ending(word: re.Match[str]) -> str:
    return "" if word[0] in _NOUN_ENDINGS else word[0]


def _expression(word: str) -> str:
    """금형교체 also finds 금형 교체."""
    if " " in word:
        return f'"{" ".join(_pairs(part) if _is_hangul(part) else part for part in word.split())}"'
    if not _is_hangul(word):
        return f'"{word}"'
    spaced = (f"{_pairs(word[:at])} {_pairs(word[at:])}" for at in range(2, len(word) - 1))
    return " OR ".join(f'"{phrase}"' for phrase in (_pairs(word), *spaced))


def _without(word: str, endings: frozenset[str], shortest: int) -> str:
    return next((word[:at] for at in range(shortest, len(word)) if word[at:] in endings), word)


def _noun(word: str) -> str:
    stem = _without(word, _NOUN_ENDINGS, 2)
    return word[0] if word[1:] in _SHORT_NOUN_ENDINGS else stem


def _read(word: str, is_known: Callable[[str], bool], glossary: Glossary) -> list[Word]:
    noun = _noun(word) if _is_hangul(word) else word
    if noun in _PROCEDURE:
        return [Word(f'"{PROCEDURE_TOKEN}"', "optional", is_task=True)]
    if word in _STOP or noun in _STOP or word in _NOUN_ENDINGS:
        return []
    if synonyms := _synonyms(word, glossary) or _synonyms(noun, glossary):
        return [Word(_expression(noun), _role(noun, glossary), synonyms, is_task=_is_task(word, noun, glossary))]
    if not _is_hangul(word):
        return [Word(_expression(word), _role(word, glossary))]
    verb = _without(word, _VERB_ENDINGS, 1)
    if len(verb) >= len(noun) and is_known(_expression(noun)):
        return [Word(_expression(noun), _role(noun, glossary))]
    if verb == word and (halves := _halves(noun, is_known, glossary)):
        return [part for half in halves for part in _read(half, is_known, glossary)]
    if inner := _term_in(word, glossary):
        term, rest = inner
        beside = _read(rest, is_known, glossary) if len(rest) > 1 else []
        return [*_read(term, is_known, glossary), *(each for each in beside if each.synonyms or is_known(each.match))]
    if verb == word:
        verb = _without(word, _DOUBTFUL_ENDINGS, 1)
    if len(verb) >= len(word) or (len(noun) <= len(verb) and word[len(noun) :] not in ("는", "은")):
        return [Word(_expression(noun), _role(noun, glossary), is_long=len(noun) > 4)]
    return [Word(_expression(verb[:2]), "optional", _synonyms(word[:2], glossary))]


def _halves(noun: str, is_known: Callable[[str], bool], glossary: Glossary) -> tuple[str, str] | None:
    """주축진동, where the manuals have both words but never side by side."""
    splits = ((noun[:at], noun[at:]) for at in range(2, len(noun) - 1))

    def is_word(half: str) -> bool:
        return half in _STOP or half in _PROCEDURE or bool(_synonyms(half, glossary)) or is_known(_expression(half))

    return next((halves for halves in splits if all(map(is_word, halves))), None)


def _role(word: str, glossary: Glossary) -> Role:
    is_general = any(line[0] in _GENERAL for line in glossary.lines(word)) or not _GENERAL.isdisjoint(forms(word))
    is_slight = word.isascii() and (len(word) == 1 or (word.isdigit() and len(word) < 3))
    return "general" if is_general or is_slight else "subject"


def _is_task(word: str, noun: str, glossary: Glossary) -> bool:
    return any(line[0] in _DATA["task"].split() for line in glossary.lines(word) + glossary.lines(noun))


def _synonyms(word: str, glossary: Glossary) -> str:
    return " OR ".join(map(_expression, glossary.synonyms(word)))


def _term_in(word: str, glossary: Glossary) -> tuple[str, str] | None:
    """The longest term that starts a Korean word or ends it, and what is left: 막혀서, 노즐막힘."""
    for size in range(len(word) - 1, 1, -1):
        for term, rest in ((word[:size], word[size:]), (word[-size:], word[:-size])):
            if glossary.lines(term):
                return term, rest
    return None
