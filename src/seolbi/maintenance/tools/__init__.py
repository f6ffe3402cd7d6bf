"""The five tools, all read-only."""

from collections.abc import Callable

from seolbi.agent.tool import Tool
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.tools.history import alarm_history_tool, work_orders_tool
from seolbi.maintenance.tools.inventory import inventory_tool
from seolbi.maintenance.tools.manual import manual_tool
from seolbi.maintenance.tools.status import status_tool


class Toolbox:
    def __init__(self, floor: Floor) -> None:
        self._tools: list[tuple[Tool, Callable[[], bool]]] = [
            (
                status_tool(floor),
                lambda: floor.has("equipment") or floor.has("alarms") or floor.has("work_orders"),
            ),
            (alarm_history_tool(floor), lambda: floor.has("alarms")),
            (work_orders_tool(floor), lambda: floor.has("work_orders")),
            (manual_tool(floor), lambda: bool(floor.manuals.files())),
            (inventory_tool(floor), lambda: floor.has("parts")),
        ]

    def available(self) -> list[Tool]:
        """A tool with nothing behind it is not offered."""
        return [tool for tool, is_backed in self._tools if is_backed()]
