"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from seolbi.agent import Switches


class Format(StrEnum):
    text = "text"
    json = "json"
    md = "md"


PlantFolder = Annotated[
    Path | None,
    Option(
        "--plant",
        metavar="DIR",
        help="Default: SEOLBI_PLANT, else this folder if it is a plant, else the sample.",
    ),
]
Model = Annotated[
    str, Option("--model", envvar="SEOLBI_MODEL", help="playbook, openai:NAME or local:HUB_ID_OR_PATH.")
]
BaseUrl = Annotated[
    str | None, Option("--base-url", envvar="SEOLBI_BASE_URL", help="The model server's address.")
]
Off = Annotated[
    list[str] | None,
    Option("--off", metavar="A,B", help=f"Switches to turn off: {', '.join(Switches.names())}."),
]
AnswerFormat = Annotated[Format, Option("--format", case_sensitive=False, help="How to write the answer.")]
Output = Annotated[Path | None, Option("--output", metavar="FILE", help="Write the answer here.")]
