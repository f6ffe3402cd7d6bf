"""What the question said and no lookup could use, so that a wide answer does not pass for the narrow one."""

from collections.abc import Iterator

from seolbi.maintenance.evidence import History, Status
from seolbi.plant.roster import ALL
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    said, digits = found.reading.mentions, list(filter(str.isdigit, found.reading.mentions.rest.split()))
    numbered = [
        word for word in said.prose.split() if word.startswith(tuple(digits)) and word not in found.profile.name
    ]
    if found.evidence(History) and not (found.lookups or found.looked_up):
        if unused := [*(said.part_words or said.terms), *numbered]:
            yield say("not_narrowed", words=" ".join(unused))
        if said.excluded_codes:
            yield say("still_counted", codes=", ".join(said.excluded_codes))
    elif numbered and any(status.scope == ALL for status in found.evidence(Status)):
        yield say("whole_plant_instead", words=" ".join(numbered))
