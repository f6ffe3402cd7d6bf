"""A report for a terminal, with columns that line up under Hangul's double width."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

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

_COLOURS = {"urgent": "bold red", "unknown": "bold magenta", "caution": "bold yellow", "normal": "green"}


def print_report(blocks: Iterable[Block], console: Console) -> None:
    previous: Block | None = None
    for block in blocks:
        if isinstance(block, Pareto):
            continue
        if previous and not (_is_labelled(block) and _is_labelled(previous)):
            console.print()
        if isinstance(block, Table):
            console.print(_grid(block))
        else:
            console.print(_text(block), soft_wrap=True)
        previous = block


def _is_labelled(block: Block) -> bool:
    return isinstance(block, Paragraph | Quote) and bool(block.label)


def _text(block: Heading | Paragraph | Quote | Bullets | Listing | Footnote) -> Text:
    match block:
        case Heading(text):
            return Text(f"■ {one_line(text)}", "bold")
        case Paragraph(text, label):
            return Text.assemble((f"{label}: " if label else "", "bold"), one_line(text))
        case Quote(text, label):
            lines = [line for line in printable(text).splitlines() if line.strip()]
            body = f" {lines[0]}" if len(lines) == 1 else "".join(f"\n  {line}" for line in lines)
            return Text.assemble((f"{label}:", "bold"), body) if label else Text(body.removeprefix("\n"))
        case Bullets(items):
            return Text("\n".join(f"- {one_line(item)}" for item in items))
        case Listing(text):
            return Text(printable(text))
        case Footnote(text):
            return Text(one_line(text), "dim")


def _grid(table: Table) -> Grid:
    columns = [
        Column(Text(name), justify="right" if index in table.numeric else "left", overflow="fold")
        for index, name in enumerate(table.header)
    ]
    grid = Grid(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, row in enumerate(table.rows):
        cells = [Text(one_line(cell)) for cell in row]
        if table.urgencies:
            cells[0].stylize(_COLOURS[table.urgencies[index]])
        grid.add_row(*cells)
    return grid
