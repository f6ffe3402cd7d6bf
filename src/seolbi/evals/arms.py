"""An arm is who decides, under which switches: `five`, `five-cache`, `baseline+prompt+guard`, `five@native`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from seolbi.agent import Call, Decision, Run, Switches
from seolbi.agent.model.policy import CallingMode
from seolbi.agent.switches import SWITCHES, switches_without
from seolbi.maintenance.tools.shared import MANUAL
from seolbi.messages import SeolbiError

_FIVE = ("prompt", "compact", "cache", "guard", "recover")
_EVERY = ("baseline", "five", *(f"five-{name}" for name in _FIVE), "five+menu", "all", "playbook", "control")


@dataclass(frozen=True)
class Arm:
    name: str
    switches: Switches
    decider: Literal["model", "playbook", "control"] = "model"
    calls: CallingMode | None = None  # None: the evaluation's
    summary: bool = True

    @property
    def off(self) -> list[str]:
        return [name for name in SWITCHES if not getattr(self.switches, name)]


_BASES = {
    arm.name: arm
    for arm in (
        Arm("baseline", switches_without(SWITCHES)),
        Arm("five", switches_without(set(SWITCHES) - set(_FIVE))),
        Arm("all", Switches()),
        Arm("playbook", Switches(), "playbook"),
        Arm("control", Switches(menu=False), "control"),
    )
}


class Control:
    """Ignores the question: reads the whole plant and follows every lead."""

    name = "control"

    async def decide(self, run: Run) -> Decision:
        everything = [Call(tool) for tool in run.tools if tool != MANUAL]
        return Decision(tuple(run.open_leads() if run.steps else everything))


def read_arms(written: str) -> list[Arm]:
    names = [name for name in written.lower().replace(" ", "").split(",") if name] or [written]
    expanded = (each for name in names for each in (_EVERY if name == "every" else [name]))
    return [_arm(name) for name in dict.fromkeys(expanded)]


def _arm(name: str) -> Arm:
    switches, _, mode = name.partition("@")
    base, *changes = re.split(r"(?=[+-])", switches)
    summary = "-summary" not in changes
    changes = [change for change in changes if change != "-summary"]
    known = base in _BASES and all(change[1:] in SWITCHES for change in changes)
    if not known or (mode and mode not in get_args(CallingMode)):
        raise SeolbiError("evals.unknown_arm", name=name, bases=", ".join(_BASES), switches=", ".join(SWITCHES))
    changed = replace(_BASES[base].switches, **{change[1:]: change[0] == "+" for change in changes})
    return replace(_BASES[base], name=name, switches=changed, calls=cast(CallingMode, mode) or None, summary=summary)


def pairs_to_compare(names: Sequence[str]) -> list[tuple[str, str]]:
    """(before, after): each arm against the nearest one that it was made from."""

    def candidates(name: str) -> Iterable[str]:
        yield re.sub(r"[-+@][a-z]+$", "", name)
        yield from {"five": ["baseline"], "baseline": []}.get(name, ["five+menu"] * (name == "all") + ["all", "five"])
        if name != "baseline":
            yield "baseline" if "baseline" in names else names[0]

    pairs: list[tuple[str, str]] = []
    for name in sorted(names, key=lambda name: name != "five"):
        before = next((each for each in candidates(name) if each in names and each != name), None)
        if before and (name, before) not in pairs:
            pairs.append((before, name))
    return pairs


def gated(names: Sequence[str]) -> list[str]:
    """Those that `--fail-under` holds to its mark: what a plant runs, else all but the yardsticks."""
    products = [name for name in names if name in ("all", "playbook")]
    return products or [name for name in names if name not in ("baseline", "control")] or list(names)
