"""Which of the calls that a question asks for are still to be made, whoever made the others."""

from seolbi.agent.run import Run
from seolbi.agent.tool import Call
from seolbi.maintenance.evidence import ManualSearch, Status, Stock
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.reading import Reading
from seolbi.maintenance.tools.shared import INVENTORY, MANUAL, STATUS


def still_to_make(reading: Reading, run: Run, floor: Floor) -> list[Call]:
    wanted = [call for call in reading.calls if call.tool in run.tools]
    if not any(not seen.refusal for seen in run.observations):
        return wanted
    return [call for call in wanted if not _is_covered(run.tools[call.tool].canonical(call), run, floor)]


def _is_covered(call: Call, run: Run, floor: Floor) -> bool:
    made = [seen for seen in run.observations if not seen.refusal]
    if any(seen.call.key == call.key for seen in made):
        return True
    found = [seen.result.data for seen in made if seen.status == "ok"]
    if call.tool == STATUS:
        selection = floor.roster.select(call.args["equipment_id"])
        read = {each.machine.id for data in found if isinstance(data, Status) for each in data.machines}
        return selection.status == "found" and read.issuperset(selection.ids)
    if call.tool == INVENTORY and not call.args.get("below_minimum"):
        parts = {part.code for data in found if isinstance(data, Stock) for part in data.parts}
        return call.args.get("part_code") in parts
    if call.tool == MANUAL and not floor.manuals.lookup(call.args["query"]):  # words may be put another way
        return any(isinstance(data, ManualSearch) and not data.remedies[0].code for data in found)
    return False
