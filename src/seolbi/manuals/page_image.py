"""A PDF's page as a picture, since a phone's browser does not open a PDF at a page."""

import threading
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from seolbi.sources.isolation import isolated

_LONGEST_SIDE = 1800
_AT_ONCE = threading.Semaphore(2)


def page_image(path: Path, page: int) -> bytes | None:
    """PNG, or None past the last page."""
    with _AT_ONCE:
        return next(iter(list(isolated(f"{__name__}:draw", path, str(page)))), None)


def draw(path: Path, number: str) -> Iterator[bytes]:
    import pypdfium2

    document = pypdfium2.PdfDocument(path)
    if int(number) <= len(document):
        page, picture = document[int(number) - 1], BytesIO()
        page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil().save(picture, "PNG")
        yield picture.getvalue()
