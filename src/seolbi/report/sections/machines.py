"""The machines by urgency."""

from collections import defaultdict
from collections.abc import Iterator

from seolbi.maintenance.evidence import MachineStatus, Status
from seolbi.report.document import Block, Table
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    machines = found.machines
    if len(machines) == 1:
        only = machines[0]
        name = f"{only.machine.id} ({only.machine.name})" if only.machine.name else only.machine.id
        reason = only.reason.text(say.language).removesuffix(".")
        yield say("one_machine", machine=name, urgency=say.urgency(only.urgency), reason=reason)
    elif machines:
        ids = defaultdict(list)
        for status in machines:
            ids[status.urgency].append(status.machine.id)
        counts = [
            say("urgency_count", urgency=say.urgency(urgency), count=len(group))
            + ("" if urgency == "normal" else f" ({say.some(group, 3)})")
            for urgency, group in ids.items()
        ]
        yield say("many_machines", count=len(machines), counts=", ".join(counts))
    elif found.evidence(Status):
        yield say("no_machines")


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    def row(status: MachineStatus) -> list[str]:
        machine, costs = status.machine, found.machine_costs
        reason = status.reason.text(say.language)
        if others := [code for code in status.active_codes if code not in reason]:
            reason += say("also_active", codes=say.some(others))
        state = say.term(machine.state) if machine.state else machine.state_text or "-"
        if machine.utilization is not None:
            state += f" {say.number(machine.utilization)}%"
        cost = say.money(costs.get(machine.id)) if machine.id in costs or status.urgency == "urgent" else "-"
        return [say.urgency(status.urgency), machine.id, machine.name or "-", state, reason, cost]

    if found.machines:
        urgencies = [status.urgency for status in found.machines]
        yield Table(say.header("machine_header"), [row(s) for s in found.machines], frozenset({5}), urgencies)
