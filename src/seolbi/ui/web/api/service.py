"""For load balancers and monitoring."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from seolbi.messages import SeolbiError
from seolbi.sources.protocol import TABLES
from seolbi.ui.web.visit import Served, Visiting

router = APIRouter(tags=["service"])


@dataclass(frozen=True)
class Health:
    status: Literal["ok", "degraded", "down"]
    checks: dict[str, bool]


@router.get("/health", responses={503: {"model": Health}})
async def health(server: Served, response: Response) -> Health:
    """Needs no login. `down` is the store or the plant's settings; `degraded` still answers."""
    desk, checks = server.desk, {"store": False, "plant": False}
    with suppress(SeolbiError):
        await asyncio.to_thread(desk.office.audit, 1)
        checks["store"] = True
    with suppress(SeolbiError):
        checks |= {"sources": not (await desk.floor()).failures(*TABLES), "plant": True}
    if desk.shared_cache:
        checks["cache"] = await asyncio.to_thread(desk.shared_cache.is_up)
    if server.is_watching:
        checks["watcher"] = server.is_watching()
    if not (checks["store"] and checks["plant"]):
        response.status_code = 503
        return Health("down", checks)
    return Health("ok" if all(checks.values()) else "degraded", checks)


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(visit: Visiting) -> Response:
    """Of this replica, in Prometheus's text format."""
    visit.server.metrics.queue.set(visit.server.queue.length)
    return Response(generate_latest(visit.server.metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
