"""What went wrong, as JSON for the API and as a page for people."""

from dataclasses import dataclass
from urllib.parse import urlencode

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from seolbi.messages import Language, SeolbiError
from seolbi.store.appending import storable
from seolbi.ui.web.rendering import language_of, render

LARGEST_BODY = 64 * 1024
# Anything else is the plant's files, the store or the model: not the caller's fault, and mendable.
_UNAVAILABLE = 503
_STATUSES = {
    400: "web.unreadable",
    401: "team.sign_in team.wrong_password",
    403: "team.forbidden web.foreign_host web.foreign_origin web.proxied",
    404: "web.not_found web.no_such_manual runs.no_such_run team.no_such_order team.no_such_machine"
    " team.no_such_machine_near",
    405: "web.wrong_method",
    409: "team.wrong_state",
    413: "web.too_large",
    415: "web.not_json",
    422: "web.invalid app.question_empty app.question_too_long team.not_in_report team.which_alarm team.needs_note"
    " team.bad_work",
    429: "web.too_often",
}
_STATUS_OF = {key: status for status, keys in _STATUSES.items() for key in keys.split()}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}, _UNAVAILABLE: {"Retry-After": "5"}}


@dataclass(frozen=True)
class Problem:
    error: str  # for programs, such as "no_such_order"
    detail: str  # for people


def problem_of(error: SeolbiError, language: Language) -> Problem:
    return Problem(error.message.key.partition(".")[2], storable(error.message.text(language)))


def as_problem(request: Request, error: SeolbiError) -> Response:
    status = _STATUS_OF.get(error.message.key, _UNAVAILABLE)
    return JSONResponse(vars(problem_of(error, language_of(request))), status, _HEADERS.get(status))


async def explain(request: Request, raised: Exception) -> Response:
    error, path = _as_ours(raised), request.scope["path"]
    response = as_problem(request, error)
    if path.startswith("/api/"):
        response.headers.update(getattr(raised, "headers", None) or {})
        return response
    if response.status_code == 401:
        here = (request.scope["raw_path"] + b"?" + request.scope["query_string"]).removesuffix(b"?")
        return RedirectResponse(f"/login?{urlencode({'next': here})}", 303)
    return render(request, "error", response.status_code, problem=problem_of(error, language_of(request)))


def _as_ours(raised: Exception) -> SeolbiError:
    if isinstance(raised, RequestValidationError):
        first = raised.errors()[0]  # without its input, which may be a password
        return SeolbiError("web.invalid", where=".".join(map(str, first["loc"]))[:100], cause=first["msg"])
    if isinstance(raised, HTTPException):
        key = {404: "not_found", 405: "wrong_method", 413: "too_large"}.get(raised.status_code, "unreadable")
        return SeolbiError(f"web.{key}", limit=LARGEST_BODY // 1024)
    assert isinstance(raised, SeolbiError)
    return raised
