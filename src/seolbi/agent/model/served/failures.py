"""What a failed request means: whether to ask again, how, and what to tell the user."""

import re
import ssl
from typing import TypeVar

from pydantic_ai.exceptions import ModelConnectionError, ModelHTTPError, ModelTimeoutError

from seolbi.agent.model.served.bodies import UnusableReply, words_of
from seolbi.agent.model.served.endpoint import Endpoint
from seolbi.agent.model.served.providers import Setting

E = TypeVar("E", bound=BaseException)

_NO_TOOLS = re.compile(
    r"(?i)not support (?:tool|function)|tools?\b.{0,30}not supported|enable-auto-tool-choice|--jinja"
)
_NAMED_BY: dict[Setting, str] = {
    "temperature": r"temperature",
    "max_tokens": r"max_tokens.*max_completion_tokens.? instead|unsupported parameter.{0,4}max_tokens",
    "schema": r"response_format|output_config|schema|grammar",
}
_FIXES = {404: "check --model and --base-url", 429: "wait, or check the quota"}
_LONGEST_DETAIL = 160


def says_no_tools(error: Exception) -> bool:
    return _NO_TOOLS.search(_objection(error)) is not None


def refused_settings(error: Exception) -> set[Setting]:
    return {setting for setting, words in _NAMED_BY.items() if re.search(words, _objection(error), re.I)}


def may_pass(error: Exception) -> bool:
    if isinstance(error, ModelHTTPError):
        return error.status_code in (408, 429) or error.status_code >= 500
    lasting = isinstance(error, ModelTimeoutError) or _cause(error, UnusableReply) or _cause(error, ssl.SSLError)
    return isinstance(error, ModelConnectionError) and not lasting


def is_unusable(error: Exception) -> bool:
    """For any request, not just this one."""
    if isinstance(error, ModelHTTPError):
        return error.status_code in (401, 403, 404, 429, 502, 503)
    is_of_this_request = isinstance(error, ModelTimeoutError) or _cause(error, UnusableReply)
    return isinstance(error, ModelConnectionError) and not is_of_this_request


def explained(error: Exception, endpoint: Endpoint, timeout: float) -> str:
    """One short line, with no secret in it."""
    address = endpoint.url.netloc
    if unusable := _cause(error, UnusableReply):
        return f"an unusable reply from {address}: {_line(unusable, endpoint)}"
    if isinstance(error, TimeoutError | ModelTimeoutError):
        return f"timeout: {address} did not answer in {timeout:g} s; see --timeout"
    if _cause(error, ssl.SSLError):
        return f"TLS with {address} failed; check https:// in --base-url, and SSL_CERT_FILE"
    if isinstance(error, ModelConnectionError):
        return f"the connection to {address} failed; is the server running?"
    if not isinstance(error, ModelHTTPError):
        return f"the request to {address} failed: {_line(error, endpoint)}"
    status = error.status_code
    if status in (401, 403):
        return f"HTTP {status}: check {'the login in --base-url' if endpoint.login else endpoint.key_variable}"
    fix = _FIXES.get(status, "see the server's log")
    return f"HTTP {status} from {address}: {_line(words_of(error.body), endpoint) or 'no reason given'}; {fix}"


def _objection(error: Exception) -> str:
    """llama.cpp objects to a request with status 500."""
    if isinstance(error, ModelHTTPError) and error.status_code in (400, 422, 500, 501):
        return str(error.body)
    return str(_cause(error, UnusableReply) or "")


def _cause(error: BaseException | None, kind: type[E]) -> E | None:
    """The libraries wrap whatever their HTTP client raises as a failed connection."""
    while error is not None and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error


def _line(words: object, endpoint: Endpoint) -> str:
    printable = "".join(each if each.isprintable() else " " for each in endpoint.redacted(str(words)))
    return " ".join(printable.split())[:_LONGEST_DETAIL].rstrip(".")
