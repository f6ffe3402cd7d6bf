"""`seolbi ask` and `seolbi chat`."""

import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Annotated

import typer

from seolbi.app.answerer import REMEMBERED_QUESTIONS, checked_question
from seolbi.messages import SeolbiError, message
from seolbi.report.answer import Answer
from seolbi.ui.cli.console import BAD_USAGE, PARTIAL, complain, tell
from seolbi.ui.cli.delivery import Delivery
from seolbi.ui.cli.options import AnswerFormat, Output, Trace
from seolbi.ui.cli.plant_options import PlantOptions, with_plant_options
from seolbi.ui.cli.progress import Waiting

_LEAVE = ("/quit", "/exit")


@with_plant_options
def ask(
    options: PlantOptions,
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In Korean or English.")],
    trace: Trace = False,
    format: AnswerFormat = None,
    output: Output = None,
) -> None:
    """Answer one question."""
    text = checked_question(" ".join(question))
    delivery, waiting = Delivery(format, output, trace), Waiting()
    with closing(options.answerer(waiting.indexing)) as answerer:
        with waiting:
            answer = answerer.ask(text, on_event=waiting.event)
        delivery.add(answer)
    raise typer.Exit(PARTIAL if answer.outcome == "partial" else 0)


@with_plant_options
def chat(
    options: PlantOptions,
    trace: Trace = False,
    format: AnswerFormat = None,
    output: Output = None,
) -> None:
    """Hold a conversation: one question a line. /new forgets it."""
    history: list[Answer] = []
    delivery, waiting, status = Delivery(format, output, trace), Waiting(), 0
    with closing(options.answerer(waiting.indexing)) as answerer:
        for line in _lines():
            if line == "/new":
                history.clear()
                tell(message("cli.forgotten"))
                continue
            try:
                with waiting:
                    answer = answerer.ask(line, history, on_event=waiting.event)
            except SeolbiError as error:
                complain(error.message)
                status = status or BAD_USAGE
                continue
            history = [*history, answer][-REMEMBERED_QUESTIONS:]
            delivery.add(answer)
            status = PARTIAL if answer.outcome == "partial" else status
    raise typer.Exit(0 if sys.stdin.isatty() else status)


def _lines() -> Iterator[str]:
    if interactive := sys.stdin.isatty():
        with suppress(ImportError):  # Windows has none, and its console edits lines itself
            import readline  # noqa: F401 (without it, a backspace erases a third of a Hangul syllable)
        tell(message("cli.greeting"))
    with suppress(EOFError):
        while (line := input("\n> " if interactive and sys.stdout.isatty() else "").strip("\ufeff \t\r")) not in _LEAVE:
            if line:
                yield line
