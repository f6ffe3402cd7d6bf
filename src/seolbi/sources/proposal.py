"""A `plant.toml` block to paste, for a table that was not recognised."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from seolbi.messages import Message, SeolbiError, message
from seolbi.sources.discovery import TableFile
from seolbi.sources.grid import HEAD_ROWS
from seolbi.sources.layout import Layout, best_layout
from seolbi.sources.protocol import Table
from seolbi.sources.words import IDENTIFYING, words


@dataclass(frozen=True)
class Proposal:
    name: str
    toml: str = ""  # "": nothing to propose
    error: Message | None = None


def propose(file: TableFile, tables: Sequence[Table]) -> Proposal:
    """For whichever of `tables` its headers fit best."""
    try:
        head = file.head or ([] if file.error else list(islice(file.rows(), HEAD_ROWS)))
    except SeolbiError as error:
        return Proposal(file.name, error=error.message)
    except OSError as error:
        return Proposal(file.name, error=message("sources.cannot_open", file=file.name, cause=error.strerror or ""))
    if not (head and tables):
        return Proposal(file.name, error=file.error)
    layouts = {table: best_layout(table, head, {}) for table in tables}
    table = max(layouts, key=lambda each: len(layouts[each].columns))
    if sum(map(bool, layouts[table].headers)) < 2:
        return Proposal(file.name)
    return Proposal(file.name, _block(table, file, layouts[table]))


def _block(table: Table, file: TableFile, layout: Layout) -> str:
    lines = [f"[tables.{table}]", f"file = {_quoted(file.file)}"]
    lines += [f"sheet = {_quoted(file.sheet)}"] if file.sheet else []
    lines.append(f"[tables.{table}.columns]  # {', '.join(map(_quoted, layout.ignored[:40]))}".rstrip("# "))
    for field in words().columns[table]:
        if field in layout.columns:
            lines.append(f"{field} = {_quoted(layout.header(field))}")
        else:
            lines.append(f'{"" if field in IDENTIFYING[table] else "# "}{field} = "?"')
    return "\n".join(lines)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
