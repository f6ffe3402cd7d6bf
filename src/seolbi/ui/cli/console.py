"""The two streams: answers go to standard output, and everything else to standard error."""

import os
import sys
from typing import IO

from rich.console import Console

from seolbi.messages import Language, Message
from seolbi.report.document import printable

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


def tell(message: Message) -> None:
    print(printable(in_users_language(message)), file=sys.stderr)


def complain(message: Message) -> None:
    console_on(sys.stderr).print(printable(in_users_language(message)), style="red", soft_wrap=True)
