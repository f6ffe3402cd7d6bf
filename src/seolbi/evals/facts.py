"""Which of the expected facts an answer has, in the report that code wrote and in the model's own words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from seolbi.evals.cases import Expected, ExpectedTally
from seolbi.plant.codes import CodeBook, normalise
from seolbi.report.answer import Answer, Tally
from seolbi.report.summary import numbers_in, urgencies_in

_HOURS_TOLERANCE = 0.051  # expected hours are written to one decimal


def misses(answer: Answer, expected: Expected) -> list[str]:
    """Each wrong fact, as `name: what the answer had`."""
    urgency = {machine.id: machine.urgency for machine in answer.equipment}
    sections = [citation.section for citation in answer.citations]
    stock = {part.code: part.stock for part in answer.parts}
    tallies = [_figures(tally) for tally in answer.tallies]
    checks: dict[str, tuple[bool, object]] = {
        "outcome": (expected.outcome == answer.outcome, answer.outcome),
        "urgency": (expected.urgency.items() <= urgency.items(), urgency),
        "only_machines": (not expected.only_machines or urgency.keys() <= expected.urgency.keys(), list(urgency)),
        "total_cost": (expected.total_cost == answer.total_cost, answer.total_cost),
        "cites": (bool(sections) and _names(sections[0], expected.cites), sections[:1]),
        "cites_all": (all(any(_names(section, each) for section in sections) for each in expected.cites_all), sections),
        "stock": (expected.stock.items() <= stock.items(), stock),
        "only_parts": (not expected.only_parts or stock.keys() <= expected.stock.keys(), list(stock)),
        "tallies": (all(any(_fits(each, tally) for tally in tallies) for each in expected.tallies), tallies),
        "suggestions": (set(expected.suggestions) <= set(answer.suggestions), answer.suggestions),
        "text": (all(each in answer.text for each in expected.text), "…"),
    }
    asked = {"outcome", *expected.model_fields_set}
    return [f"{name}: {got}"[:200] for name, (holds, got) in checks.items() if name in asked and not holds]


def _names(section: str, expected: str) -> bool:
    """E-40 is not E-4072."""
    return re.search(rf"(?<![0-9]){re.escape(expected)}(?!(?<=[0-9])[0-9])", section) is not None


def _figures(tally: Tally) -> dict[str, Any]:
    got = asdict(tally)
    machines = got.get("downtime_by_equipment") or tally.by_equipment
    got |= {"top_equipment": next(iter(machines), None), "top_code": next(iter(tally.by_code), None)}
    return {name: got[name] for name in ExpectedTally.model_fields if name in got}


def _fits(expected: ExpectedTally, got: Mapping[str, Any]) -> bool:
    return all(
        abs(value - got[name]) <= _HOURS_TOLERANCE
        if name.endswith("_hours") and None not in (value, got.get(name))
        else value == got.get(name)
        for name, value in expected.model_dump(exclude_unset=True).items()
    )


def facts_stated(words: str, expected: Expected, questions: Sequence[str] = ()) -> Iterator[bool]:
    """For each expected code and figure, whether these words have it.

    Normal machines count only where all are, and a code that the question gave is no fact to state.
    """
    asked = normalise(" ".join(questions))
    sentences = re.split(r"(?<=[.!?;。])\s+|\n", normalise(words))

    def about(code: str) -> str:
        return " ".join(sentence for sentence in sentences if CodeBook([code]).find(sentence))

    notable = {id: urgency for id, urgency in expected.urgency.items() if urgency != "normal"}
    yield from (urgency in urgencies_in(about(id)) for id, urgency in (notable or expected.urgency).items())
    for code, stock in expected.stock.items():
        yield stock in numbers_in(about(code)) if stock is not None else bool(about(code))
    codes = [expected.cites, *expected.cites_all, *expected.suggestions]
    codes += [code for tally in expected.tallies for code in (tally.top_equipment, tally.top_code)]
    yield from (bool(about(code)) for code in codes if code and not CodeBook([code]).find(asked))
    figures = [expected.total_cost, *(figure for tally in expected.tallies for figure in (tally.total, tally.cost))]
    yield from (figure in numbers_in(" ".join(sentences)) for figure in figures if figure is not None)
