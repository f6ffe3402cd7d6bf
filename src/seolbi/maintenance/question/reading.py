"""From what a question mentions to the first calls that answer it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from seolbi.agent.run import Run
from seolbi.agent.tool import Call
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.mentions import Mentions, mentions_in
from seolbi.maintenance.tools.shared import ALARMS, INVENTORY, MANUAL, STATUS, WORK_ORDERS
from seolbi.messages import Language, has_hangul
from seolbi.plant.roster import ALL

Refusal = Literal["safety", "operation", "off_topic"]
_SEVERITIES = ("fault", "warning", "info")
_WORK_TYPES = ("preventive", "corrective", "inspection")


@dataclass(frozen=True)
class Reading:
    mentions: Mentions
    language: Language | None  # None: nothing but codes
    calls: tuple[Call, ...] = ()
    refusal: Refusal | None = None

    @property
    def is_complete(self) -> bool:
        """Whether it was understood to the last word."""
        return bool(self.calls) and not self.mentions.rest

    @property
    def wants_fresh(self) -> bool:
        return "now" in self.mentions.cues


def read_question(question: str, floor: Floor, history: Sequence[Run] = ()) -> Reading:
    said = mentions_in(question, floor)
    reading = Reading(said, _language(question, said))
    if {"defeat", "safeguard"} <= said.cues:
        return replace(reading, refusal="safety")
    if "operate" in said.cues and "procedure" not in said.cues:
        return replace(reading, refusal="operation")
    calls = _follow_up(said, floor, history) or _calls(said, floor)
    return replace(reading, calls=tuple(calls), refusal=None if calls else "off_topic")


def _language(question: str, said: Mentions) -> Language | None:
    """Codes and names say nothing: "What is SOP-금형교체?" is English."""
    english = len(re.findall(r"[A-Za-z]{2,}", said.prose))
    if has_hangul(said.prose) or (has_hangul(question) and not english):
        return "ko"
    return "en" if english or (not has_hangul(question) and re.search(r"[a-z]{4}", question)) else None


def _calls(said: Mentions, floor: Floor) -> list[Call]:
    cues = said.cues
    scopes = _scopes(said, floor)
    over_time = bool(said.periods or cues & {"count", "rank", "history"}) and not cues & {"active", "now"}

    if stock := _stock_calls(said, floor):
        return stock
    if ("work" in cues and "procedure" not in cues) or (
        over_time and (cues & {"preventive", "corrective"} or ("alarm" not in cues and cues & {"upkeep", "cost"}))
    ):
        return _history_calls(WORK_ORDERS, said, scopes, "type", _WORK_TYPES)
    if over_time and (said.codes or cues & {"alarm", "history", *_SEVERITIES}):
        return _history_calls(ALARMS, said, scopes, "severity", _SEVERITIES)

    status = [Call(STATUS, {"equipment_id": scope}) for scope in scopes]
    if said.codes:
        return [Call(MANUAL, {"query": code, "model": scope}) for code in said.codes for scope in scopes]
    if said.rest and floor.manuals.search(said.prose):
        return [Call(MANUAL, {"query": said.prose, "model": scope}) for scope in scopes]
    if said.machines or (cues & {"status", "alarm", "active"} and (not said.rest or cues & {"everything", "alarm"})):
        return status
    if said.rest and cues & {"upkeep", "procedure"} and ("upkeep" in cues or said.part_words):
        return [Call(MANUAL, {"query": said.prose})]
    return status if "everything" in cues and not said.rest else []


def _scopes(said: Mentions, floor: Floor) -> list[str]:
    """One call covers every machine named; a name that fits none, or several, gets its own."""
    found = [id for selection in said.machines if selection.status == "found" for id in selection.ids]
    lost = [selection.name for selection in said.machines if selection.status != "found"]
    return [*([floor.roster.selection_of(found).name] if found else []), *lost] or [ALL]


def _stock_calls(said: Mentions, floor: Floor) -> list[Call]:
    cues, name = said.cues, " ".join(said.part_words)
    if said.parts:
        return [Call(INVENTORY, {"part_code": code}) for code in said.parts]
    if said.codes or "work" in cues or said.periods:
        return []
    if "low" in cues and (cues & {"stock", "part"} or not (said.rest or said.machines)) and not said.machines:
        return [Call(INVENTORY, {"part_code": name, "below_minimum": True})]
    if name and said.rest and cues & {"stock", "cost", "count"} and floor.stockroom.named(name):
        return [Call(INVENTORY, {"part_code": name})]
    if "stock" in cues and not said.machines and "alarm" not in cues and ("status" not in cues or not said.rest):
        return [Call(INVENTORY, {"part_code": said.rest})]
    return []


def _history_calls(tool: str, said: Mentions, scopes: list[str], sort: str, sorts: Sequence[str]) -> list[Call]:
    named = [value for value in sorts if value in said.cues]
    return [
        Call(
            tool,
            {
                "equipment_id": scope,
                "period": period,
                "alarm_code": code,
                sort: named[0] if len(named) == 1 else "",
            },
        )
        for scope in scopes
        for period in said.periods or [""]
        for code in said.codes or [""]
    ]


def _follow_up(said: Mentions, floor: Floor, history: Sequence[Run]) -> list[Call]:
    """ "지금은?", "지난주는?" and "CNC-003은?" ask the last question again, with that one change."""
    if not history or not history[-1].steps or said.rest or said.codes or said.parts:
        return []
    if said.cues - {"now", "refers", "filler"}:
        return []
    calls = []
    for call in (seen.call for seen in history[-1].steps[0].observations):
        args = dict(call.args)
        if said.periods and call.tool in (ALARMS, WORK_ORDERS):
            args["period"] = said.periods[0]
        elif said.periods:
            return _history_calls(ALARMS, said, [args.get("equipment_id", ALL)], "severity", ())
        if said.machines and call.tool == INVENTORY:
            return []
        if said.machines:
            args["model" if call.tool == MANUAL else "equipment_id"] = _scopes(said, floor)[0]
        calls.append(Call(call.tool, args))
    return calls
