from contextlib import ExitStack, closing

import pytest

from seolbi import Plant
from seolbi.app.watching.watcher import Watcher
from seolbi.sample.agent import SimulatedAgent

from plants import SMALL

LIVE = {"plant.toml": "labor_rate = 50000\n", "alarms.csv": None}


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def live(folder, opened):
    """Opens the small plant with these settings, and no alarm file."""

    def plant(settings, changes=None):
        path = folder(LIVE | {"plant.toml": LIVE["plant.toml"] + settings} | (changes or {}))
        plant = opened.enter_context(Plant(path))
        plant.folder = path
        return plant

    return plant


@pytest.fixture
def agent(opened):
    machines = [line.split(",")[0] for line in SMALL["equipment.csv"].splitlines() if line.startswith("MX")]
    agent = opened.enter_context(closing(SimulatedAgent(machines)))
    agent.source = f'[[sources]]\nkind = "mtconnect"\nurl = "{agent.url}"\n'
    return agent


@pytest.fixture
def watch(opened):
    """A watcher whose `look` is called by hand, and which keeps what it shows."""

    def watcher(folder, *notify):
        notices, told = [], []
        watcher = opened.enter_context(closing(Watcher(folder, notify, notices.append, told.append)))
        watcher.notices, watcher.told = notices, told
        return watcher

    return watcher
