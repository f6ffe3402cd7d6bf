"""What a conversation is about, so that "그거 얼마야?", "지난주는?" and "CNC-003은?" mean something."""

from collections.abc import Sequence
from dataclasses import replace

from seolbi.agent.run import Run
from seolbi.agent.tool import Call
from seolbi.maintenance.evidence import Ambiguous, History, ManualSearch, Status
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.mentions import Mentions
from seolbi.maintenance.question.requests import Clause
from seolbi.maintenance.tools.shared import ALARMS, INVENTORY, MANUAL, STATUS, WORK_ORDERS
from seolbi.plant.records import SEVERITIES, WORK_TYPES
from seolbi.plant.roster import ALL

# These change a question and do not make a new one.
_MODIFIERS = frozenset(
    {"now", "refers", "filler", "everything", "line", "by", "first", "second", "have", "what", *SEVERITIES, *WORK_TYPES}
)
_ASKED_OF_ANYTHING = frozenset({"filler", "status", "explain", "cost", "procedure", "have", "what", "now", "command"})
_RANKING = frozenset({"rank", "count"})
_ABOUT_PARTS = frozenset({"stock", "part", "quantity"})
_ABOUT_THE_REPAIR = frozenset({"cost", "explain", "procedure", "upkeep"})
_ABOUT_THE_PAST = frozenset({"count", "rank", "history", "work", "last_fix", "downtime", "alarm"})


class Focus:
    """Of the last question that looked anything up."""

    def __init__(self, history: Sequence[Run], floor: Floor) -> None:
        self._floor = floor
        run = next((run for run in reversed(history) if run.observations), None)
        made = [seen for seen in (run.observations if run else ()) if not seen.refusal]
        leads = {lead.key for seen in made for lead in seen.result.leads}
        self._asked = list({seen.call.key: seen.call for seen in made if seen.call.key not in leads}.values())
        self._found = [seen.result.data for seen in made]

    def calls_for(self, clause: Clause) -> list[Call]:
        """Empty where the clause stands on its own."""
        said = clause.said
        if not self._asked:
            return []
        if chosen := self._choice(said):
            return self._again(Clause(replace(said, machines=(self._floor.roster.selection_of(chosen),)), self._floor))
        is_chatter = not (said.terms or clause.part_name) and sum(len(word) > 1 for word in said.rest.split()) < (
            5 if "refers" in said.cues else 3
        )
        if not said.rest or (is_chatter and (said.machines or said.cues - _ASKED_OF_ANYTHING)):
            narrows = said.cues.intersection({ALARMS: SEVERITIES, WORK_ORDERS: WORK_TYPES}.get(self._asked[0].tool, ()))
            modifiers = _MODIFIERS | ({"status", "alarm", "count", "quantity"} if narrows else set())
            if said.cues <= modifiers and (again := self._again(clause)):
                return again
            return self._about_the_same(clause)
        if clause.part_name and said.cues <= _MODIFIERS and self._asked[0].tool == INVENTORY:
            return [Call(INVENTORY, {"part_code": clause.part_name})]
        return []

    def _choice(self, said: Mentions) -> list[str]:
        """The reply to "which one?"."""
        candidates = next((list(data.candidates) for data in self._found if isinstance(data, Ambiguous)), [])
        is_new_question = "status" in said.cues and self._asked[0].tool != STATUS
        if not candidates or is_new_question or said.cues & (_ABOUT_THE_PAST | _ABOUT_PARTS):
            return []
        named = {id for selection in said.machines for id in selection.ids}
        by_place = [id for id, place in zip(candidates, ("first", "second"), strict=False) if place in said.cues]
        return by_place or [id for id in candidates if id in named]

    def _again(self, clause: Clause) -> list[Call]:
        """The last question, with what this one names in place of what that one did."""
        said, calls = clause.said, []
        if said.parts:
            return []
        for call in self._asked:
            args, is_history = dict(call.args), call.tool in (ALARMS, WORK_ORDERS)
            if not is_history and (said.periods or said.codes):
                asked_about = self._inheriting(said, "alarm" if said.periods else "explain")
                return Clause(asked_about, self._floor).calls()
            if said.machines or ("everything" in said.cues and call.tool != INVENTORY):
                if call.tool == INVENTORY:
                    return []
                name = "model" if call.tool == MANUAL else "equipment_id"
                args[name] = self._narrowed(args.get(name, ALL), said) or clause.scopes[-1]
            if is_history:
                sort, sorts = ("severity", SEVERITIES) if call.tool == ALARMS else ("type", WORK_TYPES)
                changes = {
                    "period": "".join(said.periods[:1]),
                    "alarm_code": "".join(said.codes[:1]),
                    sort: clause.one_of(sorts),
                }
                args |= {name: value for name, value in changes.items() if value}
                if "now" in said.cues and not said.periods:
                    return [Call(STATUS, {"equipment_id": args.get("equipment_id", ALL)})]
            calls.append(Call(call.tool, args))
        return calls

    def _narrowed(self, scope: str, said: Mentions) -> str:
        """ "CNC-002 빼고는?" stays within the machines that were asked about."""
        roster, others = self._floor.roster, said.machines[0] if said.only_excludes else None
        if others is None or others.status != "found":
            return ""
        return roster.selection_of(set(roster.select(scope).ids).intersection(others.ids)).name

    def _about_the_same(self, clause: Clause) -> list[Call]:
        """A new kind of question that names no subject is about the last one."""
        said, cues, tool = clause.said, clause.said.cues, self._asked[0].tool
        was_history, is_narrowed = tool in (ALARMS, WORK_ORDERS), bool(said.periods or said.codes)
        if said.machines or said.parts:
            return []
        if was_history and not is_narrowed and cues & _RANKING and cues <= _MODIFIERS | _RANKING | {"explain"}:
            return self._asked  # the last answer holds the rankings too
        if "refers" not in cues and (cues & {"everything", "reorder", "low"} or said.codes):
            return []
        wants_details = cues & (_ABOUT_THE_REPAIR | _ABOUT_PARTS) and not (
            is_narrowed or cues & _ABOUT_THE_PAST - {"alarm"}
        )
        if wants_details and (not was_history or ("cost" in cues and tool == WORK_ORDERS)):
            return self._asked  # its answer holds the cause, the parts and the cost
        looks_back = said.periods and not cues & {"now", "work", "cost", "upkeep", "explain"}
        return Clause(self._inheriting(said, *["alarm"] * bool(looks_back)), self._floor).calls()

    def _inheriting(self, said: Mentions, *cues: str) -> Mentions:
        machine = code = period = ""
        points = "refers" in said.cues
        for data in self._found:
            if isinstance(data, History):
                # "그 설비" after a ranking is the one at the top; "그중" is still the whole of it.
                is_of_leader = points and not said.cues & {"rank", *SEVERITIES, *WORK_TYPES} and not said.codes
                machine = (
                    next(iter(data.by_equipment), data.scope)
                    if is_of_leader and "explain" not in said.cues
                    else data.scope
                )
                code = next(iter(data.by_code), "") if said.cues & {"explain", "procedure", "last_fix"} else ""
                period = (
                    data.period.name if not said.cues & {"status", "explain", "procedure", "last_fix", "now"} else ""
                )
            elif isinstance(data, Status):
                troubled = [each for each in data.machines if each.problems]
                machine = troubled[0].machine.id if points and troubled else data.scope
                if troubled and ("last_fix" in said.cues or (points and said.cues & {"count", "alarm"})):
                    code = troubled[0].problems[0].code
                break
            elif isinstance(data, ManualSearch) and data.remedies:
                code = "" if "status" in said.cues else "".join(data.remedies[0].entry.codes[:1])
                machine = str(self._asked[0].args.get("model", ""))
                break
        machines = (self._floor.roster.select(machine),) if machine and machine != ALL else ()
        return replace(
            said,
            machines=said.machines or machines,
            codes=said.codes or ((code,) if code else ()),
            periods=said.periods or ((period,) if period else ()),
            cues=said.cues
            | {*cues, *["alarm"] * bool(period and self._asked[0].tool == ALARMS and "work" not in said.cues)},
        )
