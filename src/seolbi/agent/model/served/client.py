"""The HTTP client under the providers' libraries: it talks to one server, and tidies what that sends back."""

from collections.abc import Callable
from typing import Any

import httpx2

from seolbi.agent.model.served.bodies import Body, UnusableReply
from seolbi.agent.model.served.endpoint import Endpoint

_NEEDED_HEADERS = ("host", "accept", "content-type", "content-length")


class Client(httpx2.AsyncClient):
    """With `own_headers`, what a library took from another provider's variables is not sent."""

    def __init__(self, endpoint: Endpoint, read: Callable[[str], Body], *, own_headers: bool = False) -> None:
        super().__init__(
            auth=endpoint.login,
            timeout=None,
            follow_redirects=False,
            # An office's HTTP_PROXY would take a question meant for this machine off it.
            mounts={f"all://{endpoint.url.netloc}": None} if endpoint.is_loopback else None,
        )
        self._endpoint, self._read, self._own_headers = endpoint, read, own_headers

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        if self._own_headers:
            headers = {name: value for name, value in request.headers.items() if name in _NEEDED_HEADERS}
            key = self._endpoint.key
            request.headers = httpx2.Headers(headers | ({"authorization": f"Bearer {key}"} if key else {}))
        response = await super().send(request, **options)
        if response.is_error:
            return response
        await response.aread()
        if not response.is_success:
            raise UnusableReply(f"HTTP {response.status_code}, and redirects are not followed; check --base-url")
        try:
            return httpx2.Response(response.status_code, json=self._read(response.text), request=request)
        except UnusableReply as error:
            reason = self._endpoint.redacted(str(error))  # Anthropic's library logs what is raised here
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            reason = "not in this provider's format; check --base-url"
        raise UnusableReply(reason)
