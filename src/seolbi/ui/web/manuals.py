"""Where a citation leads: the manual at that entry, its page as a picture, and the file itself."""

import asyncio
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse

from seolbi.manuals.folder import manual_path
from seolbi.manuals.page_image import page_image
from seolbi.messages import SeolbiError, opening
from seolbi.ui.web.rendering import render
from seolbi.ui.web.visit import Visit, Visiting

router = APIRouter(prefix="/manual", include_in_schema=False)
_AROUND = 3


@router.get("")
async def manual_page(
    request: Request,
    visit: Visiting,
    file: str,
    section: str | None = None,
    page: Annotated[int | None, Query(ge=1)] = None,
    at: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    path = await asyncio.to_thread(_path, visit, file)
    entries = await asyncio.to_thread((await visit.desk.floor()).manuals.entries_of, file)
    named = [number for number, entry in enumerate(entries) if entry.section == section]
    cited = min(named, key=lambda number: entries[number].page != page, default=None)
    at = at if cited is None else cited
    return render(
        request,
        "manual",
        file=file,
        entries=list(enumerate(entries))[max(at - _AROUND, 0) : at + _AROUND + 1],
        cited=cited,
        has_moved=section is not None and cited is None,
        earlier=max(at - 2 * _AROUND - 1, 0) if at > _AROUND else None,
        later=at + 2 * _AROUND + 1 if at + _AROUND + 1 < len(entries) else None,
        page=(page if cited is None else entries[cited].page) if _is_pdf(path) else None,
    )


@router.get("/page")
def manual_picture(visit: Visiting, file: str, page: Annotated[int, Query(ge=1)]) -> Response:
    path = _path(visit, file)
    if not (picture := _is_pdf(path) and page_image(path, page)):
        raise SeolbiError("web.not_found")
    return Response(picture, media_type="image/png")


@router.get("/file")
def manual_file(visit: Visiting, file: str) -> Response:
    """Only a PDF opens in the browser: an HTML manual would run as one of our own pages."""
    path, name = _path(visit, file), file.rpartition("/")[2]
    if _is_pdf(path):
        return FileResponse(path, media_type="application/pdf", filename=name, content_disposition_type="inline")
    return FileResponse(path, media_type="application/octet-stream", filename=name)


def _path(visit: Visit, file: str) -> Path:
    if not (path := manual_path(visit.desk.site.folder, file)):
        raise SeolbiError("web.no_such_manual")
    with opening(file):
        path.open("rb").close()
    return path


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"
