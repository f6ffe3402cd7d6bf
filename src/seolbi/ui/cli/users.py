"""`seolbi users`. Whoever can open the store can run it, so it asks for no login."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seolbi.app.folders import find_plant
from seolbi.messages import message
from seolbi.plant.people import Role
from seolbi.report.document import Table
from seolbi.ui.cli.console import ask_password, header, print_blocks, tell
from seolbi.ui.cli.options import Limit, PlantFolder

if TYPE_CHECKING:
    from seolbi.app.team.office import Office

app = typer.Typer(help="Manage who may use the server, and read the audit trail.", no_args_is_help=True)


def office_of(plant: Path | None) -> "closing[Office]":
    from seolbi.app.team.office import Office

    return closing(Office(find_plant(plant)))


@app.command()
def add(name: str, role: Annotated[Role, typer.Option()] = "viewer", plant: PlantFolder = None) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    with office_of(plant) as office:
        office.accounts.add(name, role, ask_password(twice=True))
    tell(message("team.done"))


@app.command("list")
def list_users(plant: PlantFolder = None) -> None:
    """The users and their roles."""
    with office_of(plant) as office:
        if rows := [[person.name, person.role] for person in office.accounts.people()]:
            print_blocks([Table(header("team.users_header"), rows)])
        else:
            tell(message("team.no_users"))


@app.command()
def password(name: str, plant: PlantFolder = None) -> None:
    """Set a new password, and sign the user out everywhere."""
    with office_of(plant) as office:
        office.accounts.set_password(name, ask_password(twice=True))
    tell(message("team.done"))


@app.command()
def role(name: str, role: Role, plant: PlantFolder = None) -> None:
    """Change a user's role."""
    with office_of(plant) as office:
        office.accounts.set_role(name, role)
    tell(message("team.done"))


@app.command()
def token(name: str, plant: PlantFolder = None) -> None:
    """Print a new API token that acts as the user."""
    with office_of(plant) as office:
        print(office.accounts.new_token(name))
    tell(message("team.token_once"))


@app.command()
def revoke(name: str, plant: PlantFolder = None) -> None:
    """End all of a user's tokens and sessions."""
    with office_of(plant) as office:
        office.accounts.revoke(name)
    tell(message("team.done"))


@app.command()
def remove(name: str, plant: PlantFolder = None) -> None:
    """Remove a user. The audit trail keeps the name."""
    with office_of(plant) as office:
        office.accounts.revoke(name, remove=True)
    tell(message("team.done"))


@app.command()
def audit(plant: PlantFolder = None, limit: Limit = 50) -> None:
    """Who asked, approved and changed what, the newest first."""
    with office_of(plant) as office:
        rows = [[f"{d.at.astimezone():%Y-%m-%d %H:%M:%S}", d.who, d.action, d.subject] for d in office.audit(limit)]
    print_blocks([Table(header("team.audit_header"), rows)])
