import os
from pathlib import Path

import pytest

from seolbi.manuals.library import Manuals


@pytest.fixture
def library(tmp_path):
    """Writes files under the plant's manuals/ and opens them."""

    def build(files: dict[str, str | bytes]) -> Manuals:
        for name, content in files.items():
            path = tmp_path / "plant" / "manuals" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        manuals = Manuals(tmp_path / "plant", tmp_path / "index")
        manuals.refresh()
        assert not [f for f in manuals.files() if f.error and f.error.key == "manuals.damaged"]
        return manuals

    return build


@pytest.fixture
def outside() -> Path:
    folder = os.environ.get("SEOLBI_OUTSIDE_DATA")
    if not folder:
        pytest.skip("SEOLBI_OUTSIDE_DATA is not set")
    return Path(folder)
