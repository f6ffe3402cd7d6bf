"""Puts the cases to one arm after another, through the product's own wiring."""

import hashlib
import shutil
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from copy import copy
from dataclasses import asdict, dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from seolbi.agent import Call, Decision, Limits, Policy, Result, Run, Tool
from seolbi.agent.model.chat import ServerUnusable
from seolbi.agent.model.connect import REQUEST_SECONDS, Loading
from seolbi.agent.model.policy import CallingMode, ModelPolicy
from seolbi.agent.run import PolicyError
from seolbi.app.background import wait_for
from seolbi.app.config import CONFIG_FILE
from seolbi.app.folders import data_folder
from seolbi.app.plant import Plant, checked_question, connected_model, model_errors
from seolbi.app.site import Site
from seolbi.evals.arms import Arm, Control
from seolbi.evals.cases import NEW_CONVERSATION, Case, ExpectedCall
from seolbi.evals.conduct import canonical_call
from seolbi.evals.results import Results
from seolbi.evals.trial import Trial, scored
from seolbi.maintenance.playbook import Playbook
from seolbi.maintenance.prompt import maintenance_prompt
from seolbi.maintenance.toolbox import Toolbox
from seolbi.messages import SeolbiError
from seolbi.report.answer import Answer
from seolbi.sample import SAMPLE_PLANT
from seolbi.sources.protocol import TABLES

WARM_UP = "Tell me a joke"


@dataclass
class Setup:
    """What all arms share."""

    plant: Path
    model: str = Playbook.name
    base_url: str | None = None
    calls: CallingMode = "auto"
    summary: bool = True
    context: int | None = None
    timeout: float = REQUEST_SECONDS
    limits: Limits = field(default_factory=Limits)
    loading: Loading = nullcontext
    _connected: ModelPolicy | None = None

    def described(self) -> dict[str, object]:
        """Without the server's address, which may hold a password."""
        return {
            "plant": "sample" if self.plant == SAMPLE_PLANT else self.plant.name,
            "model": self.model,
            "calls": self.calls,
            "summary": self.summary,
            "context": self.context,
            "timeout": float(self.timeout),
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

    def policy(self, arm: Arm) -> str | Policy:
        if arm.decider != "model":
            return Control() if arm.decider == "control" else Playbook.name
        with model_errors():
            if self._connected is None:  # once: a local model takes long to load
                self._connected = connected_model(
                    self.model, self.base_url, self.summary, self.context, self.timeout, self.loading
                )
            return _Attended(self._connected.calling(arm.calls or self.calls, summary=arm.summary))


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


class PlantOnTrial(Plant):
    """One arm's plant: with a cache of its own, no rescue, no run log, and sources that fail to order."""

    _sees_orders = False  # approving one must not change a case's right answer

    def __init__(self, setup: Setup, arm: Arm) -> None:
        super().__init__(setup.plant, model=setup.policy(arm), off=arm.off, rescue=False, limits=setup.limits)
        self.arm = arm
        self._failing: Collection[str] = ()

    def check(self, cases: Sequence[Case]) -> None:
        """So that a slip in the last case is found before hours of model time, not after."""
        tools = {tool.name: tool for tool in self._site.refresh()[1].available()}
        for case in cases:
            try:
                for question in case.ask:
                    checked_question(question)
                for call in (*(case.calls or ()), *(ExpectedCall(tool=name) for name in case.failing)):
                    canonical_call(call, tools)
            except SeolbiError as error:
                raise SeolbiError("evals.in_case", id=case.id, what=error.message) from error

    def warm_up(self) -> None:
        """One uncounted request, so that no case pays for loading the model or first reading the prompt."""
        tools = {tool.name: tool for tool in self._site.refresh()[1].available()}
        if self._model and self.arm.decider == "model":
            with suppress(PolicyError):
                wait_for(self._model.decide(Run(WARM_UP, tools, self._switches)))

    def try_case(self, case: Case, repeat: int) -> Trial:
        self._failing = case.failing
        answers: list[Answer] = []
        start = 0
        for question in case.ask:
            if question == NEW_CONVERSATION:
                start = len(answers)
            else:
                answers.append(self.ask(question, answers[start:]))
        return scored(self.arm.name, case, repeat, answers, self._site.refresh()[0])

    def _tools(self, toolbox: Toolbox) -> list[Tool]:
        return [_broken(tool) if tool.name in self._failing else tool for tool in toolbox.available()]

    def _record(self, answer: Answer) -> None:
        pass


def _broken(tool: Tool) -> Tool:
    async def read(call: Call) -> Result:
        raise ConnectionError("the source does not answer")

    broken = copy(tool)
    broken.read = read  # type: ignore[method-assign]
    return broken


@contextmanager
def results_folder(setup: Setup, kept: Path | None, plan: object) -> Iterator[Results]:
    """Unless they are to be kept, results last only until the evaluation ends, so the next one starts afresh.

    `plan` is what is to be run: one evaluation's end must not clear another's progress.
    """
    if kept:
        yield Results(kept)
        return
    name = _digest((setup.plant, setup.base_url, setup.described(), plan))
    folder = data_folder(setup.plant) / "evals" / name
    yield Results(folder)
    shutil.rmtree(folder, ignore_errors=True)


def evaluate(
    cases: Sequence[Case],
    arms: Sequence[Arm],
    setup: Setup,
    results: Results,
    repeat: int = 1,
    progress: Callable[[str, int, int], object] = lambda doing, done, total: None,
    open_plant: Callable[[Setup, Arm], PlantOnTrial] = PlantOnTrial,
) -> dict[str, list[Trial]]:
    """Runs what `results` lacks, and returns every trial by arm."""
    if setup.model == Playbook.name and (needy := [arm.name for arm in arms if arm.decider == "model"]):
        raise SeolbiError("evals.needs_model", arms=", ".join(needy))
    results.begin(setup.described())
    saved = {arm.name: {(t.case, t.repeat) for t in results.trials(arm.name, cases, repeat)} for arm in arms}
    done, total = sum(map(len, saved.values())), len(arms) * len(cases) * repeat
    for arm in arms:
        left = [(case, n) for n in range(repeat) for case in cases if (case.id, n) not in saved[arm.name]]
        if not left:
            continue
        with open_plant(setup, arm) as plant:
            plant.check(cases)
            progress(arm.name, done, total)
            plant.warm_up()
            for case, number in left:
                results.add(trial := plant.try_case(case, number))
                if trial.failure == "timeout":  # the server may still be at it
                    plant.warm_up()
                done += 1
                progress(f"{arm.name} {case.id}", done, total)
    return {arm.name: results.trials(arm.name, cases, repeat) for arm in arms}
