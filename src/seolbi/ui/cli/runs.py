"""`seolbi runs`: the log of past questions."""

import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from seolbi.app.folders import data_folder, find_plant
from seolbi.app.recorder import Recorder
from seolbi.messages import SeolbiError, message
from seolbi.report.document import Table, one_line, printable
from seolbi.ui.cli.console import header, print_blocks, print_json, tell
from seolbi.ui.cli.options import Limit, PlantFolder, Trace
from seolbi.ui.cli.users import office_of

if TYPE_CHECKING:
    from seolbi.store.runs import RunLog

app = typer.Typer(help="List, show and prune past questions.")


@app.callback(invoke_without_command=True)
def runs(context: typer.Context, plant: PlantFolder = None, limit: Limit = 20) -> None:
    context.obj = plant
    if context.invoked_subcommand is None:
        list_runs(context, plant, limit)


@app.command("list")
def list_runs(context: typer.Context, plant: PlantFolder = None, limit: Limit = 20) -> None:
    """The latest runs."""
    rows = [
        [str(id), f"{run.asked_at.astimezone():%Y-%m-%d %H:%M}", run.policy, run.outcome, run.question[:80]]
        for id, run in _log(plant or context.obj).latest(limit).items()
    ]
    if rows:
        print_blocks([Table(header("runs.header"), rows, frozenset({0}))])
    else:
        tell(message("runs.none"))


@app.command()
def show(
    context: typer.Context,
    id: Annotated[int, typer.Argument(min=1, max=2**62)],
    plant: PlantFolder = None,
    format: Annotated[Literal["text", "json", "md"], typer.Option(help="How to write the answer.")] = "text",
    trace: Trace = False,
) -> None:
    """One run's question and answer."""
    run = _log(plant or context.obj).get(id)
    if run is None:
        raise SeolbiError("runs.no_such_run", id=id)
    if trace:
        print(run.trace, file=sys.stderr)
    if format == "json":
        print_json(run.answer)
    else:
        question = f"> {one_line(run.question)}\n\n" if format == "text" else ""
        print(question + printable(json.loads(run.answer)["text"]))


@app.command()
def prune(
    context: typer.Context,
    plant: PlantFolder = None,
    older_than: Annotated[
        int | None, typer.Option(min=0, max=36500, metavar="DAYS", help="Only runs older than this.")
    ] = None,
    keep: Annotated[int | None, typer.Option(min=0, max=2**31, help="The newest to keep, however old.")] = None,
) -> None:
    """Delete old runs."""
    if older_than is None and keep is None:
        raise SeolbiError("runs.prune_what")
    before = None if older_than is None else datetime.now(UTC) - timedelta(days=older_than)
    tell(message("runs.pruned", count=_log(plant or context.obj).prune(before=before, keep=keep or 0)))


@app.command()
def flagged(context: typer.Context, plant: PlantFolder = None) -> None:
    """The answers that were flagged as wrong, as cases for seolbi eval."""
    from seolbi.evals.flagged import as_cases

    with office_of(plant or context.obj) as office:
        if flags := office.conversations.flagged():
            print(as_cases(flags), end="")
        else:
            tell(message("team.nothing_flagged"))


def _log(plant: Path | None) -> "RunLog":
    folder = find_plant(plant)
    return Recorder(data_folder(folder), folder).log()
