"""Work orders."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from seolbi.plant.orders import Order, OrderState, Work
from seolbi.plant.records import WorkType
from seolbi.report.orders import OrderWriter
from seolbi.report.orders_workbook import orders_workbook
from seolbi.report.wording import Wording
from seolbi.store.database import LARGEST_ID
from seolbi.ui.web.downloads import documented, download
from seolbi.ui.web.visit import Before, Id, Limit, Visiting

router = APIRouter(tags=["orders"])
States = Annotated[list[OrderState], Query(default_factory=list)]


class Draft(BaseModel):
    equipment: str = Field(min_length=1, max_length=200)
    alarm_code: str | None = Field(
        None, max_length=200, description='Where it has several problems; "" and a note for other work'
    )
    run_id: int | None = Field(None, ge=1, le=LARGEST_ID, description="The report; by default a diagnosis made now")
    note: str = Field("", max_length=2000)


class Done(BaseModel):
    description: str = Field(min_length=1, max_length=4000)
    hours: float | None = Field(None, ge=0, le=1e6)
    cost: float | None = Field(None, ge=0, le=1e15)
    type: WorkType = "corrective"


@router.get("/orders")
def list_orders(visit: Visiting, state: States, limit: Limit = 50, before: Before = None) -> list[Order]:
    """The newest first."""
    return visit.desk.office.orders.latest(state, limit=limit, before=before)


@router.get("/orders.xlsx", **documented("xlsx"))
def download_orders(visit: Visiting, state: States) -> Response:
    profile = visit.desk.site.config
    writer = OrderWriter(Wording(visit.language, profile.currency), profile.timezone)
    return download(orders_workbook(visit.desk.office.orders.latest(state), writer), "seolbi-orders.xlsx")


@router.post("/orders", status_code=201, responses={200: {"model": Order, "description": "It was already open"}})
async def draft_order(visit: Visiting, draft: Draft, response: Response) -> Order:
    """Takes a technician. Steps, parts and cost come from the report, never from the caller."""
    order, is_new = await visit.desk.draft(visit.person, language=visit.language, **draft.model_dump())
    response.status_code = 201 if is_new else 200
    return order


@router.get("/orders/{id}")
def get_order(visit: Visiting, id: Id) -> Order:
    return visit.desk.office.orders.get(id)


@router.post("/orders/{id}/approve")
async def approve_order(visit: Visiting, id: Id) -> Order:
    """Takes an approver, and reserves the parts. The first approval stands."""
    return await visit.desk.approve(visit.person, id)


@router.post("/orders/{id}/close")
async def close_order(visit: Visiting, id: Id, done: Done) -> Order:
    """Takes a technician. The work joins the history, and the parts are no longer reserved."""
    return await visit.desk.finish(visit.person, id, Work(**done.model_dump()))


@router.post("/orders/{id}/cancel")
def cancel_order(visit: Visiting, id: Id) -> Order:
    """Takes an approver, or the draft's author."""
    return visit.desk.office.orders.cancel(visit.person, id)
