"""check_inventory: stock by code or name, or everything below its minimum."""

from typing import Annotated

from pydantic import Field

from seolbi.agent.tool import Arguments, Offers, Result, Tool
from seolbi.maintenance.evidence import Missing, Stock
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.tools.shared import (
    LONGEST_ARGUMENT,
    fields,
    figure,
    real_ones,
    some,
    tidy,
    unreadable,
)
from seolbi.messages import message
from seolbi.plant.codes import CodeBook
from seolbi.plant.orders import Hold
from seolbi.plant.records import Part
from seolbi.plant.roster import ALL
from seolbi.plant.stockroom import Stockroom


def inventory_tool(floor: Floor, offers: Offers) -> Tool:
    def check_inventory(
        part_code: Annotated[str, Field(description="a part's code or name", max_length=LONGEST_ARGUMENT)] = "",
        below_minimum: Annotated[bool, Field(description="true lists the parts that run low")] = False,
    ) -> Result:
        """Stock, price and lead time of spare parts."""
        floor.catch_up("parts")
        room, failures = floor.stockroom, floor.failures("parts")
        if failures and not room.parts:
            return unreadable(failures)
        caveats = floor.caveats("parts")
        parts = [] if part_code else list(room.parts.values())
        for typed in _items(room, part_code):
            if not (fitting := [room.parts[code] for code in room.codes.matches(typed)] or room.named(typed)):
                near = tuple(room.codes.suggest(typed) or _by_similar_name(room, typed))
                hint = real_ones(near or room.codes.codes)
                missing = Missing("part", typed, near, caveats=caveats, failures=failures)
                return Result(missing, f"no part {typed}", "empty", hint=hint, incomplete=bool(failures))
            parts += fitting
        if below_minimum:
            if unknown := sum(part.stock is None or part.min_stock is None for part in parts):
                caveats += (message("evidence.minimum_unknown", count=unknown),)
            parts = [part for part in parts if part.below_minimum]
        substitutes = {part.code: tuple(room.substitutes(part)) for part in parts if part.substitute}
        codes = {part.code for shown in (parts, *substitutes.values()) for part in shown}
        holds = tuple(hold for hold in floor.orders.holds if hold.part in codes)
        stock = Stock(part_code, below_minimum, tuple(parts), substitutes, holds, caveats=caveats, failures=failures)
        lines = [_brief(part, substitutes.get(part.code, ()), holds) for part in parts]
        return Result(stock, some(lines, 10, "\n") or "none", "ok" if parts else "empty", incomplete=bool(failures))

    def canonical(args: Arguments) -> Arguments:
        room = floor.stockroom
        items = [room.codes.resolve(item) or tidy(item).upper() for item in _items(room, args["part_code"])]
        return args | {"part_code": ",".join(sorted(set(items) - {ALL.upper()}))}

    return Tool(check_inventory, canonical=canonical, ttl=60, version=floor.version, offers=offers, live=True)


def _items(room: Stockroom, typed: str) -> list[str]:
    return [typed] if room.codes.matches(typed) else [item.strip() for item in typed.split(",") if item.strip()]


def _by_similar_name(room: Stockroom, typed: str) -> list[str]:
    by_name = {part.name: part.code for part in room.parts.values()}
    return [by_name[name] for name in CodeBook(by_name).suggest(typed)]


def _brief(part: Part, substitutes: tuple[Part, ...], holds: tuple[Hold, ...]) -> str:
    def stock(each: Part) -> str:
        reserved = sum(hold.quantity for hold in holds if hold.part == each.code)
        return f"stock {figure(each.stock)}" + f" ({figure(reserved)} reserved)" * bool(reserved)

    return fields(
        [
            part.code,
            stock(part),
            part.below_minimum and f"below minimum {figure(part.min_stock)}",
            f"price {figure(part.price)}",
            part.lead_days is not None and f"lead {figure(part.lead_days)} days",
            *(f"substitute {other.code} {stock(other)}" for other in substitutes),
        ]
    )
