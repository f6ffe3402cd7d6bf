"""What a question mentions, read with the plant's own vocabulary."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.cues import cues
from seolbi.plant.codes import WORDY_CODE, CodeBook, Mention, Span, blanked, code_shaped, normalise
from seolbi.plant.roster import Selection

_TAKEN = "\0"
_NUMBER_AS_CODE = re.compile(
    r"(?i)(?:알람|에러|오류|코드|alarm|error|code|fault) ?#?(\d+)(?! ?[\d개건회대일년월분시]|\.\d)"
    r"|(?<![\d.])(\d+) ?번? ?(?:알람|에러|오류)"
)
_BARE_NUMBER = re.compile(r"(?<![\d.,])\d{3,}(?![\d.,]\d|\d| ?[A-Za-z개건회원도톤%])")
_BEFORE_YEAR = re.compile(r"(?i)(?:\b(?:in|from|to|since|between|during|q\d)|[~-])\s*$")
_LINE_ALONE = re.compile(r"([A-Z])[은는도]?")
_ALSO_SYMPTOMS = frozenset({"safeguard", "emergency_stop", "defeat", "release", "command"})
_ALIKE = 65
_COUNTED = re.compile(r"\s?(?:[개건회대일년월분]|시간|호기)")


@dataclass(frozen=True, kw_only=True)
class Mentions:
    machines: tuple[Selection, ...]
    machine_codes: tuple[str, ...]  # the machines that are named by an id, real or not
    parts: tuple[str, ...] = ()  # codes, as typed where the plant has none such
    codes: tuple[str, ...] = ()  # of alarms and procedures, likewise
    periods: tuple[str, ...] = ()
    part_words: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()  # the words by which kinds of machine are named
    terms: tuple[str, ...] = ()  # words of the glossary, apart from cues
    cues: frozenset[str]
    masked: str  # the question with its codes, machines and periods blanked out
    prose: str  # the question without its codes, machines and periods
    rest: str = ""  # and without its cues


def mentions_in(question: str, floor: Floor) -> Mentions:
    """Each stretch of text is taken once, by the surest reading of it."""
    whole = text = normalise(question).replace(_TAKEN, " ")
    if plain := _only_ids_and_cues(whole, floor):
        return plain
    roster, room = floor.roster, floor.stockroom
    books = {
        "machine": roster.ids,
        "part": room.codes,
        "code": floor.manuals.codes(),
        "alarm": floor.alarm_codes,
    }
    found = sorted(
        ((sort, mention) for sort, book in books.items() for mention in book.find(whole)),
        key=lambda item: item[1].start - item[1].end,
    )
    taken: dict[str, list[Mention]] = {sort: [] for sort in books}

    def take(sort: str, mention: Mention) -> None:
        nonlocal text
        if _TAKEN not in text[mention.start : mention.end]:
            taken[sort].append(mention)
            text = _without(text, [mention])

    for sort, mention in found:
        is_bare_code = sort != "machine" and _BARE_NUMBER.fullmatch(whole[mention.start : mention.end])
        is_year = whole[mention.end :].lstrip().startswith(("년", "-", "~", ".", "/")) or _BEFORE_YEAR.search(
            whole[: mention.start]
        )
        if not _is_plain(whole[mention.start : mention.end]) or (
            is_bare_code and not is_year and not _COUNTED.match(whole, mention.end)
        ):
            take(sort, mention)
    periods = floor.periods_in(text)
    text = _without(text, periods)

    named = roster.find(_restored(text, whole, taken["machine"]))
    shaped = [*code_shaped(text), *(Mention(*m.span(), (m.group(),)) for m in WORDY_CODE.finditer(text))]
    unknown = [m for m in shaped if not any(k.start <= m.start and m.end <= k.end for k in named)]
    named = [m for m in named if not any(m.start < u.end and u.start < m.end for u in unknown)]
    said = frozenset(label for phrase in cues().find(text) for label in phrase.labels)
    named = [
        m for m in named if not (_is_plain(whole[m.start : m.end]) and m.role == "id" and _COUNTED.match(whole, m.end))
    ]
    part_words = tuple(whole[m.start : m.end] for m in room.words.find(_without(text, unknown)))
    text = _without(text, named)
    for sort, mention in found:
        if _plain_code_is_meant(whole, mention, sort, said):
            take(sort, mention)
    for mention in unknown:
        take(_sort_of_unknown(mention.codes[0], books, said), mention)

    for match in _NUMBER_AS_CODE.finditer(text):
        take("code", Mention(*match.span(match.lastindex or 0), (match[match.lastindex or 0],)))
    for match in _BARE_NUMBER.finditer(text):
        if max(book.likeness(match.group()) for book in books.values()) >= _ALIKE:
            take(_sort_of_unknown(match.group(), books, said), Mention(*match.span(), (match.group(),)))

    lost = [roster.select(m.codes[0]) for m in taken["machine"] if not roster.ids.matches(m.codes[0])]
    phrases = [phrase for phrase in cues().find(text) if phrase.labels - _ALSO_SYMPTOMS]
    # Of a cue and a term that overlap, the longer stands: 위치 asks where, and 위치 편차 is not split for it.
    terms = [t for t in floor.terms.find(text) if not any(p.start <= t.start and t.end <= p.end for p in phrases)]
    phrases = [p for p in phrases if not any(t.start <= p.start and p.end <= t.end for t in terms)]
    rest = _words(_without(text, phrases))
    if not named and (letter := _LINE_ALONE.fullmatch(rest)) and letter[1] in roster.lines:  # "B는?"
        lost, rest = [roster.select(letter[1])], ""
    return Mentions(
        machines=(*roster.combine(whole, named), *lost),
        machine_codes=_codes(taken["machine"]),
        parts=_codes(taken["part"]),
        codes=_codes(taken["code"] + taken["alarm"]),
        periods=tuple(dict.fromkeys(m.period.name if m.period else whole[m.start : m.end] for m in periods)),
        part_words=part_words,
        kinds=tuple(whole[m.start : m.end] for m in named if m.role == "kind"),
        terms=tuple(whole[term.start : term.end].lower() for term in terms),
        masked=text,
        cues=frozenset(label for phrase in phrases for label in phrase.labels),
        prose=_words(text),
        rest=rest,
    )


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
