"""Wrappers for a tool's function, so that what could not be read never passes for nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import ParamSpec

from seolbi.agent.tool import Result
from seolbi.maintenance.evidence import Evidence
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.tools.shared import unreadable
from seolbi.sources.protocol import SourceDown, Table

P = ParamSpec("P")


def unless_down(function: Callable[P, Result]) -> Callable[P, Result]:
    @wraps(function)
    def guarded(*args: P.args, **named: P.kwargs) -> Result:
        try:
            return function(*args, **named)
        except SourceDown as down:
            return unreadable((down.cause,))

    return guarded


def from_tables(floor: Floor, tables: list[Table], function: Callable[P, Result]) -> Callable[P, Result]:
    """For a tool that needs these tables whole: they are read afresh, and their skipped rows are owned up to."""

    @wraps(function)
    def guarded(*args: P.args, **named: P.kwargs) -> Result:
        floor.catch_up(*tables)
        if failures := floor.failures(*tables):
            return unreadable(failures)
        result = function(*args, **named)
        if isinstance(found := result.data, Evidence):
            return replace(result, data=replace(found, caveats=found.caveats + floor.caveats(*tables)))
        return result

    return unless_down(guarded)
