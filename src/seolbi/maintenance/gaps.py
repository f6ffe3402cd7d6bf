"""Where a plant's tables and manuals do not fit each other."""

import re
from collections import Counter
from contextlib import suppress

from seolbi.maintenance.floor import Floor
from seolbi.plant.codes import code_key, code_shaped, normalise
from seolbi.plant.cost import needs_in
from seolbi.plant.periods import last
from seolbi.sources.protocol import SourceDown, Where


def uncovered_codes(floor: Floor) -> list[str]:
    """Alarm codes with no entry in their machine's manuals, the commonest first."""
    counts: Counter[tuple[str, str]] = Counter()
    # A database's whole history may be far too long to fetch.
    since = last(30, "day", floor.profile.clock()).since if floor.is_live else None
    with suppress(SourceDown):
        for row in floor.source.count_alarms(Where(since=since)):
            if row.code and row.equipment in floor.roster.machines:
                counts[row.code, floor.roster.machines[row.equipment].model] += row.count
    missing = ((code, model) for (code, model), _ in counts.most_common() if not floor.manuals.covers(code, model))
    return [f"{code} ({model})" if model else code for code, model in missing]


def missing_parts(floor: Floor) -> list[str]:
    """Those under a manual's label for parts, or shaped like the table's codes, that the parts table lacks."""
    book = floor.stockroom.codes
    series = {_series(code) for code in book.codes} - {""}
    series -= {_series(code) for code in (*floor.manuals.codes().codes, *floor.roster.machines)}
    missing: dict[str, str] = {}
    for entry in floor.manuals.entries():
        listed = [need.code for need in needs_in("", entry.parts, book) if not need.listed]
        shaped = [m.codes[0] for m in code_shaped(normalise(entry.text)) if _series(m.codes[0]) in series]
        for code in (*listed, *shaped):
            if not book.find(code):
                missing.setdefault(code, entry.file)
    return [f"{code} ({file})" for code, file in missing.items()]


def unlisted_machines(floor: Floor) -> list[str]:
    return [id for id, machine in floor.roster.machines.items() if not machine.listed and floor.has("equipment")]


def unused_manual_folders(floor: Floor) -> list[str]:
    """A folder that is no machine's model applies to none."""
    return [model for model in floor.manuals.models() if floor.roster.machines and not floor.roster.of_model(model)]


def _series(code: str) -> str:
    letters = re.match(r"[A-Z]{2,}(?=\d)", code_key(code))
    return letters.group() if letters else ""
