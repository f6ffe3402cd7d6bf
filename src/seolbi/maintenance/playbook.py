"""The policy without a model: read the question, make the first calls, follow the leads."""

from seolbi.agent.run import Decision, Ending, Run
from seolbi.maintenance.coverage import still_to_make
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.reading import Reading


class Playbook:
    """For one question. As a fallback it goes on from whatever a model has gathered."""

    name = "playbook"

    def __init__(self, floor: Floor, reading: Reading) -> None:
        self._floor, self._reading = floor, reading
        self._has_begun = False

    async def decide(self, run: Run) -> Decision:
        calls = run.open_leads()
        if not self._has_begun and not self._defers_to(run):
            calls += still_to_make(self._reading, run, self._floor)
        self._has_begun = True
        return Decision(tuple(calls), ending=self._ending)

    @property
    def _ending(self) -> Ending:
        return "decline" if self._reading.refusal else "clarify" if self._reading.is_vague else "answer"

    def _defers_to(self, run: Run) -> bool:
        """A model that finished with evidence may have understood words that the playbook cannot."""
        has_evidence = any(seen.status == "ok" for seen in run.observations)
        return has_evidence and run.conclusion is not None and not self._reading.is_complete
