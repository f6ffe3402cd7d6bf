"""Signing in and out, and the audit trail."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from seolbi.plant.people import Person
from seolbi.store.accounts import LONGEST_PASSWORD, SESSION, user_name
from seolbi.store.audit import Deed
from seolbi.ui.web.visit import COOKIE, Before, Limit, Served, Visiting, count_against

router = APIRouter(tags=["people"])
_TRIES_BY_NAME, _TRIES_BY_ADDRESS = 10, 120


class Credentials(BaseModel):
    name: str = Field(max_length=100)
    password: str = Field(max_length=LONGEST_PASSWORD)


@router.post("/login")
def sign_in(request: Request, response: Response, server: Served, given: Credentials) -> Person:
    """Sets the session's cookie. Programs send an API token instead."""
    count_against(server, _TRIES_BY_ADDRESS, "address", request.client.host if request.client else "")
    count_against(server, _TRIES_BY_NAME, "name", user_name(given.name))
    accounts = server.desk.office.accounts
    person = accounts.with_password(given.name, given.password)
    is_encrypted = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        COOKIE, accounts.begin_session(person), int(SESSION.total_seconds()), secure=is_encrypted, httponly=True
    )
    return person


@router.post("/logout", status_code=204)
def sign_out(request: Request, response: Response, server: Served) -> None:
    server.desk.office.accounts.end_session(request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE)


@router.get("/me")
async def who_am_i(visit: Visiting) -> Person:
    return visit.person


@router.get("/audit")
def list_audit(visit: Visiting, limit: Limit = 100, before: Before = None) -> list[Deed]:
    """Takes an approver. The newest first."""
    visit.person.must_be("approver")
    return visit.desk.office.audit(limit, before)
