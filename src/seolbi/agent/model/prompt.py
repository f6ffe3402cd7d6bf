"""The `prompt` switch: specific instructions with worked examples, or one bare line."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from seolbi.agent.exchange import Turn
from seolbi.agent.model.transcript import asked, reminded
from seolbi.agent.switches import Switches
from seolbi.agent.tool import Call


@dataclass(frozen=True)
class Prompt:
    """An example has a `question`, `steps` (lists of `tool`, `args`, `result`), an `answer` and maybe a `note`."""

    specific: str = "Answer the question from the tools' results. Make no call that you do not need."
    bare: str = "Help the user."
    examples: Sequence[Mapping[str, Any]] = ()


def opening_turns(prompt: Prompt, switches: Switches, tools: Collection[str], *, examples: bool = True) -> list[Turn]:
    """The same for every request, so that a server can cache it."""
    if not switches.prompt:
        return [Turn("system", prompt.bare.strip())]
    turns = [Turn("system", prompt.specific.strip())]
    for example in prompt.examples if examples else ():
        if any(call["tool"] not in tools for step in example["steps"] for call in step):
            continue
        turns.append(asked(example["question"], example.get("note", ""), switches))
        for step in example["steps"]:
            calls = [Call(c["tool"], c.get("args", {}), f"ex{len(turns) + n:07}") for n, c in enumerate(step)]
            turns.append(Turn("assistant", calls=tuple(calls)))
            turns += [Turn("tool", made["result"], (call,)) for call, made in zip(calls, step, strict=True)]
        turns = [*reminded(turns, example["question"]), Turn("assistant", example["answer"])]
    return turns
