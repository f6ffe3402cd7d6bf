from zoneinfo import ZoneInfo

import pytest

from seolbi.sources.files import FileSource
from seolbi.sources.mapping import TableMapping


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "plant").mkdir()
    return tmp_path / "plant"


@pytest.fixture
def source_of(folder, tmp_path):
    """Writes the files and returns a refreshed source; keywords are `[tables.*]` blocks."""

    def source_of(files, zone="Asia/Seoul", **blocks):
        for name, content in files.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        mappings = {table: TableMapping(**block) for table, block in blocks.items()}
        source = FileSource(folder, tmp_path / "index", timezone=ZoneInfo(zone), mappings=mappings)
        source.refresh()
        return source

    return source_of
