"""One case, run once under one arm, and scored. This is what is saved, and all that reports read."""

from collections.abc import Sequence

from pydantic import BaseModel

from seolbi.agent.exchange import Usage
from seolbi.evals.cases import Case
from seolbi.evals.conduct import failure_of, invented_codes, matched_calls
from seolbi.evals.facts import facts_stated, misses
from seolbi.maintenance.floor import Floor
from seolbi.report.answer import Answer
from seolbi.report.document import printable
from seolbi.report.trace import trace_of


class Trial(BaseModel):
    """Counts are of the whole conversation; facts and words are of its last answer."""

    arm: str
    case: str
    digest: str
    repeat: int
    questions: list[str]
    outcome: str
    misses: list[str]
    failure: str
    calls: int
    expected_calls: int | None
    expected_made: int
    calls_expected: int
    source_reads: int
    requests: int
    input_tokens: int | None
    cached_tokens: int | None
    output_tokens: int | None
    seconds: float
    shortened: bool  # a request was cut to fit the context
    invented: list[str]
    last_words: str
    facts: int
    facts_in_words: int
    summary_shown: bool
    trace: str
    report: str

    @property
    def faults(self) -> list[str]:
        return [self.failure, *self.misses] if self.failure else self.misses

    @property
    def right(self) -> bool:
        return not self.faults

    @property
    def confidently_wrong(self) -> bool:
        return not self.right and self.outcome == "answered"

    @property
    def tokens(self) -> int | None:
        return Usage(self.requests, self.input_tokens, self.output_tokens).tokens


def scored(arm: str, case: Case, repeat: int, answers: Sequence[Answer], floor: Floor) -> Trial:
    runs, last = [answer.run for answer in answers], answers[-1]
    usage = sum((run.usage for run in runs), Usage())
    expected_made, calls_expected = matched_calls(case.calls or (), runs, floor)
    last_words = printable(last.run.conclusion.text) if last.run.conclusion else ""
    stated = list(facts_stated(last_words, case.expect, case.ask))
    return Trial(
        arm=arm,
        case=case.id,
        digest=case.digest,
        repeat=repeat,
        questions=[answer.question for answer in answers],
        outcome=last.outcome,
        misses=list(map(printable, misses(last, case.expect))),
        failure=next(filter(None, map(failure_of, runs)), ""),
        calls=sum(len(run.observations) for run in runs),
        expected_calls=None if case.calls is None else len(case.calls),
        expected_made=expected_made,
        calls_expected=calls_expected,
        source_reads=sum(run.source_reads for run in runs),
        requests=usage.requests,
        input_tokens=usage.input_tokens,
        cached_tokens=usage.cached_tokens,
        output_tokens=usage.output_tokens,
        seconds=round(sum(run.seconds for run in runs), 4),
        shortened=any(exchange.left_out for run in runs for exchange in run.exchanges),
        invented=invented_codes(runs, floor),
        last_words=last_words,
        facts=len(stated),
        facts_in_words=sum(stated),
        summary_shown=last.summary is not None,
        trace="\n\n".join(f"> {printable(each.question)}\n{trace_of(each, prompts=False)}" for each in answers),
        report=last.text,
    )
