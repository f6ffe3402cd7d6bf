import os
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

from seolbi import Plant
from seolbi.sample import SAMPLE_PLANT

from plants import write_plant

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
    return partial(write_plant, tmp_path / "plant")


@pytest.fixture
def outside():
    if not os.environ.get("SEOLBI_OUTSIDE_DATA"):
        pytest.skip("SEOLBI_OUTSIDE_DATA is not set")
    return Path(os.environ["SEOLBI_OUTSIDE_DATA"])
