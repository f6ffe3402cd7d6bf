"""What stands between a call and its tool: validation, the `guard`, the `menu` and the limit on calls."""

from collections import Counter
from dataclasses import replace

from seolbi.agent import menu
from seolbi.agent.run import Decider, Observation, Run
from seolbi.agent.switches import Limits
from seolbi.agent.tool import Call, InvalidCall, Result


class Gate:
    """One per question, so that repeats are counted per question."""

    def __init__(self, run: Run, limits: Limits) -> None:
        self._run, self._limits = run, limits
        self._calls = 0
        self._chosen: Counter[str] = Counter()
        self._admitted: set[str] = set()

    def admit(self, written: Call, by: Decider) -> Call | Observation:
        """The canonical call to run, or the observation that stands in for it. May stop the run."""
        run = self._run
        self._calls += 1
        # Ids are ours: models leave theirs out or repeat them. Nine characters suit every server.
        call, invalid = replace(written, id=f"call{self._calls:05}"), None
        try:
            call = self._canonical(call)
        except InvalidCall as error:
            invalid = Result(brief=str(error), status="error", hint=error.hint)

        self._chosen[call.key] += by == "policy"
        if by == "policy" and run.switches.guard and self._chosen[call.key] > self._limits.max_repeat:
            run.stop = run.stop or "guard"
        if self._calls > self._limits.calls:
            run.stop = run.stop or "calls"
        if run.stop:
            return stopped(call, run)
        if invalid:
            return Observation(call, invalid, refusal="invalid")
        if by == "policy" and run.switches.menu and (why := menu.objection(written, call, run, self._admitted)):
            return Observation(call, Result(brief=f"not run: {why}", status="error"), refusal="menu")
        self._admitted.add(call.key)
        return call

    def _canonical(self, call: Call) -> Call:
        tools = self._run.tools
        if call.tool not in tools:
            raise InvalidCall(f"no tool named {call.tool}", f"The tools are {', '.join(tools)}.")
        return tools[call.tool].canonical(call)


def stopped(call: Call, run: Run) -> Observation:
    return Observation(call, Result(brief=f"not run: stopped by {run.stop}", status="error"), refusal=run.stop)
