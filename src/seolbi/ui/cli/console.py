"""The two streams: answers go to standard output, and everything else to standard error."""

import os
import sys
from collections.abc import Sequence
from typing import IO

import typer
from rich.console import Console

from seolbi.messages import Language, Message, message
from seolbi.report.document import Block, printable
from seolbi.report.terminal import print_report

FAILED_CHECK, BAD_USAGE, PARTIAL = 1, 2, 3
_UNWRAPPED = 1000


def console_on(stream: IO[str]) -> Console:
    width = None if stream.isatty() else _UNWRAPPED
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def chosen_language() -> Language | None:
    """For text that answers no question. Errors come in both languages unless one was chosen."""
    chosen = os.environ.get("SEOLBI_LANGUAGE", "").lower()
    return "en" if chosen.startswith("en") else "ko" if chosen.startswith("ko") else None


def in_users_language(message: Message, separator: str = "\n") -> str:
    language = chosen_language()
    return message.text(language) if language else message.text("ko") + separator + message.text("en")


def print_blocks(blocks: Sequence[Block]) -> None:
    print_report(blocks, console_on(sys.stdout))


def print_json(text: str) -> None:
    """JSON leaves some of a terminal's control characters bare; escaped, they mean the same."""
    print("".join(printable(char) or f"\\u{ord(char):04x}" for char in text))


def header(key: str) -> list[str]:
    return message(key).text(chosen_language() or "ko").split("|")


def ask_password(*, twice: bool = False) -> str:
    """From standard input where that is no terminal; never from an argument, which other users can see."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    label = in_users_language(message("team.password"), " / ")
    return str(typer.prompt(label, hide_input=True, confirmation_prompt=twice, err=True))


def tell(message: Message) -> None:
    print(printable(in_users_language(message)), file=sys.stderr)


def complain(message: Message) -> None:
    console_on(sys.stderr).print(printable(in_users_language(message)), style="red", soft_wrap=True)
