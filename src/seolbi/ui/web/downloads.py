"""Files to save. Their names are ours, never a user's words."""

from typing import Any

from starlette.responses import Response

_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
    "yaml": "application/yaml",
}


def download(content: str | bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=_TYPES[name.rpartition(".")[2]], headers=headers)


def documented(ending: str) -> dict[str, Any]:
    """A route's options, for the OpenAPI document."""
    return {"response_class": Response, "responses": {200: {"content": {_TYPES[ending]: {}}}}}
