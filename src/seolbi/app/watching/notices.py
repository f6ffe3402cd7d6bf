"""The watcher's messages. Each body is an ordinary report, written by the playbook from a fresh read."""

from collections.abc import Collection, Iterator, Sequence

from seolbi.agent import Call
from seolbi.app.answerer import Answerer
from seolbi.app.background import wait_for
from seolbi.app.watching.incidents import Incident, News
from seolbi.maintenance.evidence import MachineStatus
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.reading import given_reading
from seolbi.maintenance.tools.shared import ALARMS, LONGEST_ARGUMENT, MANUAL, STATUS
from seolbi.maintenance.tools.status import read_statuses
from seolbi.messages import Argument, Language, message
from seolbi.plant.periods import Period
from seolbi.plant.roster import ALL
from seolbi.report.document import Bullets, one_line
from seolbi.report.markdown import as_markdown
from seolbi.report.wording import Wording
from seolbi.store.outbox import Notice

_MOST_LOOKUPS = 20


class Reporter:
    def __init__(self, answerer: Answerer) -> None:
        self._answerer, self._site = answerer, answerer.site

    def notices(self, news: News, floor: Floor) -> Iterator[Notice]:
        known = floor.roster.machines
        if news.urgent:
            named = [" ".join([id, *list(incident.faults)[-3:]]) for id, incident in news.urgent.items()]
            title = self._title("urgent", named)
            gone = {id: each for id, each in news.urgent.items() if each.quiet_since}
            lookups = [Call(MANUAL, {"query": code, "model": id}) for id in gone for code in gone[id].faults if code]
            lines = [self._say("brief", machine=id, faults=_counted(each)) for id, each in gone.items()]
            report = self._text(title, [_status(news.urgent, known), *lookups[:_MOST_LOOKUPS]])
            yield Notice("failure", title, f"{as_markdown([Bullets(lines)])}\n\n{report}".strip())
        if news.silent:
            title = self._title("silent", list(news.silent))
            yield Notice("warning", title, self._text(title, [_status(news.silent, known)]))
        if news.cleared:
            read = read_statuses(floor, [id for id in news.cleared if id in known], whole_plant=False)
            statuses = {status.machine.id: status for status in read}
            lines = [self._cleared(id, incident, statuses.get(id)) for id, incident in news.cleared.items()]
            yield Notice("success", self._title("cleared", list(news.cleared)), as_markdown([Bullets(lines)]))

    def handover(self, shift: Period) -> Notice:
        title = self._title("handover", [Wording(self._language, "").period(shift)])
        return Notice(
            "info", title, self._text(title, [Call(STATUS), Call(ALARMS, {"period": shift.name})], "handover")
        )

    def _cleared(self, id: str, incident: Incident, status: MachineStatus | None) -> str:
        minutes = max(round(((incident.quiet_since or 0) - incident.began) / 60), 1)
        now = self._say("unlisted")
        if status:
            now = f"{message(f'urgency.{status.urgency}').text(self._language)} ({status.reason.text(self._language)})"
        return self._say("over", machine=id, minutes=minutes, faults=_counted(incident) or "-", now=now)

    def _text(self, title: str, calls: Sequence[Call], *cues: str) -> str:
        answer = wait_for(self._answerer.report(title, given_reading(calls, self._language, "now", *cues)))
        self._answerer.recorder.record(answer)
        return answer.text

    def _title(self, key: str, items: Sequence[str]) -> str:
        title = self._say(key, what=Wording(self._language, "").some(items, 4))
        return one_line(" · ".join(filter(None, [title, self._site.config.name])))[:250]

    def _say(self, key: str, /, **args: Argument) -> str:
        return message(f"watch.{key}", **args).text(self._language)

    @property
    def _language(self) -> Language:
        return self._site.config.watch.language


def _status(machines: Collection[str], known: Collection[str]) -> Call:
    named = ",".join(id for id in machines if id in known)
    return Call(STATUS, {"equipment_id": named if 0 < len(named) <= LONGEST_ARGUMENT else ALL})


def _counted(incident: Incident) -> str:
    return ", ".join(f"{code} ×{count}" if count > 1 else code for code, count in incident.faults.items())
