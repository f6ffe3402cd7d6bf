"""The `menu` switch for a plant: which codes a model may use now, and when there is nothing left to ask."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from seolbi.agent.model.transcript import found
from seolbi.agent.run import Run
from seolbi.agent.tool import Call, Choice, Offer
from seolbi.maintenance.coverage import still_to_make
from seolbi.maintenance.evidence import Status
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.mentions import Mentions, mentions_in
from seolbi.maintenance.question.reading import Reading
from seolbi.maintenance.tools.shared import MANUAL, STATUS
from seolbi.plant.codes import code_key
from seolbi.plant.roster import ALL

_MOST_VALUES = 40
_CODE_ARGUMENTS = ("equipment_id", "alarm_code", "part_code", "query", "model")
# Only the words that the worked examples use: each one more is a way for a small model to go wrong.
_NOTED = {
    **{
        cue: cue
        for cue in ("status", "alarm", "rank", "count", "work", "stock", "low", "part", "explain", "cost", "downtime")
    },
    **dict.fromkeys(("connection", "utilization"), "status"),
    **dict.fromkeys(("last_fix", "preventive", "corrective", "open_orders"), "work"),
    "reorder": "low",
}
_ASKS_FOR_HISTORY = frozenset({"history", "count", "rank", "work"})


def note_on(reading: Reading) -> str:
    """The question's codes in canonical form and its cue words in English, for a model with little Korean."""
    said = reading.mentions
    is_symptom = not said.codes and any(call.tool == MANUAL for call in reading.calls)
    facts = {
        "equipment_id": [selection.name for selection in said.machines],
        "code": said.codes,
        "part_code": said.parts or ([" ".join(said.part_words)] if said.part_words and "stock" in said.cues else []),
        "period": said.periods,
        "cues": ["symptom"] if is_symptom else sorted({_NOTED[cue] for cue in said.cues & _NOTED.keys()}),
    }
    return "; ".join(f"{name}: {', '.join(values)}" for name, values in facts.items() if values)


class Menu:
    def __init__(self, floor: Floor, read: Callable[[str, Sequence[Run]], Reading]) -> None:
        self._floor, self._read = floor, read
        self._views: WeakKeyDictionary[Run, _View] = WeakKeyDictionary()

    def status(self, run: Run) -> Offer | None:
        offer = self._offer(run, lambda view: {"equipment_id": view.machine_choice(view.read | view.scopes)})
        return offer if offer and ALL in offer.choices["equipment_id"].values else None  # nothing is left to read

    def history(self, run: Run) -> Offer | None:
        def choices(view: _View) -> dict[str, Choice]:
            period = Choice(view.said.periods, required=True)
            return (
                {
                    "equipment_id": view.machine_choice(view.left_alone),
                    "alarm_code": Choice(view.codes, required=bool(view.said.codes)),
                }
                | ({} if "downtime" in view.said.cues or view.said.rest else {"downtime": Choice()})
                | ({"period": period} if view.said.periods and view.reading.is_complete else {})
            )

        return self._offer(run, choices)

    def manual(self, run: Run) -> Offer | None:
        def choices(view: _View) -> dict[str, Choice]:
            said = view.said
            asked = [call.args["query"] for call in view.reading.calls if call.tool == MANUAL and not said.codes]
            own_words = asked or ([said.prose] if said.rest else [])
            # Left free at once, a small model shortens the user's words or searches for an example's.
            may_reword = (not said.codes or bool(said.rest)) and (view.seen > 0 or not asked)
            return {
                "query": Choice([*view.codes, *own_words], words=may_reword),
                "model": Choice(view.named, required=bool(view.said.machines)),
            }

        return self._offer(run, choices)

    def inventory(self, run: Run) -> Offer | None:
        def choices(view: _View) -> dict[str, Choice]:
            said = view.said
            names = [" ".join(said.part_words)] if said.part_words else []
            values = [*view.parts, *names]
            return {
                "part_code": Choice(
                    values,
                    not view.reading.is_complete,
                    required=bool(said.parts or (names and "low" not in said.cues)),
                )
            }

        return self._offer(run, choices)

    def unrestricted(self, run: Run) -> Offer | None:
        return self._offer(run, lambda view: {})

    def _offer(self, run: Run, choices: Callable[["_View"], dict[str, Choice]]) -> Offer | None:
        view = self._views.get(run)
        if view is None or view.seen != len(run.observations):
            reading = view.reading if view else self._read(run.question, run.history)
            view = self._views[run] = _View(run, reading, self._floor)
        return None if view.is_finished else Offer(choices(view), view.objection)


class _View:
    """What has appeared in a run so far. It keeps no hold on the run."""

    def __init__(self, run: Run, reading: Reading, floor: Floor) -> None:
        self._floor = floor
        self.seen = len(run.observations)
        self.reading, self.said = reading, reading.mentions
        # Only a question that was understood to the last word can be known to have been answered.
        self.is_finished = self.reading.is_complete and self.seen > 0 and not still_to_make(self.reading, run, floor)

        runs = [run, *reversed(run.history)]
        self._asked = [self.said, *(mentions_in(each.question, floor) for each in runs[1:])]
        results = [seen for each in runs for seen in each.observations if seen.status == "ok"]
        self._results = "\n".join(found(seen, run.switches) for seen in results)
        statuses = [seen.result.data for seen in run.observations if isinstance(seen.result.data, Status)]
        machines = [each for status in statuses for each in status.machines]
        self.read = {each.machine.id for each in machines}
        self.scopes = {status.scope for status in statuses}
        wants_history = self.said.periods or self.said.cues & _ASKS_FOR_HISTORY
        normal = {each.machine.id for each in machines if each.urgency == "normal"}
        self.left_alone = set() if wants_history else normal - set(self.named)

    @cached_property
    def named(self) -> list[str]:
        return _first(selection.name for said in self._asked for selection in said.machines)

    @cached_property
    def machines(self) -> list[str]:
        shown = (code for mention in self._floor.roster.ids.find(self._results) for code in mention.codes)
        return list(dict.fromkeys([*self.named, *shown]))

    @cached_property
    def parts(self) -> list[str]:
        shown = (code for mention in self._floor.stockroom.codes.find(self._results) for code in mention.codes)
        return _first([*(code for said in self._asked for code in said.parts), *shown])

    @cached_property
    def codes(self) -> list[str]:
        books = (self._floor.alarm_codes, self._floor.manuals.codes())
        shown = (code for book in books for mention in book.find(self._results) for code in mention.codes)
        return _first([*(code for said in self._asked for code in said.codes), *shown])

    def machine_choice(self, barred: set[str]) -> Choice:
        values = [name for name in (*_first(self.machines), ALL) if name not in barred]
        return Choice(values, words=not self.reading.is_complete, required=True)

    def objection(self, call: Call) -> str:
        for name in _CODE_ARGUMENTS:
            if unseen := self._unseen_in(str(call.args.get(name) or ""), name):
                return f"{unseen} is in neither the question nor a result; never guess a code"
        selection = self._floor.roster.select(str(call.args.get("equipment_id") or call.args.get("model") or ALL))
        if selection.status == "found" and selection.name != ALL:
            if call.tool == STATUS and self.read.issuperset(selection.ids):
                return f"the status of {selection.name} has been read already"
            if self.left_alone.issuperset(selection.ids):
                return f"{selection.name} is normal, and the user asked nothing more about it"
        return ""

    def _unseen_in(self, text: str, argument: str) -> str:
        """A code that nobody has shown. Names and words pass, so that a model can look them up."""
        said = mentions_in(text, self._floor)
        used = _codes_of(said)
        used += [text] if argument != "equipment_id" and text.strip().isdigit() else []
        return next((code for code in used if code_key(code) not in self._shown_keys), "")

    @cached_property
    def _shown_keys(self) -> set[str]:
        books = (self._floor.alarm_codes, self._floor.manuals.codes(), self._floor.stockroom.codes)
        shown = [code for book in books for mention in book.find(self._results) for code in mention.codes]
        machines = [id for name in self.machines for id in name.split(",")]
        return set(map(code_key, [*shown, *machines, *(code for said in self._asked for code in _codes_of(said))]))


def _codes_of(said: Mentions) -> list[str]:
    return [*said.parts, *said.codes, *said.machine_codes]


def _first(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))[:_MOST_VALUES]
