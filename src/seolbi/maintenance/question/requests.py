"""What one clause asks for, by the rules of `requests.toml`, and the calls that answer it."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

from seolbi.agent.tool import Call
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.mentions import Mentions
from seolbi.maintenance.tools.shared import ALARMS, INVENTORY, MANUAL, STATUS, WORK_ORDERS
from seolbi.plant.records import SEVERITIES, WORK_TYPES
from seolbi.plant.roster import ALL
from seolbi.plant.shifts import handed_over

Asks = Literal["status", "alarms", "downtime", "work", "entry", "search", "stock", "low_stock", "handover"]


@dataclass(frozen=True)
class Clause:
    said: Mentions
    floor: Floor
    text: str = ""  # as it was written

    @cached_property
    def asks(self) -> Asks | None:
        for asks, conditions in _rules():
            if all(any(map(self._has, features)) != negated for negated, features in conditions):
                return asks
        return None

    def calls(self) -> list[Call]:
        said, profile = self.said, self.floor.profile
        match self.asks:
            case "status":
                return [Call(STATUS, {"equipment_id": scope}) for scope in self.scopes]
            case "handover":
                period = said.periods[0] if said.periods else handed_over(profile.clock(), profile.shifts).name
                log = [Call(ALARMS, {"equipment_id": scope, "period": period}) for scope in self.scopes]
                return [*(Call(STATUS, {"equipment_id": scope}) for scope in self.scopes), *log]
            case "alarms":
                return self._history(ALARMS, severity=self.one_of(SEVERITIES))
            case "downtime":
                return self._history(ALARMS, downtime=True)
            case "work":
                return self._history(WORK_ORDERS, type=self.one_of(WORK_TYPES))
            case "entry":
                return [Call(MANUAL, {"query": code, "model": scope}) for code in said.codes for scope in self.scopes]
            case "search":
                return [self._search or Call(MANUAL, {"query": said.prose, "model": self.scopes[-1]})]
            case "stock":
                return [Call(INVENTORY, {"part_code": part}) for part in said.parts or [self.part_name or said.rest]]
            case "low_stock":
                return [Call(INVENTORY, {"part_code": self.part_name, "below_minimum": True})]
        return []

    @cached_property
    def scopes(self) -> list[str]:
        """One call covers every machine named; a name that fits none, or several, gets its own."""
        machines = self.said.machines
        found = [id for selection in machines if selection.status == "found" for id in selection.ids]
        lost = [selection.name for selection in machines if selection.status != "found"]
        return [*([self.floor.roster.selection_of(found).name] if found else []), *lost] or [ALL]

    @cached_property
    def part_name(self) -> str:
        """The longest run of its words that names a part: a machine's kind before it may be no part of the name."""
        words = self.said.part_words
        runs = (
            words[start : start + size]
            for size in range(len(words), 0, -1)
            for start in range(len(words) - size, -1, -1)
        )
        plain = self.said.prose.lower()
        fitting = (" ".join(run) for run in runs if any(word.lower() in plain for word in run))
        return next((name for name in fitting if self.floor.stockroom.named(name)), "")

    @cached_property
    def asks_for_readings(self) -> bool:
        """ "주축 온도 얼마야?" does. "주축 온도가 너무 높아" is a symptom."""
        said = self.said
        if not (gauges := self.floor.source.gauges([id for each in said.machines for id in each.ids] or None)):
            return False
        names = " ".join(gauge.name for gauge in gauges).casefold()
        glossary = self.floor.manuals.glossary
        words = [{word.casefold(), word[:-1], *glossary.synonyms(word)} for word in said.rest.split()]
        is_named = bool(words) and all(any(len(each) > 1 and each in names for each in forms) for forms in words)
        return "readings" in said.cues or (is_named and ("explain" not in said.cues or "what" in said.cues))

    def one_of(self, cues: Sequence[str]) -> str:
        named = [cue for cue in cues if cue in self.said.cues]
        return named[0] if len(named) == 1 else ""

    def _history(self, tool: str, **more: object) -> list[Call]:
        return [
            Call(tool, {"equipment_id": scope, "period": period, "alarm_code": code, **more})
            for scope in self.scopes
            for period in self.said.periods or [""]
            for code in self.said.codes or [""]
        ]

    @cached_property
    def _search(self) -> Call | None:
        """Within the named machines' manuals. A kind's name may also be a word of the symptom or the title."""
        said, roster = self.said, self.floor.roster
        if not (said.rest or said.terms or said.cues & {"connection", "utilization"}):
            return None
        if any(selection.status == "missing" for selection in said.machines):
            return None
        ids = [id for selection in said.machines for id in selection.ids]
        models, scope = {roster.machines[id].model for id in ids} or None, roster.selection_of(ids).name or ALL
        tries = [(said.prose, models, scope)]
        if said.kinds:
            worded = f"{' '.join(said.kinds)} {said.prose}"
            tries = [*[(worded, models, scope)] * ("procedure" in said.cues), *tries, (worded, None, ALL)]
        for query, within, name in tries:
            if self.floor.manuals.search(query, within):
                return Call(MANUAL, {"query": query, "model": name})
        return None

    def _has(self, feature: str) -> bool:
        said = self.said
        match feature:
            case "part_name":
                return bool(self.part_name)
            case "gauge":
                return self.asks_for_readings
            case "covered":
                return self._search is not None
            case "symptom":  # a technical word beside the part's name
                name = self.part_name.lower()
                return any(term not in name and name not in term for term in said.terms)
        named = {"machine": said.machines, "code": said.codes, "part_code": said.parts, "period": said.periods}
        return bool((named | {"words": said.rest, "technical": said.terms}).get(feature, feature in said.cues))


@cache
def _rules() -> list[tuple[Asks, list[tuple[bool, list[str]]]]]:
    text = (files("seolbi.maintenance") / "data" / "requests.toml").read_text(encoding="utf-8")
    return [
        (rule["asks"], [(each.startswith("!"), each.lstrip("!").split("|")) for each in rule["when"].split()])
        for rule in tomllib.loads(text)["rules"]
    ]
