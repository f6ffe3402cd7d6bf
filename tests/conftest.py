import os
from pathlib import Path

import pytest
from hypothesis import settings

from seolbi import Plant
from seolbi.sample import SAMPLE_PLANT

from plants import SMALL

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_environment(tmp_path_factory):
    """No test sees the developer's settings or keys, or writes into their folders."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if (
                name.startswith(("SEOLBI_", "OPENAI_", "ANTHROPIC_", "OLLAMA_", "OTEL_"))
                and name != "SEOLBI_OUTSIDE_DATA"
            ):
                patch.delenv(name)
        patch.setenv("SEOLBI_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def sample():
    with Plant(SAMPLE_PLANT) as plant:
        yield plant


@pytest.fixture
def folder(tmp_path):
    """Writes the small plant with some files changed; None leaves a file out."""

    def write(changes=None):
        root = tmp_path / "plant"
        for name, text in (SMALL | (changes or {})).items():
            if text is not None:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(text, encoding="utf-8")
        return root

    return write


@pytest.fixture
def outside():
    if not os.environ.get("SEOLBI_OUTSIDE_DATA"):
        pytest.skip("SEOLBI_OUTSIDE_DATA is not set")
    return Path(os.environ["SEOLBI_OUTSIDE_DATA"])
