"""How a question asks for a tool that `data/requests.toml` has no rules for: by one of the tool's own words."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from seolbi.agent.tool import Call, Tool
from seolbi.maintenance.question.cues import Lexicon
from seolbi.maintenance.question.requests import Clause

ReadArguments = Callable[[str], Mapping[str, object]]


@dataclass(frozen=True)
class FurtherTool:
    tool: Tool
    words: Lexicon
    arguments: ReadArguments

    def is_named_in(self, text: str) -> bool:
        return any(self.words.find(text))

    def calls(self, clause: Clause) -> Iterator[Call]:
        said, takes = clause.said, self.tool.parameters["properties"]
        lists = {"period": said.periods, "alarm_code": said.codes, "part_code": said.parts}
        named = {name: values[0] for name, values in lists.items() if values}
        # A code that the tool has no place for is taken for a machine, so that it cannot mean the whole plant.
        strays = [code for name in ("alarm_code", "part_code") if name not in takes for code in lists[name]]
        for scope in [*(clause.scopes if said.machines or not strays else ()), *strays]:
            args = {name: value for name, value in (named | {"equipment_id": scope}).items() if name in takes}
            yield Call(self.tool.name, {**args, **self.arguments(clause.text)})
