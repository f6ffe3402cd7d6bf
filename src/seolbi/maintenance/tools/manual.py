"""search_manual: a code's own entry, or the entries that words find."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from seolbi.agent.tool import Arguments, Call, Offers, Result, Tool
from seolbi.maintenance.evidence import ManualSearch, Remedy
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.tools.shared import (
    ALARMS,
    INVENTORY,
    LONGEST_ARGUMENT,
    STATUS,
    fields,
    figure,
    no_machine,
    some,
    tidy,
)
from seolbi.manuals.entry import Entry
from seolbi.messages import Message, message
from seolbi.plant.codes import WORDY_CODE, CodeBook, code_key, code_shaped, is_bare
from seolbi.plant.cost import hours_in, needs_in
from seolbi.plant.roster import ALL

_MOST_OTHERS = 4


def manual_tool(floor: Floor, offers: Offers) -> Tool:
    def search_manual(
        query: Annotated[
            str,
            Field(
                description="an alarm code, a symptom or a procedure",
                min_length=1,
                max_length=LONGEST_ARGUMENT,
            ),
        ],
        model: Annotated[str, Field(description="optional machine or model", max_length=LONGEST_ARGUMENT)] = "",
    ) -> Result:
        """Find cause, remedy and needed parts in the manuals."""
        models = _models(floor, model)
        if isinstance(models, Result):
            return models
        if code := _code_in(floor, query):
            entries = floor.manuals.lookup(code, models)
            best = _best_per_model(entries)
        else:
            entries = floor.manuals.search(query, models)
            best = entries[:1]
        if not entries and (other := _other_tools_call(floor, query)):
            return Result(brief=f"no manual covers {query}", status="empty", leads=(other,), hint=f"Call {other}.")
        if not entries:
            return _nothing(floor, ManualSearch(query, models, (), caveats=_unread(floor, models)), code)
        cited = {entry.file for entry in entries}
        stale = tuple(file.error for file in floor.manuals.files() if file.error and file.name in cited)
        remedies = tuple(_remedy(floor, entry, code, models) for entry in best)
        others = tuple(entry for entry in entries if entry not in best)[:_MOST_OTHERS]
        needs = [need for remedy in remedies for need in remedy.needs if need.listed]
        leads = tuple(Call(INVENTORY, {"part_code": need.code}) for need in needs)
        # Without the parts table, the parts that an entry names cannot be recognised.
        search = ManualSearch(
            query,
            models,
            remedies,
            others=others,
            caveats=stale + floor.caveats("parts"),
            failures=floor.failures("parts"),
        )
        return Result(
            search, "\n".join([*map(_brief, remedies), *(f"also: {e.section[:60]}" for e in others)]), leads=leads
        )

    def canonical(args: Arguments) -> Arguments:
        code, models = _code_in(floor, args["query"]), _models(floor, args["model"])
        query = spelling(floor, code) if code else tidy(args["query"]).casefold()
        if isinstance(models, Result):
            return {"query": query, "model": tidy(args["model"]).upper()}
        # A model that changes nothing is left out, so machines that share an alarm share one call.
        if models is None or (code and floor.manuals.lookup(query, models) == floor.manuals.lookup(query)):
            return {"query": query}
        return {
            "query": query,
            "model": ",".join(models) if all(models) else floor.roster.select(args["model"]).name,
        }

    return Tool(search_manual, canonical=canonical, ttl=3600, version=floor.version, offers=offers)


def _other_tools_call(floor: Floor, query: str) -> Call | None:
    """Where the query is a machine's or a part's code, and no alarm's."""
    if floor.alarm_codes.matches(query):
        return None
    if machine := floor.roster.ids.resolve(query):
        return Call(STATUS, {"equipment_id": machine})
    part = floor.stockroom.codes.resolve(query)
    return Call(INVENTORY, {"part_code": part}) if part else None


def _unread(floor: Floor, models: Sequence[str] | None) -> tuple[Message, ...]:
    """What was not found may be in these."""
    keys = None if models is None else {"", *map(code_key, models)}
    files = [file for file in floor.manuals.files() if keys is None or code_key(file.model) in keys]
    causes = [cause for file in files for cause in (file.error, *file.unread_pages) if cause]
    return tuple(message("evidence.manual_unread", cause=cause) for cause in causes)


def spelling(floor: Floor, code: str) -> str:
    return floor.manuals.codes().resolve(code) or floor.alarm_codes.resolve(code) or tidy(code).upper()


def _code_in(floor: Floor, query: str) -> str:
    """The code that the query is about, known or not, or "" where it is words."""
    query = tidy(query)
    books = (floor.manuals.codes(), floor.alarm_codes)
    if query.isdigit() or any(book.matches(query) for book in books):
        return query
    shaped = [mention.codes[0] for mention in code_shaped(query)]
    if shaped == [query] or WORDY_CODE.fullmatch(query):
        return query
    known = [m.codes[0] for book in books for m in book.find(query)]
    return next((code for code in known if not is_bare(code)), "")


def _models(floor: Floor, typed: str) -> tuple[str, ...] | Result | None:
    roster = floor.roster
    book = CodeBook([*roster.models, *floor.manuals.models()])
    named = [book.matches(part) for part in (typed.split(",") if not book.matches(typed) else [typed])]
    if all(named):
        return tuple(sorted({matches[0] for matches in named}))
    selection = roster.select(typed)
    if selection.status == "missing":
        return no_machine(floor, selection)
    return None if selection.name == ALL else tuple(sorted({roster.machines[id].model for id in selection.ids}))


def _best_per_model(entries: Sequence[Entry]) -> list[Entry]:
    best: dict[str, Entry] = {}
    for entry in entries:
        best.setdefault(entry.model, entry)
    return list(best.values())


def _remedy(floor: Floor, entry: Entry, code: str, models: Sequence[str] | None) -> Remedy:
    hours = hours_in(entry.duration, entry.text)
    past_hours = None
    if hours is None and entry.codes:
        model = entry.model or (models[0] if models and len(models) == 1 else "")
        past_hours = floor.past_hours(floor.alarm_codes.resolve(entry.codes[0]) or "", floor.roster.of_model(model))
    needs = needs_in(entry.text, entry.parts, floor.stockroom.codes)
    lockout = floor.manuals.lockout(models or [entry.model]) if entry.remedy or entry.kind == "alarm" else None
    return Remedy(entry, code, tuple(needs), hours, past_hours, None if lockout == entry else lockout)


def _brief(remedy: Remedy) -> str:
    entry = remedy.entry
    parts = some([f"{need.code} x{figure(need.quantity)}" for need in remedy.needs])
    hours = remedy.hours is not None and f"{figure(remedy.hours)} h"
    return fields([entry.section[:60], entry.model, f"parts: {parts}" if parts else "no parts", hours])


def _nothing(floor: Floor, search: ManualSearch, code: str) -> Result:
    known = floor.alarm_codes.resolve(code) if code else None
    codes = CodeBook([*floor.manuals.codes().codes, *floor.alarm_codes.codes])
    near = tuple(other for other in codes.suggest(code) if other != code) if code and not known else ()
    uncovered = {code: floor.source.alarm_codes().get(known or "", "")} if code else {}
    examples = {
        "a code": near or [c for entry in floor.manuals.entries("alarm", 3) for c in entry.codes[:1]],
        "a symptom": floor.manuals.topics(3),
        "a procedure": [c for entry in floor.manuals.entries("procedure", 2) for c in entry.codes[:1]],
    }
    tries = [f"{what} ({', '.join(words)})" for what, words in examples.items() if words]
    hint = "Try " + ", or ".join([*tries, f"{ALARMS} for the machine's own codes"]) + "."
    if code:
        hint = "Tell the user; another code is not an answer." + ("" if known else f" {hint}")
    data = ManualSearch(search.query, search.models, (), uncovered=uncovered, suggestions=near, caveats=search.caveats)
    return Result(data, f"no manual covers {search.query}", "empty", hint=hint)
