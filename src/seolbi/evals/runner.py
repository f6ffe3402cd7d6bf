"""Puts the cases to one arm after another, through the product's own wiring."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing, suppress
from copy import copy

from seolbi.agent import Agent, Call, Result, Run, Tool
from seolbi.agent.run import PolicyError
from seolbi.app.answerer import Answerer, answer_in, checked_question
from seolbi.app.background import wait_for
from seolbi.evals.arms import Arm
from seolbi.evals.cases import NEW_CONVERSATION, Case, ExpectedCall
from seolbi.evals.conduct import canonical_call
from seolbi.evals.results import Results
from seolbi.evals.setup import Setup
from seolbi.evals.trial import Trial, scored
from seolbi.maintenance.playbook import Playbook
from seolbi.maintenance.question.reading import Reading
from seolbi.messages import SeolbiError
from seolbi.report.answer import Answer

WARM_UP = "Tell me a joke"


class PlantOnTrial(Answerer):
    """One arm's plant: with a cache of its own, no rescue, no run log, and sources that fail to order."""

    def __init__(self, setup: Setup, arm: Arm) -> None:
        # Without the orders: approving one must not change a case's right answer.
        super().__init__(
            setup.plant, setup.policy(arm), off=arm.off, rescue=False, limits=setup.limits, with_orders=False
        )
        self.arm = arm
        self._failing: Collection[str] = ()

    def check(self, cases: Sequence[Case]) -> None:
        """So that a slip in the last case is found before hours of model time, not after."""
        tools = self._tools()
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
        tools = self._tools()
        if self.model and self.arm.decider == "model":
            with suppress(PolicyError):
                wait_for(self.model.decide(Run(WARM_UP, tools, self.switches)))

    def try_case(self, case: Case, repeat: int) -> Trial:
        self._failing = case.failing
        answers: list[Answer] = []
        start = 0
        for question in case.ask:
            if question == NEW_CONVERSATION:
                start = len(answers)
            else:
                answers.append(wait_for(answer_in(self.events(question, answers[start:]))))
        return scored(self.arm.name, case, repeat, answers, self.site.refresh()[0])

    def agent(self, tools: Sequence[Tool], playbook: Playbook, reading: Reading) -> Agent:
        return super().agent(self.as_in_case(tools), playbook, reading)

    def as_in_case(self, tools: Sequence[Tool]) -> list[Tool]:
        return [_broken(tool) if tool.name in self._failing else tool for tool in tools]

    def _tools(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self.site.refresh()[1].available()}


def _broken(tool: Tool) -> Tool:
    async def read(call: Call) -> Result:
        raise ConnectionError("the source does not answer")

    broken = copy(tool)
    broken.read = read  # type: ignore[method-assign]
    return broken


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
    if setup.model.is_playbook and (needy := [arm.name for arm in arms if arm.decider == "model"]):
        raise SeolbiError("evals.needs_model", arms=", ".join(needy))
    results.begin(setup.described())
    saved = {arm.name: {(t.case, t.repeat) for t in results.trials(arm.name, cases, repeat)} for arm in arms}
    done, total = sum(map(len, saved.values())), len(arms) * len(cases) * repeat
    for arm in arms:
        left = [(case, n) for n in range(repeat) for case in cases if (case.id, n) not in saved[arm.name]]
        if not left:
            continue
        with closing(open_plant(setup, arm)) as plant:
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
