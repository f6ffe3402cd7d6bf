"""Puts the bundled cases to the peers, and saves their trials beside Seolbi's own.

python benchmarks/peers/run.py --model openai:NAME --base-url URL --results DIR [--part test] [--calls json]
"""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from seolbi.agent import Decision, Finished, Limits, Run, Switches, Tool
from seolbi.agent.run import Step
from seolbi.app.model_options import ModelOptions
from seolbi.evals.arms import Arm
from seolbi.evals.cases import in_part, read_cases
from seolbi.evals.results import Results
from seolbi.evals.runner import WARM_UP, PlantOnTrial, evaluate
from seolbi.evals.setup import Setup
from seolbi.sample import SAMPLE_PLANT, SAMPLE_QUESTIONS
from seolbi.ui.cli.progress import counting

import with_langchain
import with_smolagents
from errand import Errand

PEERS: dict[str, Callable[[Errand], str]] = {
    "langchain": with_langchain.last_words,
    "smolagents": with_smolagents.last_words,
}
# What a framework is given: the prompt, and the tools' compact results with their hints.
GIVEN = Switches(cache=False, guard=False, menu=False, lookahead=False)


class PeerAgent:
    """Stands where Seolbi's loop does, so that the evidence goes through the same renderer."""

    def __init__(self, name: str, tools: Sequence[Tool], setup: Setup) -> None:
        self.policy = SimpleNamespace(name=name)
        self._tools, self._setup = {tool.name: tool for tool in tools}, setup

    async def events(self, question: str, history: Sequence[Run], **unused: object) -> AsyncIterator[Finished]:
        yield Finished(await asyncio.to_thread(self.run, question, history))

    def run(self, question: str, history: Sequence[Run] = ()) -> Run:
        run = Run(question, self._tools, GIVEN, tuple(history))
        errand = Errand(run, self._setup)
        words = ""
        try:
            words = PEERS[self.policy.name](errand)
        except Exception:
            cause = run.exchanges[-1].error if run.exchanges else ""
            if errand.client.server_failed or not (run.stop or cause or errand.client.ending != "answer"):
                raise  # a dead server, or a fault of this harness, must not count against the peer
            run.stop, run.failure = run.stop or ("policy_failed" if cause else None), cause
        if not run.stop:
            ending = errand.client.ending
            run.steps.append(Step(Decision(text=words if ending == "answer" else "", ending=ending)))
        run.seconds = time.time() - run.started
        return run


class PeerPlant(PlantOnTrial):
    def __init__(self, setup: Setup, arm: Arm) -> None:
        super().__init__(setup, arm)
        self._setup = setup

    def warm_up(self) -> None:
        once = replace(self._setup, limits=replace(self._setup.limits, steps=1))
        PeerAgent(self.arm.name, self.site.refresh()[1].available(), once).run(WARM_UP)

    def agent(self, tools, playbook, reading):
        if reading.refusal == "safety":
            return super().agent(tools, playbook, reading)
        return PeerAgent(self.arm.name, self.as_in_case(tools), self._setup)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", nargs="?", type=Path, default=SAMPLE_QUESTIONS)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--results", required=True, type=Path)
    parser.add_argument("--part")
    parser.add_argument("--calls", default="auto", help="as Seolbi's arms in that folder were run; peers call natively")
    parser.add_argument("--max-seconds", type=float, default=Limits.seconds)
    parser.add_argument("--arms", default=",".join(PEERS))
    options = parser.parse_args()
    with counting() as progress:
        trials = evaluate(
            in_part(read_cases(options.questions), options.part),
            [Arm(name, GIVEN) for name in options.arms.split(",")],
            Setup(
                SAMPLE_PLANT,
                ModelOptions(options.model, options.base_url, options.calls),
                Limits(seconds=options.max_seconds),
            ),
            Results(options.results),
            progress=progress,
            open_plant=PeerPlant,
        )
    for name, each in trials.items():
        print(f"{name}: {sum(trial.right for trial in each)} of {len(each)} right")
