"""`seolbi ask` and `seolbi chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Annotated

import typer

from seolbi.agent.model.connect import REQUEST_SECONDS
from seolbi.app.plant import REMEMBERED_QUESTIONS, Plant, checked_question
from seolbi.messages import SeolbiError, message
from seolbi.report.answer import Answer
from seolbi.report.terminal import print_report
from seolbi.report.trace import trace_of
from seolbi.ui.cli.console import BAD_USAGE, PARTIAL, complain, console_on, tell
from seolbi.ui.cli.options import (
    AnswerFormat,
    BaseUrl,
    Context,
    Format,
    Model,
    Off,
    Output,
    PlantFolder,
    Rescue,
    Summary,
    Timeout,
    Trace,
)
from seolbi.ui.cli.progress import loading_bar, steps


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
    format: AnswerFormat = Format.text,
    output: Output = None,
) -> None:
    """Answer one question."""
    text = checked_question(" ".join(question))
    with _open(plant, model, base_url, off, rescue, summary, context, timeout) as opened, steps() as show:
        answer = opened.ask(text, on_event=show)
    _deliver(answer, trace, format, output, "w")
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
    format: AnswerFormat = Format.text,
    output: Output = None,
) -> None:
    """Hold a conversation: one question a line. /new forgets it."""
    history: list[Answer] = []
    status, mode = 0, "w"
    with _open(plant, model, base_url, off, rescue, summary, context, timeout) as opened:
        for line in _lines():
            if line == "/new":
                history.clear()
                tell(message("cli.forgotten"))
                continue
            try:
                with steps() as show:
                    answer = opened.ask(line, history, on_event=show)
            except SeolbiError as error:
                complain(error.message)
                status = status or BAD_USAGE
                continue
            history = [*history, answer][-REMEMBERED_QUESTIONS:]
            _deliver(answer, trace, format, output, mode)
            status, mode = PARTIAL if answer.outcome == "partial" else status, "a"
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
        loading=loading_bar,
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


def _deliver(answer: Answer, trace: bool, format: Format, output: Path | None, mode: str) -> None:
    if trace:
        print(trace_of(answer), file=sys.stderr)
    if output is None:
        if sys.stdout.isatty() and format is Format.text:
            print()
        _write(answer, format, sys.stdout)
        return
    try:
        with output.open(mode, encoding="utf-8") as file:
            _write(answer, format, file)
    except OSError as error:
        _write(answer, format, sys.stdout)  # an answer that took a model minutes is not thrown away
        raise SeolbiError("app.cannot_open", path=str(output), cause=error.strerror or "") from error
    tell(message("cli.saved", path=str(output)))


def _write(answer: Answer, format: Format, stream: IO[str]) -> None:
    if format is Format.text:
        print_report(answer.blocks, console_on(stream))
    else:
        print(answer.to_json() if format is Format.json else answer.text, file=stream, flush=True)
