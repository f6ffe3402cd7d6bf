"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from seolbi.agent.model.policy import CallingMode
from seolbi.agent.switches import SWITCHES


class Format(StrEnum):
    text = "text"
    json = "json"
    md = "md"
    html = "html"
    xlsx = "xlsx"


PlantFolder = Annotated[
    Path | None,
    Option(
        "--plant",
        metavar="DIR",
        help="Default: SEOLBI_PLANT, else this folder if it is a plant, else the sample.",
    ),
]
Model = Annotated[
    str,
    Option(
        "--model",
        envvar="SEOLBI_MODEL",
        help="playbook, openai:NAME, ollama:NAME, anthropic:NAME or local:HUB_ID_OR_PATH.",
    ),
]
BaseUrl = Annotated[str | None, Option("--base-url", envvar="SEOLBI_BASE_URL", help="The model server's address.")]
Off = Annotated[
    list[str] | None,
    Option("--off", metavar="A,B", help=f"Switches to turn off: {', '.join(SWITCHES)}."),
]
Rescue = Annotated[bool, Option(envvar="SEOLBI_RESCUE", help="Let the playbook finish when the model does not.")]
Summary = Annotated[bool, Option(envvar="SEOLBI_SUMMARY", help="Ask the model for a summary, and check it.")]
Context = Annotated[
    int | None,
    Option(envvar="SEOLBI_CONTEXT", min=1024, metavar="TOKENS", help="The model's context length."),
]
Timeout = Annotated[
    float,
    Option(envvar="SEOLBI_TIMEOUT", min=0.1, metavar="SECONDS", help="How long to wait for a model server."),
]
Calls = Annotated[
    CallingMode,
    Option(envvar="SEOLBI_CALLS", help="How a model calls tools. auto: natively, else by JSON actions."),
]
Trace = Annotated[bool, Option("--trace", help="Show what the model was sent and what it said.")]
AnswerFormat = Annotated[
    Format | None, Option("--format", case_sensitive=False, help="Default: by the ending of --output, else text.")
]
Output = Annotated[Path | None, Option("--output", metavar="FILE", help="Write the answer here.")]
Limit = Annotated[int, Option(min=1, max=100_000, help="How many to list.")]
