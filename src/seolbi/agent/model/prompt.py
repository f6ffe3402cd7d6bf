"""The `prompt` switch: specific instructions with worked examples, or one bare line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from seolbi.agent.model.chat import Turn
from seolbi.agent.tool import Call


@dataclass(frozen=True)
class Prompt:
    specific: str = "Answer the question from the tools' results. Make no call that you do not need."
    bare: str = "Help the user."
    examples: Sequence[Sequence[Turn]] = ()

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Prompt":
        """From `specific`, `bare` and `examples`, each a `question`, `steps` of calls and an `answer`."""
        examples = [_example(example, number) for number, example in enumerate(data.get("examples", ()))]
        return cls(data["specific"].strip(), data["bare"].strip(), examples)


def _example(example: Mapping[str, Any], number: int) -> list[Turn]:
    turns = [Turn("user", example["question"])]
    for step in example["steps"]:
        calls = [
            Call(call["tool"], call.get("args", {}), f"ex{number:02}{len(turns) + index:05}")
            for index, call in enumerate(step)
        ]
        turns.append(Turn("assistant", calls=tuple(calls)))
        turns += [Turn("tool", made["result"], (call,)) for call, made in zip(calls, step, strict=True)]
    return [*turns, Turn("assistant", example["answer"])] if "answer" in example else turns
