"""How much of a file is read. Each limit is far above what plants bring, and is checked before the work."""

import zipfile
from pathlib import Path

from seolbi.messages import SeolbiError

FILE_MB = 300
TEXT_MANUAL_MB = 50
UNPACKED_MB = 1000
ROWS = 5_000_000
PAGES = 5000
MEMORY_MB = 3000
STALL_SECONDS = 120  # for one page or sheet
FILE_SECONDS = 3600


def check_size(path: Path, megabytes: int) -> None:
    if path.stat().st_size > megabytes * 2**20:
        raise SeolbiError("sources.too_large", file=path.name, limit=megabytes)


def check_unpacked_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > UNPACKED_MB * 2**20:
                raise SeolbiError("sources.unpacks_too_large", file=path.name, limit=UNPACKED_MB)


def check_rows(path: Path, rows: int) -> None:
    if rows > ROWS:
        raise SeolbiError("sources.too_many_rows", file=path.name, limit=ROWS)
