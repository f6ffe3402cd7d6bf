"""Reports as one printable HTML file that loads nothing."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

from seolbi.report.answer import Answer
from seolbi.report.document import Block, Bullets, Footnote, Heading, Listing, Paragraph, Quote, Table, printable


def as_html(answers: Sequence[Answer]) -> str:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    articles = (
        "\n".join([f'<article lang="{a.language}">', _tag("h1", a.question), *map(_block, a.blocks), "</article>"])
        for a in answers
    )
    head = [
        f'<!doctype html>\n<html lang="{answers[0].language}">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        _tag("title", f"Seolbi: {answers[0].question}"),
        f"<style>\n{style}</style>",
    ]
    return "\n".join([*head, *articles, "</html>"])


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return _tag(f"h{level}", text)
        case Paragraph(text, label):
            return _labelled(label, _tag("p", text))
        case Quote(text, label):
            return _labelled(label, _tag("blockquote", text))
        case Bullets(items):
            return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"
        case Table():
            return _table(block)
        case Listing(text):
            return _tag("pre", text)
        case Footnote(text):
            return _tag("footer", text)


def _table(table: Table) -> str:
    def row(tag: str, cells: Sequence[str], urgency: str = "") -> str:
        styles = ["number" if at in table.numeric else urgency * (at == 0) for at in range(len(cells))]
        return f"<tr>{''.join(_tag(tag, cell, style) for cell, style in zip(cells, styles, strict=True))}</tr>"

    body = (row("td", cells, table.urgencies[at] if table.urgencies else "") for at, cells in enumerate(table.rows))
    return f'<div class="table"><table><thead>{row("th", table.header)}</thead>{"".join(body)}</table></div>'


def _labelled(label: str, content: str) -> str:
    return f'<div class="field">{_tag("b", label)}{content}</div>' if label else content


def _tag(name: str, text: str, style: str = "") -> str:
    attribute = f' class="{style}"' if style else ""
    return f"<{name}{attribute}>{escape(printable(text))}</{name}>"
