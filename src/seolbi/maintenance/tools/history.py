"""get_alarm_history and get_work_orders: counts over a period, with the latest rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from seolbi.agent.tool import Arguments, Offers, Result, Tool
from seolbi.maintenance.evidence import AlarmHistory, History, Missing, WorkHistory
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.tools.failures import unless_down
from seolbi.maintenance.tools.shared import (
    Machines,
    fields,
    figure,
    machines_name,
    no_machine,
    real_ones,
    some,
    tidy,
    unreadable,
)
from seolbi.messages import message
from seolbi.plant.codes import CodeBook
from seolbi.plant.cost import known_sum
from seolbi.plant.downtime import Downtime
from seolbi.plant.downtime import downtime as measure_downtime
from seolbi.plant.periods import Period
from seolbi.plant.records import WORK_TYPES, Alarm
from seolbi.plant.roster import ALL, Selection
from seolbi.sources.protocol import Table, Where

T = TypeVar("T")

_LATEST = 10
_EVER = datetime(1972, 1, 1, tzinfo=UTC)  # as a bound, it still leaves out alarms whose end is not recorded
_LONGEST_SHIFT = timedelta(hours=27)  # a day, and the start of the next
_DEFAULT_PERIOD: dict[Table, str] = {"alarms": "last 30 days", "work_orders": "all"}

When = Annotated[str, Field(description='only if asked, such as "yesterday", "last month", "5월"', max_length=100)]
Code = Annotated[str, Field(max_length=100)]


def alarm_history_tool(floor: Floor, offers: Offers) -> Tool:
    def get_alarm_history(
        equipment_id: Machines = ALL,
        period: When = "",
        alarm_code: Code = "",
        severity: Literal["", "fault", "warning", "info"] = "",
        downtime: Annotated[bool, Field(description="true adds downtime, MTBF and MTTR")] = False,
    ) -> Result:
        """Count past alarms, by code and by machine."""
        scope = _scope(floor, "alarms", equipment_id, period, alarm_code)
        if isinstance(scope, Result):
            return scope
        selection, when = scope
        where = Where(_ids(selection), when.since, when.end, alarm_code or None, severity or None)
        if downtime and not (floor.has("alarms", "raised_at") and floor.has("alarms", "cleared_at")):
            return unreadable((message("evidence.no_downtime"),))
        down = _downtime(floor, selection, when, where) if downtime else None
        rows = [row for each in _per_window(where, when) for row in floor.source.count_alarms(each)]
        by_code = _ranked((row.code, row.count) for row in rows)
        by_equipment = _ranked((row.equipment, row.count) for row in rows)
        latest = _latest(floor.source.alarms, where, when)
        messages = floor.source.alarm_codes()
        caveats = (*floor.caveats("alarms"), *floor.source.gaps(where))
        if downtime and (
            endless := [f.name for f in floor.files("alarms") if f.rows and "cleared_at" not in f.columns]
        ):
            caveats += (message("evidence.downtime_leaves_out", files=some(endless, 3)),)
        if severity and not floor.has("alarms", "severity"):
            caveats += (message("evidence.no_severity"),)
        history = AlarmHistory(
            selection.name,
            when,
            tuple(filter(None, [alarm_code, severity])),
            sum(by_equipment.values()),
            by_code,
            by_equipment,
            _by_line(floor, by_equipment),
            _names(floor, by_equipment),
            _ranked((row.severity or "", row.count) for row in rows),
            {code: messages.get(code, "") for code in by_code} | {a.code: a.message for a in latest if a.message},
            latest,
            down,
            _cleared(floor, where),
            caveats=caveats,
            failures=floor.failures("alarms", machines=where.equipment),
        )
        if down and (down.stops or not history.failures):
            figures = {"downtime": down.hours, "MTBF": down.mtbf_hours, "MTTR": down.mttr_hours}
            return Result(
                history,
                fields([history.scope, *(f"{k} {figure(v)} h" for k, v in figures.items())]),
                incomplete=bool(history.failures),
            )
        return _counted(history, "alarms", [f"by code: {_top(by_code)}"])

    return Tool(
        unless_down(get_alarm_history),
        canonical=_canonical(floor, "alarms"),
        ttl=60,
        version=floor.version,
        offers=offers,
        live=True,
    )


def work_orders_tool(floor: Floor, offers: Offers) -> Tool:
    def get_work_orders(
        equipment_id: Machines = ALL,
        period: When = "",
        alarm_code: Code = "",
        type: Annotated[str, Field(description="preventive, corrective or inspection", max_length=100)] = "",
    ) -> Result:
        """Maintenance history: past work and what it cost."""
        scope = _scope(floor, "work_orders", equipment_id, period, alarm_code)
        if isinstance(scope, Result):
            return scope
        if type and type not in (types := _work_types(floor).codes):
            return Result(brief=f"no work type {type}", status="empty", hint=f"The types are {some(types)}.")
        selection, when = scope
        where = Where(_ids(selection), when.since, when.end, alarm_code or None, type=type or None)
        rows = [row for each in _per_window(where, when) for row in floor.source.count_work_orders(each)]
        by_equipment = _ranked((row.equipment, row.count) for row in rows)
        caveats = floor.caveats("work_orders")
        if type in WORK_TYPES and (own := [each for each in floor.source.work_types() if each not in WORK_TYPES]):
            caveats += (message("evidence.own_types", types=some(own, 5)),)
        history = WorkHistory(
            selection.name,
            when,
            tuple(filter(None, [alarm_code, type])),
            sum(by_equipment.values()),
            _ranked((row.alarm_code, row.count) for row in rows),
            by_equipment,
            _by_line(floor, by_equipment),
            _names(floor, by_equipment),
            _ranked((row.type, row.count) for row in rows),
            known_sum(row.cost for row in rows),
            sum(row.count - row.priced for row in rows),
            _latest(floor.source.work_orders, where, when),
            tuple(order for order in floor.orders.open if order.equipment in selection.ids),
            caveats=caveats,
            failures=floor.failures("work_orders"),
        )
        details = [f"by type: {_top(history.by_type)}", f"cost: {figure(history.cost)}"]
        details += [f"latest: {order.date:%Y-%m-%d} {order.equipment}" for order in history.latest[:1] if order.date]
        still_open = [f"{order.number} {order.equipment} {order.state}" for order in history.open_orders]
        return _counted(
            history, f"work orders done; open: {some(still_open)}" if still_open else "work orders", details
        )

    return Tool(
        unless_down(get_work_orders),
        canonical=_canonical(floor, "work_orders"),
        ttl=300,
        version=floor.version,
        offers=offers,
    )


def _canonical(floor: Floor, table: Table) -> Callable[[Arguments], Arguments]:
    def canonical(args: Arguments) -> Arguments:
        period = floor.period(args["period"] or _DEFAULT_PERIOD[table])
        code = args["alarm_code"]
        args = args | {
            "equipment_id": machines_name(floor, args["equipment_id"]),
            "period": period.name if period else tidy(args["period"]).casefold(),
            "alarm_code": floor.alarm_codes.resolve(code) or tidy(code).upper(),
        }
        return args | {"type": _work_types(floor).resolve(args["type"]) or args["type"]} if "type" in args else args

    return canonical


def _scope(floor: Floor, table: Table, machines: str, period: str, code: str) -> tuple[Selection, Period] | Result:
    """The machines and the period, or the result that says why there are none."""
    floor.catch_up(table, machines=machines)
    files = floor.files(table)
    if floor.failures(table) and not any(file.rows or (file.live and not file.error) for file in files):
        return unreadable(floor.failures(table))
    selection = floor.roster.select(machines)
    if selection.status != "found":
        return no_machine(floor, selection)
    when = floor.period(period or _DEFAULT_PERIOD[table])
    if when is None:
        hint = 'Write it like "last 7 days", "last month", "2020-06" or "2019..2023".'
        return Result(Missing("period", period), f"cannot read the period {period}", "empty", hint=hint)
    if when.since and not floor.has(table, "raised_at" if table == "alarms" else "date"):
        return unreadable((message("evidence.no_dates", file=files[0].name),))
    if code and not floor.alarm_codes.matches(code) and not floor.manuals.lookup(code):
        near = tuple(floor.alarm_codes.suggest(code))
        hint = real_ones(near or floor.alarm_codes.codes)
        return Result(Missing("code", code, near), f"no alarm code {code}", "empty", hint=hint)
    return selection, when


def _per_window(where: Where, when: Period) -> list[Where]:
    """The latest first."""
    return [replace(where, since=since, until=until) for since, until in reversed(when.windows)] or [where]


def _latest(read: Callable[[Where, int], list[T]], where: Where, when: Period) -> tuple[T, ...]:
    return tuple(islice((row for each in _per_window(where, when) for row in read(each, _LATEST)), _LATEST))


def _cleared(floor: Floor, where: Where) -> tuple[Alarm, ...]:
    if not (where.since and where.until and where.until - where.since < _LONGEST_SHIFT):
        return ()
    alarms = floor.source.alarms(replace(where, since=None, open_at=where.since))
    return tuple(alarm for alarm in alarms if alarm.cleared_at and alarm.cleared_at < where.until)


def _downtime(floor: Floor, selection: Selection, when: Period, where: Where) -> Downtime:
    now = floor.profile.clock()
    alarms = floor.source.alarms(replace(where, since=None, open_at=when.since or _EVER))
    since = when.since or min((alarm.raised_at for alarm in alarms if alarm.raised_at), default=now)
    machines = [floor.roster.machines[id] for id in selection.ids]
    return measure_downtime(alarms, machines, when.windows or [(since, when.until or now)], now)


def _counted(history: History, noun: str, details: list[str]) -> Result:
    head = f"{history.scope}, {history.period.name}: {history.total} {noun}"
    head += " (the history has gaps)" * any(each.key.startswith("live.gap") for each in history.caveats)
    if not history.total and history.failures:
        return unreadable(history.failures)
    if not history.total:
        return Result(history, head, "empty", hint='None is an answer. For older ones, use period "all".')
    machines = [f"by machine: {_top(history.by_equipment)}"] if history.scope not in history.by_equipment else []
    return Result(history, "\n".join([head, *machines, *details]), incomplete=bool(history.failures))


def _work_types(floor: Floor) -> CodeBook:
    return CodeBook([*WORK_TYPES, *floor.source.work_types()])


def _ids(selection: Selection) -> tuple[str, ...] | None:
    return None if selection.name == ALL else selection.ids


def _by_line(floor: Floor, by_equipment: Mapping[str, int]) -> dict[str, int]:
    machines = floor.roster.machines
    return _ranked((machines[id].line, count) for id, count in by_equipment.items() if id in machines)


def _names(floor: Floor, ids: Iterable[str]) -> dict[str, str]:
    machines = floor.roster.machines
    return {id: machines[id].name for id in ids if id in machines}


def _ranked(counts: Iterable[tuple[str, int]]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for key, count in counts:
        total[key] += count
    return {key: count for key, count in sorted(total.items(), key=lambda item: (-item[1], item[0])) if key}


def _top(counts: Mapping[str, int]) -> str:
    return some([f"{key} {count}" for key, count in counts.items()], 5)
