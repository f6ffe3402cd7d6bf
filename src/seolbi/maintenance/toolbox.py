"""The tools of one plant, each with its place on the menu. A new tool is a file in `tools/` and a line in `KITS`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from seolbi.agent import Call, Offer, Run, Tool
from seolbi.agent.tool import Offers
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.menu import Menu
from seolbi.maintenance.question.cues import Lexicon
from seolbi.maintenance.question.reading import Reading
from seolbi.maintenance.tools.history import alarm_history_tool, work_orders_tool
from seolbi.maintenance.tools.inventory import inventory_tool
from seolbi.maintenance.tools.manual import manual_tool
from seolbi.maintenance.tools.status import status_tool
from seolbi.plant.codes import normalise
from seolbi.plant.roster import ALL


@dataclass(frozen=True)
class Kit:
    make: Callable[[Floor, Offers], Tool]
    offers: Callable[[Menu, Run], Offer | None] = Menu.unrestricted
    has_data: Callable[[Floor], object] = lambda floor: True
    words: tuple[str, ...] = ()  # that have the playbook call it, where `data/requests.toml` has no rules for it


KITS = [
    Kit(status_tool, Menu.status, lambda floor: floor.files("equipment", "alarms", "work_orders")),
    Kit(alarm_history_tool, Menu.history, lambda floor: floor.files("alarms")),
    Kit(work_orders_tool, Menu.history, lambda floor: floor.files("work_orders")),
    Kit(inventory_tool, Menu.inventory, lambda floor: floor.files("parts")),
    Kit(manual_tool, Menu.manual, lambda floor: floor.manuals.files()),
]


class Toolbox:
    def __init__(self, floor: Floor) -> None:
        menu, self._floor = Menu(floor), floor
        self._tools = [(kit, kit.make(floor, partial(kit.offers, menu))) for kit in KITS]
        self._words = Lexicon((word, tool.name) for kit, tool in self._tools for word in kit.words)

    def available(self) -> list[Tool]:
        """A tool with nothing behind it is not offered."""
        return [tool for kit, tool in self._tools if kit.has_data(self._floor)]

    def asked_for(self, reading: Reading) -> Reading:
        """A question that holds a tool's own words is for that tool, about the machines that it names."""
        named = {name for phrase in self._words.find(normalise(reading.mentions.prose)) for name in phrase.labels}
        if not named or reading.refusal not in (None, "off_topic"):
            return reading
        machines = {"equipment_id": ",".join(each.name for each in reading.mentions.machines) or ALL}
        tools = (tool for tool in self.available() if tool.name in named)
        calls = tuple(Call(t.name, machines if "equipment_id" in t.parameters["properties"] else {}) for t in tools)
        return replace(reading, calls=calls, refusal=None) if calls else reading
