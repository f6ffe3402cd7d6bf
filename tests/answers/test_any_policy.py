"""Whatever a policy calls and says, the run ends within its limits and the report matches the plant."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from seolbi import Plant
from seolbi.agent import Call, Decision, Limits
from seolbi.agent.switches import SWITCHES
from seolbi.sample import SAMPLE_PLANT

from scripted import Script

# Worked out from the sample's files.
URGENCY = {
    "CNC-002": "urgent",
    "PRS-001": "urgent",
    "CNV-001": "unknown",
    "CNC-003": "caution",
    "INJ-001": "caution",
}
COST = {"CNC-002": 1_140_000, "CNC-003": 392_000, "PRS-001": 628_000}
STOCK = {
    row.split(",")[0]: int(row.split(",")[2])
    for row in (SAMPLE_PLANT / "parts.csv").read_text("utf-8").splitlines()[1:]
}
LIMITS = Limits(steps=5, calls=30)

junk = st.text(max_size=12) | st.integers() | st.none() | st.lists(st.booleans(), max_size=2)


def some(*values):
    return st.one_of(*[st.sampled_from(values)] * 3, junk)


machines = some("all", "A", "B", "CNC-002", "cnc3", "PRS-001", "CNV-001", "CNC-009", "2호기", "칠러", "VM-500", ",")
codes = some("E-4072", "W-2210", "H-2101", "E-2030", "E-9999", "진동", "SOP-LOTO", '"')
periods = some("어제", "2026-11", "last 999 years", "13월")
ARGUMENTS = {
    "get_equipment_status": {"equipment_id": machines},
    "get_alarm_history": {"equipment_id": machines, "period": periods, "alarm_code": codes},
    "get_work_orders": {"equipment_id": machines, "period": periods, "type": some("preventive")},
    "search_manual": {"query": codes, "model": machines},
    "check_inventory": {"part_code": some("BRG-002", "brg3", "BRG-999", "필터"), "below_minimum": some(True)},
    "set_urgency": {"id": machines},
}
calls = st.one_of(
    *(st.builds(Call, st.just(tool), st.fixed_dictionaries({}, optional=args)) for tool, args in ARGUMENTS.items())
)
words = st.sampled_from(["CNC-002는", "CNC-001은", "BRG-999를", "정상입니다.", "긴급입니다.", "7개", "모두", ","])
texts = st.lists(words, max_size=5).map(" ".join) | st.text(max_size=30)
decisions = st.builds(Decision, st.lists(calls, min_size=1, max_size=4).map(tuple), texts)


@settings(max_examples=150)
@given(
    st.sampled_from(["A라인 점검해줘", "B라인 쪽이 영 찜찜해", "BRG-002랑 E-4072 어쩌지"]),
    st.lists(decisions, max_size=7),
    texts,
    st.sets(st.sampled_from(SWITCHES)),
    st.booleans(),
)
def test_any_policy_ends_in_a_true_report(question, steps, last_words, off, rescue):
    policy = Script(*steps, Decision(text=last_words))
    with Plant(SAMPLE_PLANT, model=policy, off=off, rescue=rescue, limits=LIMITS) as plant:
        answer = plant.ask(question)

    assert sum(step.by == "policy" for step in answer.run.steps) <= LIMITS.steps
    assert answer.usage.source_reads <= LIMITS.calls
    assert all(seen.refusal or seen.status != "error" for seen in answer.run.observations)
    for machine in answer.equipment:
        assert machine.urgency == URGENCY.get(machine.id, "normal")
        if machine.cost != COST.get(machine.id):  # only ever for want of a lookup, and then it is said
            assert answer.outcome == "partial" and any(machine.id in each for each in answer.cost_missing)
    assert all(part.stock == STOCK[part.code] for part in answer.parts)
    assert not re.search(r"BRG-999|CNC-002는 정상|CNC-001은 긴급|모두 정상", answer.summary or "")
    assert answer.to_json()
