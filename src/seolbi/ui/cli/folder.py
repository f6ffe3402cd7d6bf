"""`seolbi init` and `seolbi check`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from seolbi.app import checkup
from seolbi.app.folders import create_plant, find_plant
from seolbi.app.site import Site
from seolbi.messages import SeolbiError, message
from seolbi.ui.cli.console import FAILED_CHECK, chosen_language, complain, print_blocks, tell
from seolbi.ui.cli.options import PlantFolder
from seolbi.ui.cli.progress import Waiting


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Make a plant folder to edit."""
    for path in create_plant(folder):
        print(path)
    tell(message("cli.created", path=str(folder)))


def check(plant: PlantFolder = None) -> None:
    """Show what was read, what was not and why. Exits with 1 on an error."""
    folder = find_plant(plant, onboarding=True)
    try:
        with Waiting() as waiting, closing(Site(folder, waiting.indexing)) as site:
            result = checkup.check(site, chosen_language() or "ko")
    except SeolbiError as error:
        complain(error.message)
        raise typer.Exit(FAILED_CHECK) from error
    print_blocks(result.blocks)
    raise typer.Exit(FAILED_CHECK if result.errors else 0)
