"""A run step by step: what a model was sent, what it said, and what each call gave."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from seolbi.agent.exchange import Exchange, Request
from seolbi.agent.run import Step
from seolbi.report.answer import Answer
from seolbi.report.document import printable


def trace_of(answer: Answer) -> str:
    run = answer.run
    sections = [
        (
            exchange.started,
            list(_exchange(exchange, number, run.exchanges[number - 2] if number > 1 else None)),
        )
        for number, exchange in enumerate(run.exchanges, 1)
    ]
    sections += [(step.observations[0].started, list(_step(step))) for step in run.steps if step.observations]
    lines = [line for _, section in sorted(sections, key=lambda each: each[0]) for line in section]
    if run.stop:
        lines.append(f"== stopped: {run.stop} {run.failure}".strip())
    if answer.summary or answer.summary_rejection:
        lines.append("== summary " + ("shown" if answer.summary else f"dropped: {answer.summary_rejection}"))
    return printable("\n".join(lines))


def _exchange(exchange: Exchange, number: int, previous: Exchange | None) -> Iterator[str]:
    yield f"== request {number}" + (f" ({exchange.left_out} turns shortened or left out)" if exchange.left_out else "")
    yield from _request(exchange.request, previous.request if previous else Request([]))
    usage = exchange.usage
    if exchange.reply:
        yield f"== reply {number}: {usage.input_tokens} tokens in, {usage.output_tokens} out, {exchange.seconds:.1f} s"
        yield exchange.reply.raw
    else:
        yield f"== no reply {number}: {exchange.error or 'the time ran out'}"
    if exchange.prompt_cut:
        yield "(the server seems to have cut the prompt)"


def _request(request: Request, previous: Request) -> Iterator[str]:
    pairs = zip(request.turns, previous.turns, strict=False)
    same = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(request.turns), len(previous.turns)))
    if same:
        yield f"(the first {same} turns as in the request before)"
    for turn in request.turns[same:]:
        calls = map(str, turn.calls) if turn.role == "assistant" else ()
        yield f"[{turn.role}] " + "\n".join(filter(None, [turn.text, *calls]))
    if request.tools:
        tools = json.dumps([asdict(tool) for tool in request.tools], ensure_ascii=False)
        yield f"[tools] {'as before' if request.tools == previous.tools else tools}"
    if request.schema:
        yield f"[schema] {json.dumps(request.schema, ensure_ascii=False)}"


def _step(step: Step) -> Iterator[str]:
    yield f"== calls by the {step.by}"
    for seen in step.observations:
        yield f"{seen.call} -> {seen.status}{' (cached)' * seen.cached}: {seen.result.brief}"
