"""The `seolbi` command."""

import io
import os
import sys
from importlib import metadata
from typing import Annotated

import typer

from seolbi.messages import SeolbiError, message
from seolbi.ui.cli import asking, evaluating, folder, orders, runs, serving, users, watching
from seolbi.ui.cli.console import BAD_USAGE, complain

app = typer.Typer(
    help="Seolbi (설비): ask a plant about its equipment, alarms, manuals and spare parts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (asking.ask, asking.chat, folder.init, folder.check, watching.watch, serving.serve, serving.mcp):
    app.command()(command)
app.command("eval")(evaluating.evaluate)
for name, group in {"runs": runs, "orders": orders, "users": users}.items():
    app.add_typer(group.app, name=name)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"seolbi {metadata.version('seolbi')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="seolbi")
    except SeolbiError as error:
        complain(error.message)
        sys.exit(BAD_USAGE)
    except Exception as error:
        if os.environ.get("SEOLBI_DEBUG"):
            raise
        complain(message("cli.unexpected", cause=f"{type(error).__name__}: {error}"))
        sys.exit(BAD_USAGE)
