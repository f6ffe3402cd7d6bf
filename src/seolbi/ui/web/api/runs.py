"""Past answers: to reopen, to download, and to flag as wrong."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, StringConstraints

from seolbi.evals.flagged import as_cases
from seolbi.report.answer import json_of
from seolbi.report.excel import as_workbook
from seolbi.report.html import as_html
from seolbi.store.appending import storable
from seolbi.store.conversations import Flag, ListedRun
from seolbi.ui.web.api.asking import LoggedAnswer
from seolbi.ui.web.downloads import documented, download
from seolbi.ui.web.visit import Before, Id, Limit, Visiting

router = APIRouter(tags=["runs"])


class Complaint(BaseModel):
    note: str = Field("", max_length=2000)
    should_say: list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]] = Field(
        [], max_length=20, description="Words that the right report holds"
    )


@router.get("/runs")
def list_runs(visit: Visiting, limit: Limit = 50, before: Before = None) -> list[ListedRun]:
    """The newest first, with those of the terminal and the watcher."""
    return visit.desk.office.conversations.latest(limit, before)


@router.get("/runs/{id}", response_model=LoggedAnswer)
def get_run(visit: Visiting, id: Id) -> Response:
    run, report = visit.desk.reopen(id)
    return Response(storable(json_of(report, run_id=id, conversation=run.conversation)), media_type="application/json")


@router.get("/runs/{id}/report.html", **documented("html"))
def download_html(visit: Visiting, id: Id) -> Response:
    return download(as_html([visit.desk.reopen(id)[1]]), f"seolbi-{id}.html")


@router.get("/runs/{id}/report.xlsx", **documented("xlsx"))
def download_workbook(visit: Visiting, id: Id) -> Response:
    return download(as_workbook([visit.desk.reopen(id)[1]]), f"seolbi-{id}.xlsx")


@router.post("/runs/{id}/flag")
def flag_run(visit: Visiting, id: Id, complaint: Complaint) -> Flag:
    """Marks the answer as wrong. A user's second flag on a run replaces the first."""
    return visit.desk.flag(visit.person, id, complaint.note, complaint.should_say)


@router.get("/flags.yaml", **documented("yaml"))
def download_flags(visit: Visiting) -> Response:
    """The flagged answers, as cases for `seolbi eval`."""
    return download(as_cases(visit.desk.office.conversations.flagged()), "flagged.yaml")
