"""Who is calling, in which language, and whether too often."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer
from limits import RateLimitItemPerMinute

from seolbi.app.team.desk import Desk
from seolbi.messages import Language, SeolbiError
from seolbi.plant.people import LOCAL, Person
from seolbi.store.database import LARGEST_ID
from seolbi.ui.web.rendering import language_of
from seolbi.ui.web.server import Server

COOKIE = "seolbi_session"
_RATE = 1200
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")

Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Before = Annotated[int | None, Query(ge=1, le=LARGEST_ID, description="Only those with a lower id")]
Limit = Annotated[int, Query(ge=1, le=500)]


@dataclass(frozen=True)
class Visit:
    server: Server
    person: Person
    language: Language

    @property
    def desk(self) -> Desk:
        return self.server.desk


async def _server(request: Request) -> Server:
    server: Server = request.app.state.server
    return server


Served = Annotated[Server, Depends(_server)]


async def _visit(
    request: Request,
    server: Served,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    session: Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, auto_error=False))],
) -> Visit:
    token = bearer.credentials if bearer else session
    person = await asyncio.to_thread(_identify, server, token)
    if person is LOCAL and any(name in request.headers for name in _PROXY_HEADERS):
        raise SeolbiError("web.proxied")
    if rate := server.rate or (person is not LOCAL and _RATE):
        count_against(server, rate, "user", person.name)
    request.state.person = person
    return Visit(server, person, language_of(request))


Visiting = Annotated[Visit, Depends(_visit)]


def count_against(server: Server, per_minute: int, *whom: str) -> None:
    if not server.limiter.hit(RateLimitItemPerMinute(per_minute), *whom):
        raise SeolbiError("web.too_often", limit=per_minute)


def _identify(server: Server, token: str | None) -> Person:
    accounts = server.desk.office.accounts
    if not accounts.exist() and server.is_on_loopback:
        return LOCAL
    if not token:
        raise SeolbiError("team.sign_in")
    return accounts.with_token(token)
