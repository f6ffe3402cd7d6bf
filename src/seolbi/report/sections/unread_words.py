"""What the question said and no lookup could use, so that a wide answer does not pass for the narrow one."""

import re
from collections.abc import Iterator

from seolbi.maintenance.evidence import History, Status
from seolbi.plant.periods import Period
from seolbi.plant.roster import ALL
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording

_NUMBERED = re.compile(r"(\d+)(?:\d\d|[^\d개건대위])\w*")  # 2공장 or an order's number, and not "top 3" or 3개


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    said, histories = found.reading.mentions, found.evidence(History)
    numbers = filter(None, map(_NUMBERED.fullmatch, said.prose.split()))
    numbered = [each[0] for each in numbers if each[1] in said.rest and each[0] not in found.profile.name]
    if histories and not (found.lookups or found.looked_up):
        technical = [word for word in said.part_words or said.terms if word.lower() in said.rest.lower()]
        if unused := [*technical, *numbered]:
            yield say("not_narrowed", words=" ".join(unused))
        periods = [words for words, p in said.excluded_periods.items() if any(_overlap(p, h.period) for h in histories)]
        if counted := [*said.excluded_codes, *periods]:
            yield say("still_counted", words=", ".join(counted))
    elif numbered and any(status.scope == ALL for status in found.evidence(Status)):
        yield say("whole_plant_instead", words=" ".join(numbered))
    if found.evidence(Status) and not histories and any(_is_before_today(name, found) for name in said.periods):
        yield say("only_the_present")


def _is_before_today(name: str, found: Findings) -> bool:
    period, midnight = (
        found.floor.period(name),
        found.profile.clock().replace(hour=0, minute=0, second=0, microsecond=0),
    )
    return period is not None and (period.since is None or period.since < midnight)


def _overlap(a: Period, b: Period) -> bool:
    return not any(first.until and second.since and first.until <= second.since for first, second in ((a, b), (b, a)))
