"""`seolbi ask` and `seolbi chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from seolbi.agent.model.connect import REQUEST_SECONDS
from seolbi.agent.model.policy import CallingMode
from seolbi.app.plant import REMEMBERED_QUESTIONS, Plant, checked_question
from seolbi.messages import SeolbiError, message
from seolbi.report.answer import Answer
from seolbi.ui.cli.console import BAD_USAGE, PARTIAL, complain, tell
from seolbi.ui.cli.delivery import Delivery
from seolbi.ui.cli.options import (
    AnswerFormat,
    BaseUrl,
    Calls,
    Context,
    Model,
    Off,
    Output,
    PlantFolder,
    Rescue,
    Summary,
    Timeout,
    Trace,
)
from seolbi.ui.cli.progress import Waiting, loading_bar


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In Korean or English.")],
    plant: PlantFolder = None,
    model: Model = "playbook",
    base_url: BaseUrl = None,
    off: Off = None,
    rescue: Rescue = True,
    summary: Summary = True,
    context: Context = None,
    timeout: Timeout = REQUEST_SECONDS,
    trace: Trace = False,
    format: AnswerFormat = None,
    output: Output = None,
    calls: Calls = "auto",
) -> None:
    """Answer one question."""
    text = checked_question(" ".join(question))
    delivery, waiting = Delivery(format, output, trace), Waiting()
    with _open(plant, model, base_url, off, rescue, summary, context, timeout, calls, waiting) as opened:
        with waiting:
            answer = opened.ask(text, on_event=waiting.event)
        delivery.add(answer)
    raise typer.Exit(PARTIAL if answer.outcome == "partial" else 0)


def chat(
    plant: PlantFolder = None,
    model: Model = "playbook",
    base_url: BaseUrl = None,
    off: Off = None,
    rescue: Rescue = True,
    summary: Summary = True,
    context: Context = None,
    timeout: Timeout = REQUEST_SECONDS,
    trace: Trace = False,
    format: AnswerFormat = None,
    output: Output = None,
    calls: Calls = "auto",
) -> None:
    """Hold a conversation: one question a line. /new forgets it."""
    history: list[Answer] = []
    delivery, waiting, status = Delivery(format, output, trace), Waiting(), 0
    with _open(plant, model, base_url, off, rescue, summary, context, timeout, calls, waiting) as opened:
        for line in _lines():
            if line == "/new":
                history.clear()
                tell(message("cli.forgotten"))
                continue
            try:
                with waiting:
                    answer = opened.ask(line, history, on_event=waiting.event)
            except SeolbiError as error:
                complain(error.message)
                status = status or BAD_USAGE
                continue
            history = [*history, answer][-REMEMBERED_QUESTIONS:]
            delivery.add(answer)
            status = PARTIAL if answer.outcome == "partial" else status
    raise typer.Exit(0 if sys.stdin.isatty() else status)


def _open(
    plant: Path | None,
    model: str,
    base_url: str | None,
    off: list[str] | None,
    rescue: bool,
    summary: bool,
    context: int | None,
    timeout: float,
    calls: CallingMode,
    waiting: Waiting,
) -> Plant:
    return Plant(
        plant,
        model=model,
        base_url=base_url,
        off=",".join(off or ()),
        rescue=rescue,
        summary=summary,
        context=context,
        timeout=timeout,
        calls=calls,
        loading=loading_bar,
        indexing=waiting.indexing,
    )


def _lines() -> Iterator[str]:
    if interactive := sys.stdin.isatty():
        with suppress(ImportError):  # Windows has none, and its console edits lines itself
            import readline  # noqa: F401 (without it, a backspace erases a third of a Hangul syllable)
        tell(message("cli.greeting"))
    with suppress(EOFError):
        while (line := input("\n> " if interactive and sys.stdout.isatty() else "").strip("\ufeff \t\r")) not in _LEAVE:
            if line:
                yield line


_LEAVE = ("/quit", "/exit")
