"""From a question to the first calls that answer it: clause by clause, each with what came before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from seolbi.agent.run import Run
from seolbi.agent.tool import Call
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.cues import cues, defeats_a_safeguard
from seolbi.maintenance.question.focus import Focus
from seolbi.maintenance.question.further import FurtherTool
from seolbi.maintenance.question.mentions import Mentions, mentions_in
from seolbi.maintenance.question.requests import Clause
from seolbi.messages import Language, has_hangul
from seolbi.plant.codes import normalise

Refusal = Literal["safety", "operation", "order_step", "off_topic"]

_CLAUSE_END = re.compile(
    r"(?i)[?!;,]|\.(?=\s)|그리고|\b(?:and|also|plus)\b|(?<=[가-힣\0])(?:이?랑|하고|[고와과])(?=\s)|이?랑|는데(?=\s)|\s[또및]\s"
)
_POLITE_OPENING = re.compile(r"(?i)\W*(?:(?:please|pls|can|could|would|you|just|go|ahead|and|now)\s+)*")
# A clause is a question of its own only if it says what it wants.
_WANTS = frozenset({"status", "count", "quantity", "rank", "history", "work", "last_fix", "downtime", "stock", "have"})
_WANTS |= {"reorder", "cost", "explain", "procedure", "preventive", "corrective", "what", "part", "active"}
_WANTS |= {"open_orders", "connection", "utilization"}
_GOES_BACK = frozenset({"count", "rank", "history", "work", "last_fix", "downtime", "preventive", "corrective"})
_WANTS_NOTHING_ALONE = frozenset({"filler", "what", "have", "command", "cost", "explain", "procedure"})
_UPKEEP = frozenset({"refers", "alarm", "upkeep", "part", "fault"})
_MOST_CLAUSES = 6


@dataclass(frozen=True)
class Reading:
    mentions: Mentions
    language: Language | None  # None: nothing but codes
    calls: tuple[Call, ...] = ()
    refusal: Refusal | None = None
    wants_readings: bool = False
    is_given: bool = False  # its calls were chosen by code, and there was no question to read

    @property
    def is_complete(self) -> bool:
        """Whether it was understood to the last word."""
        return bool(self.calls) and not self.mentions.rest

    @property
    def wants_fresh(self) -> bool:
        return "now" in self.mentions.cues or self.wants_readings

    @property
    def is_handover(self) -> bool:
        return "handover" in self.mentions.cues and "procedure" not in self.mentions.cues

    @property
    def wants_open_orders(self) -> bool:
        return "open_orders" in self.mentions.cues

    @property
    def wants_the_past(self) -> bool:
        said = self.mentions
        return not self.wants_open_orders or bool(
            said.periods or said.cues & {"work", "cost", "history", "alarm", "handover"}
        )

    @property
    def is_vague(self) -> bool:
        """About upkeep, and too little to go on: a reason to ask back, not to decline."""
        return not self.calls and not self.refusal


def given_reading(calls: Sequence[Call], language: Language, *cues: str) -> Reading:
    """So that no machine's name has to survive being read as a question."""
    said = Mentions(machines=(), machine_codes=(), cues=frozenset(cues), masked="", prose="")
    return Reading(said, language, tuple(calls), is_given=True)


def read_question(question: str, floor: Floor, history: Sequence[Run], further: Sequence[FurtherTool]) -> Reading:
    text = normalise(question)
    said = mentions_in(text, floor)
    reading = Reading(said, _language(question, said))
    if defeats_a_safeguard(text):
        return replace(reading, refusal="safety")
    wants_something_else = said.cues & (_WANTS - {"work", "open_orders"})  # then the order is only the reason
    if "order_step" in said.cues and not wants_something_else:
        return replace(reading, refusal="order_step")
    if _is_command(text, said):
        return replace(reading, refusal="operation")

    focus, calls = Focus(history, floor), list[Call]()
    earlier: Clause | None = None
    clauses = _sharing_the_last_subject(list(_clauses(text, said, floor, further)))
    reading = replace(reading, wants_readings=any(clause.asks_for_readings for clause in clauses))
    for own in clauses:
        if named := [each for each in further if each.is_named_in(own.said.masked)]:
            calls += [call for each in named for call in each.calls(own)]
        elif earlier is None:
            calls += focus.calls_for(own) or own.calls()
            earlier = own
        else:
            earlier, new = _after(earlier, own)
            calls += new
    if calls:
        return replace(reading, calls=tuple({call.key: call for call in calls}.values()))
    is_about_upkeep = not said.rest or said.cues & _UPKEEP or (said.terms and "status" in said.cues)
    wants_something = said.cues - _WANTS_NOTHING_ALONE or (said.periods and not said.rest)
    return reading if is_about_upkeep and wants_something else replace(reading, refusal="off_topic")


def _language(question: str, said: Mentions) -> Language | None:
    """Codes and names say nothing: "What is SOP-금형교체?" is English."""
    english = [word for word in re.findall(r"[A-Za-z]{2,}", said.prose) if re.search("(?i)[aeiouy]", word)]  # not MTBF
    if has_hangul(said.prose) or (has_hangul(question) and not english):
        return "ko"
    return "en" if english or (not has_hangul(question) and re.search(r"[a-z]{4}", question)) else None


def _is_command(text: str, said: Mentions) -> bool:
    if "procedure" in said.cues:
        return False
    opening = _POLITE_OPENING.match(text)
    first = next(cues().find(text[opening.end() if opening else 0 :]), None)
    is_imperative = first is not None and first.start == 0 and "command" in first.labels
    asks_to_read = said.cues & {"count", "history", "downtime", "stock", "work", "explain"}
    return "operate" in said.cues or (
        is_imperative and not asks_to_read and not re.search(r"(?i)check|inspect|diagnos", text)
    )


def _clauses(text: str, whole: Mentions, floor: Floor, further: Sequence[FurtherTool]) -> Iterator[Clause]:
    """A piece that wants nothing, such as the first name of a list, stays with its neighbour."""

    def wants(piece: str) -> bool:
        return any(p.labels & _WANTS for p in cues().find(piece)) or any(each.is_named_in(piece) for each in further)

    cuts = [0]
    for end in _CLAUSE_END.finditer(whole.masked):
        sides = (whole.masked[cuts[-1] : end.start()], whole.masked[end.end() :])
        if len(cuts) < _MOST_CLAUSES and all(map(wants, sides)):
            cuts.append(end.end())
    if len(cuts) == 1:
        yield Clause(whole, floor, text)
        return
    for start, stop in zip(cuts, [*cuts[1:], len(text)], strict=True):
        yield Clause(mentions_in(text[start:stop], floor), floor, text[start:stop])


def _sharing_the_last_subject(clauses: list[Clause]) -> list[Clause]:
    """In "MTBF and MTTR of the press last month", both are of the press last month."""
    first, last = clauses[0].said, clauses[-1].said
    stands_alone = first.machines or first.codes or first.parts or first.periods or first.terms or first.part_words
    if stands_alone or first.cues & {"everything", "refers", "low", "reorder"} or len(clauses) == 1:
        return clauses
    periods = last.periods if first.cues & _GOES_BACK else ()
    shared = replace(first, machines=last.machines, codes=last.codes, parts=last.parts, periods=periods)
    return [replace(clauses[0], said=shared), *clauses[1:]]


def _after(earlier: Clause, clause: Clause) -> tuple[Clause, list[Call]]:
    """A later clause with no subject of its own is about the earlier one's."""
    said, before = clause.said, earlier.said
    has_subject = (
        said.machines
        or said.codes
        or said.parts
        or clause.asks in ("search", "low_stock")
        or (clause.part_name and clause.asks == "stock")
    )
    if said.codes and not said.machines and clause.asks == "entry" and earlier.asks == "status":
        clause = Clause(replace(said, machines=before.machines), clause.floor)
    if has_subject or ("everything" in said.cues and clause.asks):
        return clause, clause.calls()
    goes_back = said.periods or said.cues & _GOES_BACK
    is_of_the_present = earlier.asks in ("status", "entry", "search", "stock", "low_stock")
    wants_status = "status" in said.cues and earlier.asks != "status" and before.machines
    if not goes_back and not wants_status and (is_of_the_present or (earlier.asks and "cost" in said.cues)):
        return earlier, []  # cause, parts and cost come with the earlier answer
    keeps_period = earlier.asks in ("alarms", "work", "downtime") and goes_back and "last_fix" not in said.cues
    inherited = replace(
        said,
        machines=before.machines,
        codes=before.codes if "status" not in said.cues or goes_back else (),
        periods=said.periods or (before.periods if keeps_period else ()),
        cues=said.cues | (before.cues & {"alarm"} if "work" not in said.cues else frozenset()),
    )
    whole = Clause(inherited, clause.floor)
    return whole, whole.calls()
