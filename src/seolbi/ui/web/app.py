"""Puts the routes, the guards and the bundled assets together."""

import mimetypes
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from seolbi.messages import SeolbiError
from seolbi.ui.web import manuals, pages
from seolbi.ui.web.api import asking, equipment, orders, people, runs, service
from seolbi.ui.web.errors import LARGEST_BODY, Problem, explain
from seolbi.ui.web.guard import Guard
from seolbi.ui.web.metrics import Measured
from seolbi.ui.web.server import Server

# Windows' registry may say otherwise, and a browser then refuses the file.
for ending, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(kind, ending)


def build_app(server: Server) -> FastAPI:
    app = FastAPI(
        title="Seolbi",
        version=version("seolbi"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both viewers load from the internet
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},  # it would hold URLs
    )
    app.state.server = server
    for routes in (asking, equipment, runs, orders, people, service):
        app.include_router(routes.router, prefix="/api", responses={"4XX": {"model": Problem}, 503: {"model": Problem}})
    app.include_router(pages.router)
    app.include_router(manuals.router)
    app.mount("/static", StaticFiles(packages=[("seolbi.ui.web", "static"), ("seolbi.report", "static")]), "static")
    for error in (SeolbiError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, explain)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_BODY)  # for a body of no stated length
    app.add_middleware(Guard, server=server)
    app.add_middleware(Measured, metrics=server.metrics)
    return app
