"""Writes answers where, and as, the user asked."""

import sys
from pathlib import Path
from typing import IO

from seolbi.messages import SeolbiError, message, opening
from seolbi.report.answer import Answer
from seolbi.report.html import as_html
from seolbi.report.terminal import print_report
from seolbi.report.trace import trace_of
from seolbi.ui.cli.console import console_on, tell
from seolbi.ui.cli.options import Format


class Delivery:
    """A file holds every answer so far, and is whole after each."""

    def __init__(self, format: Format | None, output: Path | None, trace: bool) -> None:
        ending = output.suffix.lower().removeprefix(".") if output else ""
        self._format = format or Format.__members__.get(ending, Format.text)
        if self._format is Format.xlsx and output is None:
            raise SeolbiError("cli.needs_output")
        self._output, self._trace = output, trace
        self._filed: list[Answer] = []

    def add(self, answer: Answer) -> None:
        if self._trace:
            print(trace_of(answer), file=sys.stderr)
        if self._output is None:
            if sys.stdout.isatty() and self._format is Format.text:
                print()
            _write([answer], self._format, sys.stdout)
            return
        self._filed.append(answer)
        try:
            with opening(self._output):
                self._save(self._output)
        except SeolbiError:
            _write([answer], Format.text, sys.stdout)  # an answer that took a model minutes is not thrown away
            raise
        tell(message("cli.saved", path=str(self._output)))

    def _save(self, path: Path) -> None:
        if self._format is Format.xlsx:
            from seolbi.report.excel import as_workbook

            path.write_bytes(as_workbook(self._filed))
        else:
            with path.open("w", encoding="utf-8") as file:
                _write(self._filed, self._format, file)


def _write(answers: list[Answer], format: Format, stream: IO[str]) -> None:
    if format is Format.html:
        print(as_html(answers), file=stream, flush=True)
        return
    for answer in answers:
        if format is Format.text:
            print_report(answer.blocks, console_on(stream))
        else:
            print(answer.to_json() if format is Format.json else answer.text, file=stream, flush=True)
