"""What all the arms of an evaluation share, and where its results are kept."""

import hashlib
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from seolbi.agent import Decision, Limits, Policy, Run
from seolbi.agent.model.chat import ServerUnusable
from seolbi.agent.model.policy import ModelPolicy
from seolbi.app.config import CONFIG_FILE
from seolbi.app.folders import data_folder
from seolbi.app.model_options import ModelOptions, model_errors
from seolbi.app.site import Site
from seolbi.evals.arms import Arm, Control
from seolbi.evals.results import Results
from seolbi.maintenance.prompt import maintenance_prompt
from seolbi.messages import SeolbiError
from seolbi.sample import SAMPLE_PLANT
from seolbi.sources.protocol import TABLES


@dataclass
class Setup:
    plant: Path
    model: ModelOptions = field(default_factory=ModelOptions)
    limits: Limits = field(default_factory=Limits)

    def described(self) -> dict[str, object]:
        """Without the server's address, which may hold a password."""
        return {
            "plant": "sample" if self.plant == SAMPLE_PLANT else self.plant.name,
            "model": self.model.name,
            "calls": self.model.calls,
            "summary": self.model.summary,
            "context": self.model.context,
            "timeout": float(self.model.timeout),
            "limits": asdict(self.limits),
            "prompt": _digest(maintenance_prompt()),
            "files": self._files,
            "version": version("seolbi"),
        }

    @cached_property
    def _files(self) -> str:
        """Of the plant's tables, manuals and settings."""
        with closing(Site(self.plant)) as site:
            floor, _ = site.refresh()
            names = [file.name for file in floor.files(*TABLES) if not file.live]
            names += [CONFIG_FILE, *(file.name for file in floor.manuals.files())]
        paths = (self.plant / name for name in sorted(set(names)))
        return _digest([zlib.crc32(path.read_bytes()) for path in paths if path.is_file()])

    def policy(self, arm: Arm) -> Policy | None:
        """None is the playbook."""
        if arm.decider != "model":
            return Control() if arm.decider == "control" else None
        with model_errors():
            return _Attended(self._connected.calling(arm.calls or self.model.calls, summary=arm.summary))

    @cached_property
    def _connected(self) -> ModelPolicy:
        """Once: a local model takes long to load."""
        return self.model.connect()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


class _Attended:
    """A server that is down says nothing about an arm: the evaluation stops there, to be resumed."""

    def __init__(self, policy: Policy) -> None:
        self.name, self._policy = policy.name, policy

    async def decide(self, run: Run) -> Decision:
        try:
            return await self._policy.decide(run)
        except ServerUnusable as error:
            raise SeolbiError("evals.server_unusable", cause=str(error)) from error


@contextmanager
def results_folder(setup: Setup, kept: Path | None, plan: object) -> Iterator[Results]:
    """Unless they are to be kept, results last only until the evaluation ends, so the next one starts afresh.

    `plan` is what is to be run: one evaluation's end must not clear another's progress.
    """
    if kept:
        yield Results(kept)
        return
    name = _digest((setup.plant, setup.model.base_url, setup.described(), plan))
    folder = data_folder(setup.plant) / "evals" / name
    yield Results(folder)
    shutil.rmtree(folder, ignore_errors=True)
