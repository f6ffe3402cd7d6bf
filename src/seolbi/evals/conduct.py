"""How a run got to its answer: the calls that it made, the codes that it made up, and what cut it short."""

import json
import re
from collections.abc import Mapping, Sequence

from seolbi.agent import Call, Run, Tool
from seolbi.agent.tool import InvalidCall
from seolbi.evals.cases import ExpectedCall
from seolbi.maintenance.floor import Floor
from seolbi.messages import SeolbiError
from seolbi.plant.codes import code_shaped, normalise, zeroless_key


def matched_calls(expected: Sequence[ExpectedCall], runs: Sequence[Run], floor: Floor) -> tuple[int, int]:
    """How many expected calls were made, and how many of the calls made were expected. A repeat is not."""
    wanted = [_wanted(each, runs[0].tools, floor) for each in sorted(expected, key=lambda each: -len(each.args))]
    left, useful = list(wanted), 0
    for call in (seen.call for run in runs for seen in run.observations if not seen.refusal):
        args = _comparable(call, floor)
        # One call may name several machines or parts.
        width = max((len(str(value).split(",")) for value in args.values()), default=1)
        served = [each for each in left if each.tool == call.tool and _includes(args, each.args)][:width]
        for each in served:
            left.remove(each)
        useful += bool(served)
    return len(wanted) - len(left), useful


def canonical_call(expected: ExpectedCall, tools: Mapping[str, Tool]) -> Call:
    if expected.tool not in tools:
        raise SeolbiError("evals.unknown_tool", tool=expected.tool, known=", ".join(tools))
    tool = tools[expected.tool]
    unspecified = dict.fromkeys(tool.parameters.get("required", ()), "any")
    try:
        return tool.canonical(Call(tool.name, unspecified | expected.args))
    except InvalidCall as error:
        raise SeolbiError("evals.bad_call", tool=tool.name, cause=f"{error}. {error.hint}") from error


def _wanted(expected: ExpectedCall, tools: Mapping[str, Tool], floor: Floor) -> Call:
    args = _comparable(canonical_call(expected, tools), floor)
    return Call(expected.tool, {name: args.get(name) for name in expected.args})


def _comparable(call: Call, floor: Floor) -> dict[str, object]:
    """November and last month may be one period."""
    period = floor.period(call.args["period"]) if "period" in call.args else None
    return dict(call.args) | ({"period": str(period.since)} if period and period.since else {})


def _includes(args: Mapping[str, object], wanted: Mapping[str, object]) -> bool:
    return all(value == args.get(name) or value in str(args.get(name)).split(",") for name, value in wanted.items())


def invented_codes(runs: Sequence[Run], floor: Floor) -> list[str]:
    """Those in a model's calls or last words that are in no question, no result and nowhere in the plant."""
    shown = _keys(" ".join([*floor.roster.models, *(run.question for run in runs)]))
    invented: dict[str, None] = {}
    for step in (step for run in runs if run.exchanges for step in run.steps):
        arguments = (json.dumps(call.args, ensure_ascii=False) for call in step.decision.calls)
        for code in _codes(" ".join([step.decision.text, *arguments])) if step.by == "policy" else ():
            if zeroless_key(code) not in shown and not any(book.matches(code) for book in floor.books):
                invented[code] = None
        shown |= _keys(" ".join(repr(seen.result.data) for seen in step.observations if seen.status == "ok"))
    return list(invented)


def _codes(text: str) -> list[str]:
    return [mention.codes[0] for mention in code_shaped(normalise(text))]


def _keys(text: str) -> set[str]:
    return set(map(zeroless_key, _codes(text)))


def failure_of(run: Run) -> str:
    """The name of what cut the run short, or ""."""
    if run.stop == "time" or re.search(r"(?i)time-?out|timed out", run.failure):
        return "timeout"
    if re.search(r"(?i)context", run.failure) or any(exchange.prompt_cut for exchange in run.exchanges):
        return "overflow"
    if run.stop == "policy_failed":
        return "server" if run.exchanges and run.exchanges[-1].error else "reply"
    return run.stop or ""
