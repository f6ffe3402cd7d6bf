"""What a question mentions, read with the plant's own vocabulary."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.cues import Phrase, cues
from seolbi.maintenance.question.exclusions import EXCLUDING, excluding_words, left_out, machines_meant
from seolbi.plant.codes import WORDY_CODE, CodeBook, Mention, Span, blanked, code_key, code_shaped, normalise
from seolbi.plant.periods import Period
from seolbi.plant.roster import MachineMention, Selection

_TAKEN = "\0"
_NUMBER_AS_CODE = re.compile(
    r"(?i)(?:알람|에러|오류|코드|alarm|error|code|fault) ?#?(\d+)(?! ?[\d개건회대일년월분시]|\.\d)"
    r"|(?<![\d.])(\d+) ?번? ?(?:알람|에러|오류)"
)
_BARE_NUMBER = re.compile(r"(?<![\d.,])\d{3,}(?![\d.,]\d|\d| ?[A-Za-z개건회원도톤%])")
_BEFORE_YEAR = re.compile(r"(?i)(?:\b(?:in|from|to|since|between|during|q\d)|[~-])\s*$")
_LINE_ALONE = re.compile(r"([A-Z])[은는도]?")
_ALSO_SYMPTOMS = frozenset({"safeguard", "emergency_stop", "defeat", "release", "command", *EXCLUDING})
_ALIKE = 65
_COUNTED = re.compile(r"\s?(?:[개건회대일년월분]|시간|호기)")


@dataclass(frozen=True, kw_only=True)
class Mentions:
    machines: tuple[Selection, ...]
    machine_codes: tuple[str, ...]  # the machines that are named by an id, real or not
    parts: tuple[str, ...] = ()  # codes, as typed where the plant has none such
    codes: tuple[str, ...] = ()  # of alarms and procedures, likewise
    excluded_codes: tuple[str, ...] = ()  # which no tool can leave out
    periods: tuple[str, ...] = ()
    excluded_periods: Mapping[str, Period] = field(default_factory=dict)  # likewise; by their words
    only_excludes: bool = False  # `machines` are all the others
    part_words: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()  # the words by which kinds of machine are named
    terms: tuple[str, ...] = ()  # words of the glossary, apart from cues
    cues: frozenset[str]
    masked: str  # the question with its codes, machines and periods blanked out
    prose: str  # the question without its codes, machines and periods
    rest: str = ""  # and without its cues


def mentions_in(question: str, floor: Floor) -> Mentions:
    whole = normalise(question).replace(_TAKEN, " ")
    return _only_ids_and_cues(whole, floor) or _Scan(whole, floor).mentions()


class _Scan:
    """Each stretch of the text is taken once, by the surest reading of it."""

    def __init__(self, whole: str, floor: Floor) -> None:
        self._whole = self._left = whole
        self._floor, self._roster = floor, floor.roster
        self._books = {
            "machine": floor.roster.ids,
            "part": floor.stockroom.codes,
            "code": floor.manuals.codes(),
            "alarm": floor.alarm_codes,
        }
        every = ((sort, mention) for sort, book in self._books.items() for mention in book.find(whole))
        found = (item for item in every if not self._is_line_rather_than(item[1]))
        self._known = sorted(found, key=lambda item: item[1].start - item[1].end)
        self._taken: dict[str, list[Mention]] = {sort: [] for sort in self._books}

    def mentions(self) -> Mentions:
        self._take_sure_codes()
        periods = self._floor.periods_in(self._left)
        self._left = _without(self._left, periods)
        named, unknown = self._machines_and_unknown_codes()
        said = frozenset(label for phrase in cues().find(self._left) for label in phrase.labels)
        part_words = self._floor.stockroom.words.find(_without(self._left, unknown))
        self._left = _without(self._left, named)
        self._take_doubtful_codes(unknown, said)
        excluding = excluding_words(self._left)
        codes = self._taken["code"] + self._taken["alarm"]
        spans: list[Span] = [*periods, *named, *codes]
        if out := left_out(self._whole, excluding, spans):
            self._left = _without(self._left, excluding)
        phrases, terms = self._cues_and_terms()

        roster, rest = self._roster, _words(_without(self._left, phrases))
        others = [roster.select(m.codes[0]) for m in self._taken["machine"] if not roster.ids.matches(m.codes[0])]
        if not named and (letter := _LINE_ALONE.fullmatch(rest)) and letter[1] in roster.lines:  # "B는?"
            others, rest = [roster.select(letter[1])], ""
        return Mentions(
            machines=(*machines_meant(roster, self._whole, excluding, named), *others),
            machine_codes=_codes(self._taken["machine"]),
            parts=_codes(self._taken["part"]),
            codes=_codes(m for m in codes if m not in out),
            excluded_codes=_codes(m for m in codes if m in out),
            periods=tuple(
                dict.fromkeys(m.period.name if m.period else self._written(m) for m in periods if m not in out)
            ),
            excluded_periods={self._written(m): m.period for m in periods if m in out and m.period},
            only_excludes=bool(named) and all(m in out for m in named),
            part_words=tuple(map(self._written, part_words)),
            kinds=tuple(self._written(m) for m in named if m.role == "kind"),
            terms=tuple(self._written(term).lower() for term in terms),
            masked=self._left,
            cues=frozenset(label for phrase in phrases for label in phrase.labels) - EXCLUDING,
            prose=_words(self._left),
            rest=rest,
        )

    def _is_line_rather_than(self, code: Mention) -> bool:
        """The line L3 is not the alarm L-03 written without its zero."""
        key = code_key(self._written(code))
        return key not in map(code_key, code.codes) and key in map(code_key, self._roster.lines)

    def _take_sure_codes(self) -> None:
        """Known ones with a code's shape, and known long numbers that are neither a year nor a count."""
        for sort, mention in self._known:
            written, before, after = self._written(mention), self._whole[: mention.start], self._whole[mention.end :]
            is_year = after.lstrip().startswith(("년", "-", "~", ".", "/")) or _BEFORE_YEAR.search(before)
            is_number = sort != "machine" and _BARE_NUMBER.fullmatch(written)
            if not _is_plain(written) or (is_number and not is_year and not _COUNTED.match(after)):
                self._take(sort, mention)

    def _machines_and_unknown_codes(self) -> tuple[list[MachineMention], list[Mention]]:
        named = self._roster.find(_restored(self._left, self._whole, self._taken["machine"]))
        wordy = (Mention(*m.span(), (m.group(),)) for m in WORDY_CODE.finditer(self._left))
        unknown = [m for m in (*code_shaped(self._left), *wordy) if not any(_holds(name, m) for name in named)]

        def is_meant(name: MachineMention) -> bool:
            is_count = name.role == "id" and _is_plain(self._written(name)) and _COUNTED.match(self._whole, name.end)
            return not is_count and not any(name.start < code.end and code.start < name.end for code in unknown)

        return list(filter(is_meant, named)), unknown

    def _take_doubtful_codes(self, unknown: list[Mention], said: frozenset[str]) -> None:
        for sort, mention in self._known:
            if _plain_code_is_meant(self._whole, mention, sort, said):
                self._take(sort, mention)
        for mention in unknown:
            self._take(_sort_of_unknown(mention.codes[0], self._books, said), mention)
        for match in _NUMBER_AS_CODE.finditer(self._left):
            number = match.lastindex or 0
            self._take("code", Mention(*match.span(number), (match[number],)))
        for match in _BARE_NUMBER.finditer(self._left):
            if max(book.likeness(match.group()) for book in self._books.values()) >= _ALIKE:
                self._take(_sort_of_unknown(match.group(), self._books, said), Mention(*match.span(), (match.group(),)))

    def _cues_and_terms(self) -> tuple[list[Phrase], list[Phrase]]:
        """Where one holds the other, the longer stands."""
        phrases = [phrase for phrase in cues().find(self._left) if phrase.labels - _ALSO_SYMPTOMS]
        terms = [term for term in self._floor.terms.find(self._left) if not any(_holds(p, term) for p in phrases)]
        return [phrase for phrase in phrases if not any(_holds(term, phrase) for term in terms)], terms

    def _take(self, sort: str, mention: Mention) -> None:
        if _TAKEN not in self._left[mention.start : mention.end]:
            self._taken[sort].append(mention)
            self._left = _without(self._left, [mention])

    def _written(self, span: Span) -> str:
        return self._whole[span.start : span.end]


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _only_ids_and_cues(text: str, floor: Floor) -> Mentions | None:
    """The commonest question, "CNC-002 상태", need not wait for a large plant's whole vocabulary."""
    ids = floor.roster.ids.find(text)
    masked = _without(text, ids)
    phrases = list(cues().find(masked))
    if len(ids) != 1 or len(ids[0].codes) != 1 or re.search(r"\w", _without(masked, phrases)):
        return None
    if _is_plain(text[ids[0].start : ids[0].end]) or any(
        phrase.labels - {"status", "filler", "now"} for phrase in phrases
    ):
        return None
    [id] = ids[0].codes
    labels = frozenset(label for phrase in phrases for label in phrase.labels)
    return Mentions(
        machines=(Selection(id, (id,)),), machine_codes=(id,), cues=labels, masked=masked, prose=_words(masked)
    )


def _is_plain(written: str) -> bool:
    """A number or a word, which is a code only if the sentence says so."""
    return written.isdigit() or written.isalpha()


def _plain_code_is_meant(text: str, mention: Mention, sort: str, said: frozenset[str]) -> bool:
    written = text[mention.start : mention.end]
    if sort == "machine" or not _is_plain(written) or _COUNTED.match(text, mention.end):
        return False
    if written.isdigit():
        return len(written) > 2 or ("alarm" in said and sort != "part") or text.strip(" ?") == written
    return written in mention.codes or not any(cues().find(written))


def _sort_of_unknown(typed: str, books: dict[str, CodeBook], said: frozenset[str]) -> str:
    """By the known codes that it looks most like, else by what the question is about."""
    likeness = {sort: book.likeness(typed) for sort, book in books.items()}
    best = max(likeness, key=likeness.__getitem__)
    if likeness[best] >= _ALIKE:
        return best
    if said & {"stock", "part"}:
        return "part"
    return "machine" if said & {"status", "work", "history"} and "explain" not in said else "code"


def _codes(mentions: Iterable[Mention]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(code for m in sorted(mentions, key=lambda m: m.start) for code in m.codes))


def _without(text: str, spans: Iterable[Span]) -> str:
    return blanked(text, spans, _TAKEN)


def _restored(text: str, original: str, spans: Iterable[Span]) -> str:
    for span in spans:
        text = text[: span.start] + original[span.start : span.end] + text[span.end :]
    return text


def _words(text: str) -> str:
    """Without what was taken, and the particle or ending that hung on it."""
    text = re.sub(rf"(?<={_TAKEN})[가-힣]{{1,3}}(?![가-힣])", " ", text)
    return " ".join(re.findall(r"\w+", text))
