"""A logged answer, opened again."""

import json
from collections.abc import Iterator, Sequence
from typing import get_args

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from seolbi.maintenance.saved import adapter
from seolbi.report.answer import AnswerData, Report
from seolbi.report.document import Block, Bullets, Footnote, Heading, Paragraph, Quote, Table

_KINDS = {kind.__name__: kind for kind in get_args(Block)}


def save_blocks(blocks: Sequence[Block]) -> str:
    saved = [[type(block).__name__, vars(block)] for block in blocks]
    return json.dumps(saved, ensure_ascii=False, default=sorted)


def restore_report(answer: str, blocks: str | None) -> Report:
    """The terminal logs no blocks, so its reports are read back from their Markdown."""
    data = adapter(AnswerData).validate_python(json.loads(answer))
    if blocks is None:
        return Report(**vars(data), blocks=list(_blocks_in(data.text)))
    return Report(
        **vars(data), blocks=[adapter(_KINDS[kind]).validate_python(each) for kind, each in json.loads(blocks)]
    )


def _blocks_in(markdown: str) -> Iterator[Block]:
    nodes = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown)).children
    label = ""
    for node in nodes:
        if node.type == "heading":
            yield Heading(_text(node), int(node.tag[1]))
        elif node.type == "table":
            header, *rows = ([_text(cell) for cell in row.children] for row in node.walk() if row.type == "tr")
            cells = (cell for cell in node.walk() if cell.type == "th")
            yield Table(header, rows, frozenset(at for at, cell in enumerate(cells) if cell.attrs))
        elif node.type == "bullet_list":
            yield Bullets([_text(item) for item in node.children])
        elif node.type == "blockquote":
            yield Quote("\n".join(_lines(node, markdown)), label)
        elif node is nodes[-1]:
            yield Footnote(_text(node))
        elif node.type != "hr":
            label = next((_text(each) for each in node.walk() if each.type == "strong"), "")
            if text := _text(node).removeprefix(label).strip():
                yield Paragraph(text, label)


def _lines(quote: SyntaxTreeNode, markdown: str) -> Iterator[str]:
    """One by one, so that a manual's own numbering is not taken for a list."""
    start, end = quote.map or (0, 0)
    for line in markdown.split("\n")[start:end]:
        yield _text(SyntaxTreeNode(MarkdownIt("zero").enable("escape").parseInline(line[2:].rstrip())))


def _text(node: SyntaxTreeNode) -> str:
    return "".join(each.content for each in node.walk() if each.type == "text")
