"""A report as Markdown."""

import re
from collections.abc import Iterable, Sequence

from seolbi.report.document import (
    Block,
    Bullets,
    Footnote,
    Heading,
    Listing,
    Paragraph,
    Pareto,
    Quote,
    Table,
    one_line,
    printable,
)

# Only what could become markup is escaped, so that 8003[1] and work_orders.csv stay readable as they are.
_MARKUP = re.compile(r"[\\`*|]|<(?=[A-Za-z/!?])|(?<=\])[(:]|~(?=~)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LINE_MARKUP = re.compile(r"^(?=[#>]|[=-]{2,}$)")


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(_block(block) for block in blocks if not isinstance(block, Pareto))


def _block(block: Heading | Paragraph | Quote | Bullets | Table | Listing | Footnote) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_inline(text)}"
        case Paragraph(text, label):
            return f"**{label}** {_inline(text)}" if label else _inline(text)
        case Quote(text, label):
            lines = [f"> {_inline(line)}  " if line.strip() else ">" for line in printable(text).splitlines()]
            return (f"**{label}**\n\n" if label else "") + "\n".join(lines).rstrip()
        case Bullets(items):
            return "\n".join(f"- {_inline(item)}" for item in items)
        case Table(header, rows, numeric):
            rule = ["---:" if column in numeric else "---" for column in range(len(header))]
            return "\n".join([_row(header), f"|{'|'.join(rule)}|", *map(_row, rows)])
        case Listing(text):
            return "\n".join(f"    {line}" for line in printable(text).splitlines())
        case Footnote(text):
            return f"---\n{_inline(text)}"


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_inline, cells))} |"


def _inline(text: str) -> str:
    return _LINE_MARKUP.sub(r"\\", _MARKUP.sub(r"\\\g<0>", one_line(text)))
