"""A run step by step: what a model was sent, what it said, and what each call gave."""

import json
import math
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict

from seolbi.agent.exchange import Exchange, Request
from seolbi.agent.run import Run, Step
from seolbi.messages import Message, message
from seolbi.report.answer import Answer
from seolbi.report.document import printable

Lines = Iterator[str | Message]


def trace_of(answer: Answer, *, prompts: bool = True) -> str:
    """Headings are in the answer's language; what was sent and said is as it was."""
    lines = [*_in_order(answer.run, prompts), *_ending(answer)]
    return printable("\n".join(line if isinstance(line, str) else line.text(answer.language) for line in lines))


def _in_order(run: Run, prompts: bool) -> Lines:
    requests = deque(enumerate(run.exchanges, 1))

    def ended_by(time: float) -> Lines:
        while requests and requests[0][1].started + requests[0][1].seconds <= time:
            number, exchange = requests.popleft()
            if prompts:
                yield message("runs.trace_request", number=number)
            if exchange.left_out:
                yield message("runs.trace_left_out", count=exchange.left_out)
            if prompts:
                yield from _request(exchange.request, run.exchanges[number - 2].request if number > 1 else Request([]))
            yield from _reply(exchange, number)

    for step in run.steps:
        # A conclusion has no time of its own, and follows its policy's last request.
        yield from ended_by(min((seen.started for seen in step.observations), default=math.inf))
        yield from _step(step)
    yield from ended_by(math.inf)


def _request(request: Request, previous: Request) -> Lines:
    pairs = zip(request.turns, previous.turns, strict=False)
    same = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(request.turns), len(previous.turns)))
    if same:
        yield message("runs.trace_same_turns", count=same)
    for turn in request.turns[same:]:
        calls = [str(call) for call in turn.calls]
        if turn.role == "tool":
            yield f"[{' '.join([turn.role, *calls])}] {turn.text}"
        else:
            yield f"[{turn.role}] " + "\n".join(filter(None, [turn.text, *calls]))
    if request.tools and request.tools == previous.tools:
        yield message("runs.trace_same_tools")
    elif request.tools:
        yield f"[tools] {json.dumps([asdict(tool) for tool in request.tools], ensure_ascii=False)}"
    if request.schema:
        yield f"[schema] {json.dumps(request.schema, ensure_ascii=False)}"


def _reply(exchange: Exchange, number: int) -> Lines:
    if reply := exchange.reply:
        sent, said = (
            "?" if count is None else count for count in (reply.usage.input_tokens, reply.usage.output_tokens)
        )
        yield message("runs.trace_reply", number=number, sent=sent, said=said, seconds=exchange.seconds)
        yield reply.raw
        if reply.cut_short:
            yield message("runs.trace_cut_short")
    else:
        cause = exchange.error or message("runs.trace_out_of_time")
        yield message("runs.trace_no_reply", number=number, seconds=exchange.seconds, cause=cause)
    if exchange.prompt_cut:
        yield message("runs.trace_prompt_cut")


def _step(step: Step) -> Lines:
    if step.decision.calls:
        yield message("runs.trace_calls", by=step.by)
    else:
        yield message("runs.trace_conclusion", by=step.by, ending=step.decision.ending)
    for seen in step.observations:
        remark = seen.refusal or ("cached" if seen.cached else "")
        yield f"{seen.call} -> {seen.status}{f' ({remark})' if remark else ''}: {seen.result.brief}"


def _ending(answer: Answer) -> Lines:
    run = answer.run
    if run.stop:
        yield message("runs.trace_stopped", cause=": ".join(filter(None, [run.stop, run.failure])))
    if answer.summary:
        yield message("runs.trace_summary_shown", summary=answer.summary)
    elif answer.summary_rejection:
        yield message("runs.trace_summary_dropped", cause=answer.summary_rejection)
    elif run.exchanges:
        yield message("runs.trace_no_summary")
