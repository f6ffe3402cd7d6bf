"""The tools of one plant, each with its place on the menu. A new tool is a file in `tools/` and a line in `KITS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from seolbi.agent import Offer, Run, Tool
from seolbi.agent.tool import Offers
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.menu import Menu
from seolbi.maintenance.question.cues import Lexicon
from seolbi.maintenance.question.further import FurtherTool, ReadArguments
from seolbi.maintenance.question.reading import Reading, read_question
from seolbi.maintenance.tools.history import alarm_history_tool, work_orders_tool
from seolbi.maintenance.tools.inventory import inventory_tool
from seolbi.maintenance.tools.manual import manual_tool
from seolbi.maintenance.tools.status import status_tool


@dataclass(frozen=True)
class Kit:
    make: Callable[[Floor, Offers], Tool]
    offers: Callable[[Menu, Run], Offer | None] = Menu.unrestricted
    has_data: Callable[[Floor], object] = lambda floor: True
    # For the playbook, where `data/requests.toml` has no rules for the tool.
    words: tuple[str, ...] = ()
    arguments: ReadArguments = lambda clause: {}


KITS = [
    Kit(status_tool, Menu.status, lambda floor: floor.files("equipment", "alarms", "work_orders")),
    Kit(alarm_history_tool, Menu.history, lambda floor: floor.files("alarms")),
    Kit(work_orders_tool, Menu.history, lambda floor: floor.files("work_orders")),
    Kit(inventory_tool, Menu.inventory, lambda floor: floor.files("parts")),
    Kit(manual_tool, Menu.manual, lambda floor: floor.manuals.files()),
]


class Toolbox:
    def __init__(self, floor: Floor) -> None:
        menu, self._floor = Menu(floor, self.read), floor
        self._tools = [(kit, kit.make(floor, partial(kit.offers, menu))) for kit in KITS]
        self._further = [
            FurtherTool(tool, Lexicon((word, tool.name) for word in kit.words), kit.arguments)
            for kit, tool in self._tools
            if kit.words
        ]

    def available(self) -> list[Tool]:
        """A tool with nothing behind it is not offered."""
        return [tool for kit, tool in self._tools if kit.has_data(self._floor)]

    def read(self, question: str, history: Sequence[Run]) -> Reading:
        further = [each for each in self._further if each.tool in self.available()]
        return read_question(question, self._floor, history, further)
