"""What the tools have in common: naming machines and codes, and being brief."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import Field

from seolbi.agent.tool import Result
from seolbi.maintenance.evidence import Ambiguous, Evidence, Missing
from seolbi.maintenance.floor import Floor
from seolbi.messages import Message
from seolbi.plant.codes import normalise
from seolbi.plant.roster import ALL, Selection

STATUS = "get_equipment_status"
ALARMS = "get_alarm_history"
WORK_ORDERS = "get_work_orders"
MANUAL = "search_manual"
INVENTORY = "check_inventory"

LONGEST_ARGUMENT = 2000
Machines = Annotated[str, Field(description='a machine, a line or "all"', max_length=LONGEST_ARGUMENT)]


def machines_name(floor: Floor, typed: str) -> str:
    selection = floor.roster.select(typed)
    return selection.name if selection.status == "found" else tidy(typed).upper()


def tidy(text: str) -> str:
    return " ".join(normalise(text).split())


def no_machine(floor: Floor, selection: Selection) -> Result:
    roster = floor.roster
    if selection.status == "ambiguous":
        names = {id: roster.machines[id].name for id in selection.ids}
        brief = f"{selection.name} fits several machines: {some(selection.ids)}"
        return Result(Ambiguous(selection.name, names), brief, "empty", hint="Ask the user which one is meant.")
    hint = f'{real_ones(selection.ids or list(roster.machines))} "{ALL}" lists the plant.'
    if not any(map(str.isdigit, selection.name)):
        hint = f"If the user meant one of these, use its name: {some(roster.kinds, 15)}. Else tell the user."
    missing = Missing("equipment", selection.name, selection.ids, failures=floor.failures("equipment"))
    return Result(missing, f"no machine or line {selection.name}", "empty", hint=hint)


def real_ones(codes: Sequence[str]) -> str:
    return f"Tell the user; a near one is not an answer. Real ones: {some(codes, 5)}."


def unreadable(failures: tuple[Message, ...]) -> Result:
    brief = " ".join(failure.text("en") for failure in failures)
    return Result(Evidence(failures=failures), brief, "error", hint="Go on without it, and tell the user.")


def some(items: Sequence[str], limit: int = 8, separator: str = ", ") -> str:
    left_out = [f"(+{len(items) - limit} more)"] if len(items) > limit else []
    return separator.join([*items[:limit], *left_out])


def fields(values: Iterable[object]) -> str:
    return "|".join(str(value) for value in values if value)


def figure(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")
