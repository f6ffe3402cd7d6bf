"""A file's bytes as text, however Windows or a spreadsheet saved it."""

import unicodedata
from pathlib import Path

from seolbi.messages import SeolbiError


def read_text(path: Path) -> str:
    """NFC text with its line endings as they are. Raises OSError if the file cannot be opened."""
    from charset_normalizer import from_bytes  # only a changed file pays for the import

    match = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "cp949", "utf_16", "cp1252"]).best()
    if match is None or "\0" in (text := str(match)):
        raise SeolbiError("sources.not_text", file=readable_name(path.name))
    return unicodedata.normalize("NFC", text)


def readable_name(name: str) -> str:
    """Of a file. macOS decomposes Hangul, and a zip file from Windows leaves names that are not UTF-8."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
