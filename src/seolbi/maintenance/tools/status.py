"""get_equipment_status: state, active alarms and urgency of a machine, a line or the plant."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache

from seolbi.agent.tool import Call, Offers, Result, Tool
from seolbi.maintenance.evidence import MachineStatus, Problem, Status
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.tools.manual import spelling
from seolbi.maintenance.tools.shared import (
    MANUAL,
    Machines,
    fields,
    figure,
    machines_name,
    no_machine,
    some,
    unreadable,
)
from seolbi.messages import Message, message
from seolbi.plant.downtime import downtime
from seolbi.plant.periods import last
from seolbi.plant.records import Alarm, Equipment
from seolbi.plant.roster import ALL
from seolbi.plant.urgency import URGENCIES, active_severity, judge
from seolbi.sources.protocol import SourceDown, Where

_SHOWN = 12


def status_tool(floor: Floor, offers: Offers) -> Tool:
    def get_equipment_status(equipment_id: Machines = ALL) -> Result:
        """Current state, active alarms and urgency."""
        floor.catch_up("equipment", "alarms", machines=equipment_id)
        selection = floor.roster.select(equipment_id)
        if selection.status != "found":
            return no_machine(floor, selection)
        failures = floor.failures("equipment", "alarms")
        if failures and not selection.ids:
            return unreadable(failures)
        machines = read_statuses(floor, selection.ids, whole_plant=selection.name == ALL)
        failures = floor.failures("equipment", "alarms", machines=None if selection.name == ALL else selection.ids)
        failures += tuple(each.reason for each in machines if each.reason.key == "live.down")[:1]
        if floor.is_live and any(status.problems for status in machines):
            failures += floor.failures("work_orders")
        status = Status(selection.name, machines, caveats=_caveats(floor, selection.ids), failures=failures)
        leads = [
            Call(MANUAL, {"query": problem.query, "model": found.machine.model or found.machine.id})
            for found in machines
            for problem in found.problems
            if problem.query
        ]
        unique = tuple({lead.key: lead for lead in leads}.values())
        return Result(status, _brief(floor, machines), "ok" if machines else "empty", unique, incomplete=bool(failures))

    return Tool(
        get_equipment_status,
        canonical=lambda args: {"equipment_id": machines_name(floor, args["equipment_id"])},
        ttl=10,
        version=floor.version,
        offers=offers,
        live=True,
    )


def read_statuses(
    floor: Floor, ids: Sequence[str], *, whole_plant: bool, with_history: bool = True
) -> tuple[MachineStatus, ...]:
    """Without history there are no problems and no recurrence, which leaves 긴급 and 확인 불가 as they are."""
    roster, scope = floor.roster, None if whole_plant else ids
    # First, since a source that fails here puts its machines in doubt.
    recurring, unread = _recurring(floor, ids, scope) if with_history else (defaultdict(dict), {})
    # Before and after the alarms, since another question may see a source fail or recover in between.
    doubts = {**unread, **floor.source.doubts(ids)}
    active, gauges = defaultdict(list), defaultdict(list)
    for gauge in floor.source.gauges(scope):
        gauges[gauge.equipment].append(gauge)
    for alarm in floor.source.active_alarms(scope):
        active[alarm.equipment].append(alarm)
    doubts |= floor.source.doubts(ids) if floor.is_live else {}
    past_hours = cache(floor.past_hours)

    def problems(machine: Equipment) -> tuple[Problem, ...]:
        alarms: dict[str, Alarm | None] = {}
        for alarm in sorted(active[machine.id], key=lambda alarm: active_severity(alarm) != "fault"):
            if active_severity(alarm) != "info":
                alarms.setdefault(alarm.code, alarm)
        repeats, peers = recurring[machine.id], roster.peers(machine)
        return tuple(
            Problem(
                code,
                alarm.message if alarm else _last_message(floor, machine, code),
                spelling(floor, code),
                alarm,
                repeats.get(code, 0),
                past_hours(code, peers) if alarm else None,
                floor.last_fix(code, machine),
            )
            for code, alarm in (alarms | {code: alarms.get(code) for code in repeats}).items()
        )

    statuses, now = [], floor.profile.clock()
    for machine in (roster.machines[id] for id in ids):
        # One that only history names, beside a list that lacks it, has left the plant.
        if whole_plant and not machine.listed and not active[machine.id] and _has_list(floor):
            continue
        urgency, reason = judge(
            machine,
            active[machine.id] or ([] if floor.has("alarms", "cleared_at", machine.id) else None),
            recurring[machine.id],
            recurring_days=floor.profile.recurring_days,
            plant_has_state=floor.has("equipment", "state", machine.id),
            doubt=doubts.get(machine.id),
        )
        alarms = tuple(active[machine.id])
        began = min((alarm.raised_at for alarm in alarms if alarm.raised_at), default=now)
        down = downtime(alarms, [machine], [(began, now)], now) if urgency == "urgent" else None
        found = problems(machine) if with_history else ()
        statuses.append(MachineStatus(machine, urgency, reason, alarms, found, down, tuple(gauges[machine.id])))
    return tuple(sorted(statuses, key=lambda status: URGENCIES.index(status.urgency)))


def _has_list(floor: Floor) -> bool:
    return floor.has("equipment") and not any(file.error or file.skipped for file in floor.files("equipment"))


def _recurring(
    floor: Floor, ids: Sequence[str], scope: Collection[str] | None
) -> tuple[defaultdict[str, dict[str, int]], Mapping[str, Message]]:
    """And the machines whose history could not be read."""
    try:
        return _repeats(floor, scope), {}
    except SourceDown as down:
        doubts = floor.source.doubts(ids)
        with suppress(SourceDown):
            if doubts:
                return _repeats(floor, [id for id in ids if id not in doubts]), doubts
        return defaultdict(dict), dict.fromkeys(ids, down.cause)


def _repeats(floor: Floor, scope: Collection[str] | None) -> defaultdict[str, dict[str, int]]:
    profile = floor.profile
    period = last(profile.recurring_days, "day", profile.clock())
    counts: Counter[tuple[str, str]] = Counter()
    for row in floor.source.count_alarms(Where(scope, period.since, period.end)):
        if row.code and row.severity != "info":
            counts[row.equipment, row.code] += row.count
    recurring: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (machine, code), count in counts.most_common():
        if count >= profile.recurring_count:
            recurring[machine][code] = count
    return recurring


def _last_message(floor: Floor, machine: Equipment, code: str) -> str:
    with suppress(SourceDown):
        return next((alarm.message for alarm in floor.source.alarms(Where([machine.id], code=code), limit=1)), "")
    return ""


def _caveats(floor: Floor, ids: Sequence[str]) -> tuple[Message, ...]:
    since = last(floor.profile.recurring_days, "day", floor.profile.clock()).since
    notes = [*floor.caveats("equipment", "alarms")]
    notes += [message("live.recurrence_unsure", gap=gap) for gap in floor.source.gaps(Where(ids, since))[-1:]]
    if strays := _stray_alarms(floor, ids):
        notes.append(message("evidence.stray_alarms", alarms=some(strays, 5)))
    return (*notes, *floor.blind_spots())


def _stray_alarms(floor: Floor, ids: Sequence[str]) -> list[str]:
    """Active on machines that the list lacks. Such an id may be a slip for one of these, or belong to their line."""
    unlisted = {id for id, machine in floor.roster.machines.items() if not machine.listed}.difference(ids)
    alarms = floor.source.active_alarms(unlisted) if unlisted and floor.has("equipment") else []
    return list(dict.fromkeys(f"{a.equipment} {a.code}".strip() for a in alarms if active_severity(a) != "info"))


def _brief(floor: Floor, machines: Sequence[MachineStatus]) -> str:
    def line(status: MachineStatus) -> str:
        problems = [
            f"alarm {problem.code}" if problem.alarm else f"recurring {problem.code} x{problem.recurrences}"
            for problem in status.problems
        ]
        shown = [each for each in status.gauges if each.is_out_of_limits or len(machines) == 1]
        readings = [f"{g.name} {figure(g.value)}{g.unit}" + " out of limits" * g.is_out_of_limits for g in shown]
        return fields([status.machine.id, status.urgency, status.machine.state, some(problems, 3), some(readings, 4)])

    counts = Counter(status.urgency for status in machines)
    head = f"as of {floor.profile.clock():%m-%d %H:%M}: " + ", ".join(f"{n} {u}" for u, n in counts.items())
    return "\n".join([head, some([line(status) for status in machines], _SHOWN, "\n")])
