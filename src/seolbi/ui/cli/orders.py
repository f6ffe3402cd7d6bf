"""`seolbi orders`."""

import json
import os
import re
from collections.abc import Callable, Coroutine, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from pydantic_core import to_jsonable_python

from seolbi.app.answerer import Answerer
from seolbi.app.background import wait_for
from seolbi.app.config import read_config
from seolbi.app.folders import find_plant
from seolbi.messages import SeolbiError, as_typed, message, opening
from seolbi.plant.codes import code_key
from seolbi.plant.orders import NUMBER_PREFIX, Order, OrderState, Work
from seolbi.plant.people import LOCAL, Person
from seolbi.plant.records import WorkType
from seolbi.report.document import Heading
from seolbi.report.orders import OrderWriter
from seolbi.report.wording import Wording
from seolbi.sources.cells import read_quantity
from seolbi.ui.cli.console import ask_password, chosen_language, print_blocks, print_json, tell
from seolbi.ui.cli.options import Limit, PlantFolder
from seolbi.ui.cli.users import office_of

if TYPE_CHECKING:
    from seolbi.app.team.desk import Desk

app = typer.Typer(help="Draft, approve, close and export work orders.")
Number = Annotated[str, typer.Argument(metavar="ORDER", help=f"Such as {NUMBER_PREFIX}3, or 3.")]
User = Annotated[str | None, typer.Option(help="Who you are, once the plant has users; or set SEOLBI_TOKEN.")]
State = Annotated[OrderState | None, typer.Option(help="Only orders in this state.")]
Format = Annotated[Literal["text", "json"], typer.Option()]


@app.callback(invoke_without_command=True)
def orders(context: typer.Context, plant: PlantFolder = None) -> None:
    context.obj = plant
    if context.invoked_subcommand is None:
        list_orders(context)


@app.command("list")
def list_orders(
    context: typer.Context, plant: PlantFolder = None, state: State = None, limit: Limit = 50, format: Format = "text"
) -> None:
    """The latest orders."""
    with office_of(plant := plant or context.obj) as office:
        found = office.orders.latest([state] if state else (), limit=limit)
    if format == "json":
        _print_json(found)
    elif found:
        print_blocks([_writer(plant).listing(found)])
    else:
        tell(message("orders.none"))


@app.command()
def show(context: typer.Context, order: Number, plant: PlantFolder = None, format: Format = "text") -> None:
    """One order in full."""
    with office_of(plant := plant or context.obj) as office:
        _show(office.orders.get(_id(order)), plant, format)


@app.command()
def draft(
    context: typer.Context,
    machine: str,
    alarm: Annotated[
        str | None, typer.Option(help='Where it has several problems; "" and a note for other work.')
    ] = None,
    run: Annotated[int | None, typer.Option(min=1, max=2**31 - 1, help="From this run, not a new diagnosis.")] = None,
    note: str = "",
    plant: PlantFolder = None,
    user: User = None,
    format: Format = "text",
) -> None:
    """Make a draft from a report. A problem that has an open order gets no second one."""

    async def step(desk: "Desk", who: Person) -> Order:
        return (
            await desk.draft(
                who, as_typed(machine), alarm and as_typed(alarm), as_typed(note), run, chosen_language() or "ko"
            )
        )[0]

    _take(step, plant or context.obj, user, format)


@app.command()
def approve(
    context: typer.Context, order: Number, plant: PlantFolder = None, user: User = None, format: Format = "text"
) -> None:
    """Approve a draft, which reserves its parts."""
    _take(lambda desk, who: desk.approve(who, _id(order)), plant or context.obj, user, format)


@app.command()
def close(
    context: typer.Context,
    order: Number,
    done: Annotated[str, typer.Option(help="What was really done.")],
    hours: Annotated[str | None, typer.Option(help="Such as 1.5, 1:30 or 90분.")] = None,
    cost: Annotated[str | None, typer.Option(help="Such as 520000, 520,000원 or 52만원.")] = None,
    type: WorkType = "corrective",
    plant: PlantFolder = None,
    user: User = None,
    format: Format = "text",
) -> None:
    """Close an approved order, which adds it to the history."""
    work = Work(as_typed(done), _figure("hours", hours), _figure("cost", cost), type)
    _take(lambda desk, who: desk.finish(who, _id(order), work), plant or context.obj, user, format)


@app.command()
def cancel(
    context: typer.Context, order: Number, plant: PlantFolder = None, user: User = None, format: Format = "text"
) -> None:
    """Cancel an open order, which frees its parts."""

    async def step(desk: "Desk", who: Person) -> Order:
        return desk.office.orders.cancel(who, _id(order))

    _take(step, plant or context.obj, user, format)


@app.command()
def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE.xlsx")],
    plant: PlantFolder = None,
    state: State = None,
) -> None:
    """Write the orders, their parts, the purchase requests and the closed work to Excel."""
    from seolbi.report.orders_workbook import orders_workbook

    with office_of(plant := plant or context.obj) as office:
        workbook = orders_workbook(office.orders.latest([state] if state else ()), _writer(plant))
    with opening(file):
        file.write_bytes(workbook)
    tell(message("cli.saved", path=str(file)))


def _take(
    step: Callable[["Desk", Person], Coroutine[Any, Any, Order]], plant: Path | None, user: str | None, format: str
) -> None:
    from seolbi.app.team.desk import Desk

    with closing(Desk(Answerer(plant))) as desk:
        accounts, token = desk.office.accounts, os.environ.get("SEOLBI_TOKEN")
        if not accounts.exist():
            who = LOCAL
        elif user:
            who = accounts.with_password(user, ask_password())
        elif token:
            who = accounts.with_token(token)
        else:
            raise SeolbiError("team.say_who")
        _show(wait_for(step(desk, who)), plant, format)


def _show(order: Order, plant: Path | None, format: str) -> None:
    if format == "json":
        _print_json(order)
    else:
        writer = _writer(plant)
        print_blocks([Heading(writer.title(order)), *writer.blocks(order)])


def _print_json(found: Order | Sequence[Order]) -> None:
    print_json(json.dumps(to_jsonable_python(found), ensure_ascii=False))


def _writer(plant: Path | None) -> OrderWriter:
    profile = read_config(find_plant(plant))
    return OrderWriter(Wording(chosen_language() or "ko", profile.currency), profile.timezone)


def _id(typed: str) -> int:
    if not (number := re.fullmatch(r"[0-9]{1,12}", code_key(typed).removeprefix(code_key(NUMBER_PREFIX)))):
        raise SeolbiError("team.no_such_order", number=typed)
    return int(number[0])


def _figure(field: str, typed: str | None) -> float | None:
    """As a cell of the work table may be written."""
    try:
        return None if typed is None else read_quantity(field, as_typed(typed))
    except ValueError:
        raise SeolbiError("team.bad_work") from None
