"""What a question names only to leave it out: "CNC-002 빼고 A라인", "all presses except PRS-001"."""

import re
from collections.abc import Sequence
from typing import TypeVar

from seolbi.maintenance.question.cues import Phrase, cues
from seolbi.plant.codes import Mention, Span
from seolbi.plant.roster import MachineMention, Roster, Selection

S = TypeVar("S", bound=Span)
EXCLUDING = frozenset({"but_not", "except"})
_BESIDE = re.compile(r"(?i)\s*(?:[은는을를만]|the)?\s*")
_BESIDE_A_CODE = re.compile(r"(?i)\s*(?:알람|alarm)?\s*(?:[은는을를만]|the)?\s*")
_LISTED = re.compile(r"(?i)\s*(?:[,/&와과랑및]|이랑|하고|and|or)?\s*")


def excluding_words(text: str) -> list[Phrase]:
    return [phrase for phrase in cues().find(text) if phrase.labels & EXCLUDING]


def left_out(text: str, words: Sequence[Phrase], mentions: Sequence[S]) -> list[S]:
    """Those of the mentions that stand, alone or as a list, beside one of the words. The nearest comes first."""
    found: list[S] = []
    for word in words:
        looks_back, joint = "but_not" in word.labels, None
        edge = word.start if looks_back else word.end
        for each in sorted(mentions, key=lambda each: each.start, reverse=looks_back):
            start, end = (each.end, edge) if looks_back else (edge, each.start)
            beside = _BESIDE_A_CODE if isinstance(each, Mention) else _BESIDE  # "CNC-002 알람 말고" keeps the machine
            if start <= end and (joint or beside).fullmatch(text, start, end):
                found.append(each)
                edge, joint = each.start if looks_back else each.end, _LISTED
    return found


def machines_meant(
    roster: Roster, text: str, words: Sequence[Phrase], named: Sequence[MachineMention]
) -> list[Selection]:
    beside = left_out(text, words, named)
    # In "A라인 2호기 빼고" the line is what is asked about, not a part of what is left out.
    out = [each for each in named if each in beside and (each.role != "line" or beside[0].role == "line")]
    kept = roster.combine(text, [each for each in named if each not in out])
    if not out or any(each.status != "found" for each in kept):
        return kept
    scope, unwanted = {id for each in kept for id in each.ids} or set(roster.machines), set[str]()
    for each in roster.combine(text, out):
        if each.status == "missing" or (each.status == "ambiguous" and len(scope.intersection(each.ids)) > 1):
            return [each]
        unwanted.update(each.ids)
    return [roster.selection_of(scope - unwanted or scope)]  # "A라인 말고 CNC-002" is CNC-002, on line A or not
