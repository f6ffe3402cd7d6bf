"""A simulated floor: the sample plant's machines behind an agent on loopback, replaying their own past faults."""

import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path

from seolbi.app.config import CONFIG_FILE
from seolbi.app.site import Site
from seolbi.plant.records import Alarm
from seolbi.sample import SAMPLE_PLANT
from seolbi.sample.agent import SimulatedAgent
from seolbi.sources.protocol import Where

_QUIET_SECONDS, _FAULT_SECONDS = 4, 15
_SETTINGS = """name = "simulated floor"
labor_rate = {rate}

[watch]
language = "{language}"
interval = 1
clear_after = 2

[[sources]]
kind = "mtconnect"
url = "{url}"
readings = [{{ item = "temperature", name = "온도 temperature", high = 70 }}]
"""


@contextmanager
def simulated_floor(language: str) -> Iterator[Path]:
    """A plant folder that lasts as long as the simulation."""
    with closing(Site(SAMPLE_PLANT)) as sample:
        floor, _ = sample.refresh()
        machines, rate = list(floor.roster.machines), floor.profile.labor_rate
        history = [file.name for file in floor.files("alarms")]
        faults = list({alarm.code: alarm for alarm in floor.source.alarms(Where(severity="fault"))}.values())
    stop = threading.Event()
    with tempfile.TemporaryDirectory(prefix="seolbi-") as temporary, closing(SimulatedAgent(machines)) as agent:
        folder = Path(temporary).resolve() / "plant"
        shutil.copytree(SAMPLE_PLANT, folder, copy_function=shutil.copyfile)
        for name in history:  # the agent is to be the only source of alarms
            (folder / name).unlink()
        (folder / CONFIG_FILE).write_text(_SETTINGS.format(rate=rate, language=language, url=agent.url), "utf-8")
        for number, machine in enumerate(machines):
            agent.observe(machine, "temperature", "Temperature", 40 + number)
        threading.Thread(target=_play, args=(agent, faults, stop), daemon=True).start()
        try:
            yield folder
        finally:
            stop.set()


def _play(agent: SimulatedAgent, faults: Sequence[Alarm], stop: threading.Event) -> None:
    for fault in cycle(faults):
        if stop.wait(_QUIET_SECONDS):
            return
        agent.observe(fault.equipment, "system", "Fault", fault.message, nativeCode=fault.code)
        agent.observe(fault.equipment, "execution", "Execution", "STOPPED")
        stop.wait(_FAULT_SECONDS)
        agent.observe(fault.equipment, "system", "Normal")
        agent.observe(fault.equipment, "execution", "Execution", "ACTIVE")
        stop.wait(_QUIET_SECONDS)
