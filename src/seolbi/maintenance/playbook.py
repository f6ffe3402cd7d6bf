"""The policy without a model: read the question, make the first calls, follow the leads."""

from seolbi.agent.run import Decision, Run
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.reading import read_question


class Playbook:
    name = "playbook"

    def __init__(self, floor: Floor) -> None:
        self._floor = floor

    async def decide(self, run: Run) -> Decision:
        if run.steps:
            return Decision(tuple(run.open_leads()))
        reading = read_question(run.question, self._floor, run.history)
        if reading.refusal:
            return Decision(ending="decline")
        return Decision(tuple(call for call in reading.calls if call.tool in run.tools))
