"""The check on a model's own summary. It is shown only if every claim that code can read holds."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from seolbi.maintenance.question.cues import defeats_a_safeguard
from seolbi.messages import Language, has_hangul
from seolbi.plant.codes import WORDY_CODE, blanked, code_key, code_shaped, normalise
from seolbi.plant.periods import find_periods
from seolbi.plant.urgency import URGENCIES, Urgency
from seolbi.report.document import one_line
from seolbi.report.facts import Facts
from seolbi.report.findings import Findings

LONGEST = 600
_NOT_PROSE = re.compile(r"[{}<>|`]|://|www\.|\]\(")
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+")


class _Rejected(Exception):
    pass


@dataclass(frozen=True)
class Verdict:
    text: str | None = None
    rejection: str = ""


@dataclass(frozen=True)
class _Clause:
    words: str  # without its codes, names and periods
    machines: tuple[str, ...] = ()
    group: tuple[str, ...] = ()  # the machines of a line or kind
    parts: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()

    @property
    def subjects(self) -> tuple[str, ...]:
        return (*self.machines, *self.parts, *self.codes)


def checked_summary(found: Findings, language: Language) -> Verdict:
    conclusion = found.run.conclusion
    if conclusion is None or not (text := one_line(normalise(conclusion.text))):
        return Verdict()
    try:
        if found.outcome != "answered" or found.run.rescued:
            raise _Rejected("the model did not have the whole evidence")
        _check(text, Facts(found), language)
    except _Rejected as rejected:
        return Verdict(rejection=str(rejected))
    return Verdict(text)


def _check(text: str, facts: Facts, language: Language) -> None:
    if len(text) > LONGEST or _NOT_PROSE.search(text) or not re.search(r"[.!?。다요]\W*$", text):
        raise _Rejected("it is not a few whole sentences of prose")
    if defeats_a_safeguard(text):
        raise _Rejected("it speaks of defeating a safety device")
    clauses = list(_clauses(text, facts))
    if not any(_says_something(clause, facts) for clause in clauses):
        raise _Rejected("it names nothing that was found")
    words = facts.without_quotations(" ".join(clause.words for clause in clauses))
    english = len(re.findall(r"[A-Za-z]{2,}", words))
    korean = sum(map(has_hangul, words.split()))
    if not (korean > english if language == "ko" else english and not korean):
        raise _Rejected("it is not in the question's language")
    for clause in clauses:
        _check_ownership(clause, facts)
        _check_numbers(_check_urgencies(clause, facts), facts)
        _check_availability(clause, facts)
        checked = "|".join([_words()["urgency"]["normal"], _words()["lacking"]])
        if _pattern("negation").search(re.sub(checked, " ", clause.words, flags=re.IGNORECASE)):
            raise _Rejected("it denies something, which cannot be checked")


def _says_something(clause: _Clause, facts: Facts) -> bool:
    """More than the question said over again."""
    claims = [*_words()["urgency"].values(), _words()["lacking"], _words()["on_hand"], _words()["number"]]
    is_new = any(code_key(subject) not in facts.asked for subject in clause.subjects)
    return is_new or re.search("|".join(claims), clause.words, re.IGNORECASE) is not None


def _clauses(text: str, facts: Facts) -> Iterator[_Clause]:
    """Each with its subjects. One that names none is about those before it in its sentence."""
    previous = _Clause("")
    for sentence in _SENTENCE_END.split(text):
        carried = previous if _pattern("pronoun").match(sentence) else _Clause("")
        listed = ""
        pieces = _pattern("clause_end").split(sentence)
        for index, piece in enumerate(pieces):
            clause = _read(f"{listed} {piece}", facts)
            # In "A, B and C are normal", the names wait for what is said of them.
            if index + 1 < len(pieces) and clause.subjects and not _pattern("claim").search(clause.words):
                listed += f" {piece},"
                continue
            if not (clause.machines or clause.group or clause.parts or _pattern("others").search(clause.words)):
                clause = replace(carried, words=clause.words, codes=clause.codes)
            yield clause
            listed, carried, previous = "", clause, clause


def _read(text: str, facts: Facts) -> _Clause:
    floor = facts.floor
    subjects: dict[str, list[str]] = {"machines": [], "parts": [], "codes": []}
    for sort, book in facts.books.items():
        mentions = [m for m in book.find(text) if not text[m.start : m.end].isdigit() or m.end - m.start > 2]
        subjects[sort] += [code for mention in mentions for code in mention.codes]
        text = blanked(text, mentions, " ")
    periods = [each for each in find_periods(text, floor.profile.clock()) if facts.covers(each.period)]
    text = blanked(text, periods, " ")
    named = [mention for mention in floor.roster.find(text) if mention.role != "id"]
    group: list[str] = []
    for selection in floor.roster.combine(text, named):
        known = [id for id in selection.ids if id in facts.machines]
        if selection.status != "found" and not (len(known) == 1 and selection.status == "ambiguous"):
            raise _Rejected(f"{selection.name} is not one machine of the evidence")
        (subjects["machines"] if len(selection.ids) == 1 else group).extend(known or selection.ids)
    text = blanked(text, named, " ")
    strays = [text[m.start : m.end] for m in (*code_shaped(text), *(m for b in floor.books for m in b.find(text)))]
    strays += [
        *WORDY_CODE.findall(text),
        *(id for id in subjects["machines"] if id not in facts.machines),
    ]
    if stray := next((s for s in strays if not s.isdigit() and code_key(s) not in facts.quoted_codes), None):
        raise _Rejected(f"{stray} is not in the evidence")
    text = blanked(text, list(code_shaped(text)), " ")
    return _Clause(text, tuple(subjects["machines"]), tuple(group), tuple(subjects["parts"]), tuple(subjects["codes"]))


def _check_ownership(clause: _Clause, facts: Facts) -> None:
    for machine in clause.machines:
        for code in (*clause.codes, *clause.parts):
            if code not in facts.belongings[machine]:
                raise _Rejected(f"{code} does not belong to {machine}")


def _check_urgencies(clause: _Clause, facts: Facts) -> _Clause:
    """Returns the clause without the counts of urgencies ("긴급 1대"), which are checked here."""
    words, machines = clause.words, clause.machines or clause.group or tuple(facts.urgencies)
    for urgency in URGENCIES:
        said = _words()["urgency"][urgency]
        counted = re.compile(_words()["counted"].replace("URGENCY", said), re.IGNORECASE)
        for match in counted.finditer(words):
            among = clause.group or tuple(facts.urgencies)
            count = match["before"] or match["after"]
            if float(_words()["spelt"].get(count.lower(), count)) != sum(
                facts.urgencies.get(id) == urgency for id in among
            ):
                raise _Rejected(f"the count of {urgency} machines is wrong")
        rest = words if clause.machines else counted.sub(" ", words)
        if re.search(said, rest, re.IGNORECASE):
            _check_urgency(urgency, machines, facts)
        words = counted.sub(" ", words)
    for state, said in _words()["state"].items():
        wrong = [id for id in machines if facts.states.get(id) not in state.split("_")]
        if wrong and re.search(said, words, re.IGNORECASE):
            raise _Rejected(f"that is not the state of {wrong[0]}")
    return replace(clause, words=words)


def _check_urgency(urgency: Urgency, machines: tuple[str, ...], facts: Facts) -> None:
    if wrong := [id for id in machines if facts.urgencies.get(id) != urgency] or ([] if machines else ["a machine"]):
        raise _Rejected(f"{wrong[0]} is not {urgency}")


def _check_numbers(clause: _Clause, facts: Facts) -> None:
    for match in _pattern("number").finditer(clause.words):
        [number] = _numbers(match.group())
        before, after = clause.words[: match.start()], clause.words[match.end() :]
        kind = next((k for k, w in _words()["unit"].items() if re.match(w, after, re.IGNORECASE)), None)
        if kind in (None, "count"):
            near = f"{before[-24:]} {after[:14]}"
            named = [k for k, w in _words()["quantity"].items() if re.search(w, near, re.IGNORECASE)]
            kind = named[0] if len(named) == 1 else kind
        if not facts.has_number(number, kind, clause.machines, clause.parts or clause.codes):
            raise _Rejected(
                f"{match.group().strip()} is not a figure of {', '.join(clause.subjects) or 'the evidence'}"
            )


def _check_availability(clause: _Clause, facts: Facts) -> None:
    lacking = _pattern("lacking").search(clause.words)
    on_hand = _pattern("on_hand").search(clause.words)
    stated = bool(_numbers(clause.words))
    for code in clause.parts or ([] if clause.codes or stated else facts.demands):
        demand = facts.demands[code]
        is_short = bool(demand.short) or not demand.part.stock
        if (lacking and not (is_short or demand.part.below_minimum)) or (
            on_hand and not lacking and is_short and not stated
        ):
            raise _Rejected(f"that is not the stock of {code}")


def urgencies_in(text: str) -> set[Urgency]:
    return {urgency for urgency in URGENCIES if re.search(_words()["urgency"][urgency], text, re.IGNORECASE)}


def numbers_in(text: str) -> list[float]:
    """Without those that are part of a code."""
    return _numbers(blanked(text, list(code_shaped(text)), " "))


def _numbers(text: str) -> list[float]:
    numbers = []
    for match in _pattern("number").finditer(text):
        spelt = _words()["spelt"].get((match["word"] or "").lower())
        value = spelt if spelt is not None else float(match["digits"].replace(",", ""))
        numbers.append(round(value * _words()["scale"].get((match["scale"] or "").lower(), 1), 2))
    return numbers


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_words()[name], re.IGNORECASE)


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("summary_words.toml").read_text(encoding="utf-8"))
