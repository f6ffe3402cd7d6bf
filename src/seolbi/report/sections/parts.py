"""Spare parts: a line beside a repair, a sentence for one part, a table for several."""

from collections.abc import Iterator

from seolbi.maintenance.evidence import Stock
from seolbi.plant.records import Part
from seolbi.report.document import Block, Paragraph, Table
from seolbi.report.findings import Findings
from seolbi.report.repairs import PartLine
from seolbi.report.wording import Wording

_MOST_ROWS = 50


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    for stock in found.evidence(Stock):
        if stock.below_minimum:
            codes = [part.code for part in stock.parts]
            yield say("low_parts", count=len(codes), codes=say.some(codes)) if codes else say("no_low_parts")
            return
    parts = _asked_for(found)
    if len(parts) == 1:
        yield f"{_name(parts[0])}: {_stock(parts[0], found, say)}, {say('price', price=say.money(parts[0].price))}."
        yield from _substitutes(parts[0], found, say)
    elif parts or (found.evidence(Stock) and not found.looked_up):
        yield say("many_parts", count=len(parts))


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    def row(part: Part) -> list[str]:
        others = found.substitutes.get(part.code, ())
        substitutes = [f"{other.code} ({say.number(other.stock)}{_reserved(other, found, say)})" for other in others]
        numbers = [
            say.number(part.stock) + _reserved(part, found, say),
            say.number(part.min_stock),
            say.money(part.price),
            say.days(part.lead_days),
        ]
        return [part.code, part.name, *numbers, part.location or "-", ", ".join(substitutes) or "-"]

    parts = _asked_for(found)
    if len(parts) > 1 or (parts and any(stock.below_minimum for stock in found.evidence(Stock))):
        yield Table(say.header("part_header"), [row(part) for part in parts[:_MOST_ROWS]], frozenset({2, 3, 4, 5}))
    if len(parts) > _MOST_ROWS:
        yield Paragraph(say("rows_left_out", count=len(parts) - _MOST_ROWS))


def availability(line: PartLine, found: Findings, say: Wording) -> str:
    quantity = say.number(line.need.quantity)
    if line.part is None:
        why = say("stock_not_read" if line.need.listed else "part_not_listed")
        return f"{line.need.code} × {quantity}: {why}"
    text = f"{_name(line.part)} × {quantity}: {_stock(line.part, found, say)}."
    demand = found.demands[line.part.code]
    if demand.short:
        text += " " + say("shortage", needed=say.number(demand.needed), short=say.number(demand.short))
    return " ".join([text, *_substitutes(line.part, found, say)])


def _asked_for(found: Findings) -> list[Part]:
    """The parts that no repair has shown already."""
    shown = {line.need.code for repair in (*found.repairs, *found.explanations) for line in repair.lines}
    listed = {part.code for stock in found.evidence(Stock) if stock.below_minimum for part in stock.parts}
    return [part for code, part in found.looked_up.items() if code in listed or code not in shown]


def _name(part: Part) -> str:
    return f"{part.code} {part.name}".strip()


def _stock(part: Part, found: Findings, say: Wording) -> str:
    facts = [say("stock", count=say.number(part.stock))]
    if part.below_minimum:
        facts[0] += say("below_minimum", minimum=say.number(part.min_stock))
    facts[0] += _reserved(part, found, say)
    if part.location:
        facts.append(say("location", location=part.location))
    return ", ".join([*facts, say("lead", lead=say.days(part.lead_days))])


def _substitutes(part: Part, found: Findings, say: Wording) -> Iterator[str]:
    for other in found.substitutes.get(part.code, ()):
        count = say.number(other.stock) + _reserved(other, found, say)
        yield say("substitute", part=_name(other), count=count, price=say.money(other.price))


def _reserved(part: Part, found: Findings, say: Wording) -> str:
    demand = found.demands[part.code]
    orders = say.some([hold.order for hold in demand.holds], 3)
    return say("reserved", count=say.number(demand.reserved), orders=orders) if demand.holds else ""
