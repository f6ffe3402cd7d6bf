"""A `plant.toml` block to paste, for a table that was not recognised."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from seolbi.messages import Message, SeolbiError, message
from seolbi.sources.dates import undated
from seolbi.sources.discovery import TableFile
from seolbi.sources.grid import HEAD_ROWS, Row
from seolbi.sources.layout import Layout, best_layout
from seolbi.sources.protocol import HISTORIES, Table
from seolbi.sources.words import IDENTIFYING, value_key, words


@dataclass(frozen=True)
class Proposal:
    name: str
    toml: str = ""  # "": nothing to propose
    error: Message | None = None
    table: Table | None = None  # None: none of its headers was recognised, so the block's table is a guess


def propose_each(files: Sequence[TableFile], tables: Sequence[Table]) -> list[Proposal]:
    """A file whose headers tell nothing is guessed to be a table that no other file fits. A series has one block."""
    proposals = [propose(file, tables) for file in files]
    left = [table for table in tables if all(each.table != table for each in proposals)]
    blocks: dict[str, Proposal] = {}
    for file, first in zip(files, proposals, strict=True):
        proposal = propose(file, left) if first.toml and not first.table else first
        blocks.setdefault(proposal.toml or proposal.name, proposal)
    return list(blocks.values())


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
    layout = _with_worded_columns(table, layouts[table], head)
    return Proposal(file.name, _block(table, file, layout), table=table if layout.columns else None)


def _with_worded_columns(table: Table, layout: Layout, head: Sequence[Row]) -> Layout:
    """A column of 가동중 and 비가동 is the state, whatever its header."""
    columns, rows = dict(layout.columns), [cells for number, cells in head if number > layout.row]
    for field in words().values.keys() & words().columns[table].keys() - columns.keys():
        for at in map(layout.headers.index, layout.ignored):
            cells = [value_key(cell) for row in rows for cell in row[at : at + 1] if cell]
            if sum(cell in words().values[field] for cell in cells) * 2 > len(cells):
                columns.setdefault(field, at)
    return replace(layout, columns=columns)


def _block(table: Table, file: TableFile, layout: Layout) -> str:
    named = undated if table in HISTORIES else str  # so that next month's export is read too
    lines = [f"[tables.{table}]", f"file = {_quoted(named(file.file))}"]
    lines += [f"sheet = {_quoted(file.sheet)}"] if file.sheet and named(file.sheet) == file.sheet else []
    lines.append(f"[tables.{table}.columns]  # {', '.join(map(_quoted, layout.ignored[:40]))}".rstrip("# "))
    for field in words().columns[table]:
        if field in layout.columns:
            lines.append(f"{field} = {_quoted(layout.header(field))}")
        else:
            lines.append(f'{"" if field in IDENTIFYING[table] else "# "}{field} = "?"')
    return "\n".join(lines)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
