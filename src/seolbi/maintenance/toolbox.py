"""The tools of one plant, each with its place on the menu."""

from seolbi.agent.tool import Tool
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.menu import Menu
from seolbi.maintenance.tools.history import alarm_history_tool, work_orders_tool
from seolbi.maintenance.tools.inventory import inventory_tool
from seolbi.maintenance.tools.manual import manual_tool
from seolbi.maintenance.tools.status import status_tool
from seolbi.sources.protocol import Table


class Toolbox:
    def __init__(self, floor: Floor) -> None:
        menu, self._floor = Menu(floor), floor
        self._manual = manual_tool(floor, menu.manual)
        self._over_tables: list[tuple[Tool, tuple[Table, ...]]] = [
            (status_tool(floor, menu.status), ("equipment", "alarms", "work_orders")),
            (alarm_history_tool(floor, menu.history), ("alarms",)),
            (work_orders_tool(floor, menu.history), ("work_orders",)),
            (inventory_tool(floor, menu.inventory), ("parts",)),
        ]

    def available(self) -> list[Tool]:
        """A tool with nothing behind it is not offered."""
        tools = [tool for tool, tables in self._over_tables if self._floor.files(*tables)]
        return [*tools, self._manual] if self._floor.manuals.files() else tools
