"""What there is to say when something does not exist, is unclear, or is not Seolbi's to do."""

from collections.abc import Iterator

from seolbi.maintenance.evidence import Ambiguous, ManualSearch, Missing
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    for end in found.dead_ends:
        match end:
            case Ambiguous(typed, candidates):
                names = [f"{code} ({name})" if name else code for code, name in candidates.items()]
                yield say("which_one", typed=typed, candidates=say.some(names, 10))
            case Missing(what, typed):
                yield say(f"no_such_{what}", typed=typed)
            case ManualSearch(query, models):
                within = ", ".join(filter(None, models or ()))
                yield say("no_entry_within" if within else "no_entry", query=query, models=within)
                yield from (say("alarm_text", text=text) for text in end.uncovered.values() if text)
        if not isinstance(end, Ambiguous) and end.suggestions:
            yield say("did_you_mean", codes=say.some(end.suggestions, 10))
    if found.has_results or found.dead_ends:
        return
    if found.absent_tools:
        yield from (say(f"no_{tool}") for tool in found.absent_tools)
    elif found.outcome == "declined":
        yield say(f"declined_{found.reading.refusal or 'off_topic'}")
    else:
        yield say("please_clarify" if found.outcome == "clarify" else "nothing_checked")
