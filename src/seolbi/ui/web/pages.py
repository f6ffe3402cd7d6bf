"""The pages. They only read: whatever a button changes goes through the API."""

import asyncio
from collections import Counter, defaultdict
from typing import Annotated, Any
from urllib.parse import urlsplit

import segno
from fastapi import APIRouter, Query, Request, Response
from markupsafe import Markup

from seolbi.app.team.logbook import logbook_of
from seolbi.app.team.orders import may_cancel
from seolbi.plant.orders import Order
from seolbi.ui.web.api.asking import CONVERSATION
from seolbi.ui.web.api.equipment import list_equipment
from seolbi.ui.web.rendering import machine_url, render
from seolbi.ui.web.visit import Before, Id, Visit, Visiting

router = APIRouter(include_in_schema=False)
_ROWS = 50


@router.get("/")
async def floor_page(request: Request, visit: Visiting) -> Response:
    now, lines = await list_equipment(visit), defaultdict(list)
    for machine in now.equipment:  # so the line with the most urgent machine comes first
        lines[machine.line].append(machine)
    site, counts = visit.desk.site, Counter(machine.urgency for machine in now.equipment)
    facts = {"is_snapshot": bool(site.config.now), "is_sample": site.is_sample}
    return render(request, "floor", now=now, lines=lines, counts=counts, **facts)


@router.get("/equipment/{id:path}")
async def machine_page(request: Request, visit: Visiting, id: str) -> Response:
    desk = visit.desk
    machine = await desk.machine(id)
    report = await desk.diagnose(machine, visit.language)
    logbook = await asyncio.to_thread(logbook_of, await desk.floor(), machine.id)
    orders = await asyncio.to_thread(desk.office.orders.latest, ["draft", "approved"], equipment=machine.id)
    return render(request, "machine", machine=machine, report=report, logbook=logbook, orders=orders, run_id=None)


@router.get("/labels")
async def labels_page(request: Request, visit: Visiting, id: str = "") -> Response:
    every = (await visit.desk.floor()).roster.machines.values()
    machines = [await visit.desk.machine(id)] if id else [m for m in every if m.listed]
    root = visit.server.urls[0] if visit.server.urls else str(request.base_url).rstrip("/")
    codes = await asyncio.to_thread(lambda: [_qr_code(root + machine_url(machine.id)) for machine in machines])
    is_private = urlsplit(root).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
    return render(request, "labels", labels=list(zip(machines, codes, strict=True)), root=root, is_private=is_private)


@router.get("/chat")
async def chat_page(
    request: Request, visit: Visiting, c: Annotated[str | None, Query(pattern=CONVERSATION)] = None
) -> Response:
    def earlier() -> list[dict[str, Any]]:
        runs = visit.desk.office.conversations.of(visit.person.name, c, _ROWS) if c else []
        return [_reopened(visit, run.id) for run in runs]

    floor = await visit.desk.floor()
    line = min(filter(None, floor.roster.lines), default="")
    return render(request, "chat", turns=await asyncio.to_thread(earlier), line=line, tables=floor.tables)


@router.get("/runs")
def runs_page(request: Request, visit: Visiting, before: Before = None) -> Response:
    conversations = visit.desk.office.conversations
    flagged = {flag.run_id for flag in conversations.flagged()}
    return render(request, "runs", runs=conversations.latest(_ROWS, before), flagged=flagged, rows=_ROWS)


@router.get("/runs/{id}")
def run_page(request: Request, visit: Visiting, id: Id) -> Response:
    return render(request, "run", **_reopened(visit, id))


@router.get("/orders")
def orders_page(request: Request, visit: Visiting, before: Before = None) -> Response:
    latest = visit.desk.office.orders.latest
    groups: dict[str, list[Order]] = {} if before else {"draft": latest(["draft"]), "approved": latest(["approved"])}
    groups["ended"] = latest(["closed", "cancelled"], limit=_ROWS, before=before)
    return render(request, "orders", groups=groups, rows=_ROWS)


@router.get("/orders/{id}")
def order_page(request: Request, visit: Visiting, id: Id) -> Response:
    order = visit.desk.office.orders.get(id)
    return render(request, "order", order=order, may_cancel=may_cancel(visit.person, order))


@router.get("/audit")
def audit_page(request: Request, visit: Visiting, before: Before = None) -> Response:
    visit.person.must_be("approver")
    return render(request, "audit", deeds=visit.desk.office.audit(_ROWS, before), rows=_ROWS)


@router.get("/login")
async def login_page(request: Request) -> Response:
    return render(request, "login")


def _reopened(visit: Visit, id: int) -> dict[str, Any]:
    run, report = visit.desk.reopen(id)
    machines = dict.fromkeys(plan.equipment for plan in report.repairs)
    orders = [order for machine in machines for order in visit.desk.office.orders.latest(equipment=machine)]
    return {"run": run, "run_id": id, "report": report, "orders": orders}


def _qr_code(url: str) -> Markup:
    return Markup(segno.make_qr(url, error="q").svg_inline(omitsize=True, light="white"))
