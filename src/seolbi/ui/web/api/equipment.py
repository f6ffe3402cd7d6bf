"""The floor as it is now. Looking is not asking: nothing here is logged, and no model is used."""

from dataclasses import dataclass
from datetime import datetime

from fastapi import APIRouter, Response

from seolbi.plant.records import State
from seolbi.plant.urgency import Urgency
from seolbi.report.answer import AnswerData
from seolbi.store.appending import storable
from seolbi.ui.web.visit import Visiting

router = APIRouter(tags=["equipment"])


@dataclass(frozen=True)
class Machine:
    id: str
    name: str
    line: str
    model: str
    state: State | None
    urgency: Urgency
    reason: str
    alarms: list[str]


@dataclass(frozen=True)
class FloorNow:
    as_of: datetime
    equipment: list[Machine]
    unchecked: list[str]


@router.get("/equipment")
async def list_equipment(visit: Visiting) -> FloorNow:
    """Every machine, the most urgent first."""
    status, language = await visit.desk.statuses(), visit.language
    machines = [
        Machine(
            each.machine.id,
            each.machine.name,
            each.machine.line,
            each.machine.model,
            each.machine.state,
            each.urgency,
            each.reason.text(language),
            each.active_codes,
        )
        for each in status.machines
    ]
    unchecked = dict.fromkeys(note.text(language) for note in (*status.failures, *status.caveats))
    return FloorNow(visit.desk.site.config.clock(), machines, list(unchecked))


@router.get("/equipment/{id:path}", response_model=AnswerData)
async def diagnose(visit: Visiting, id: str) -> Response:
    """The playbook's report on one machine."""
    answer = await visit.desk.diagnose(await visit.desk.machine(id), visit.language)
    return Response(storable(answer.to_json()), media_type="application/json")
