"""Reports as one printable HTML file that loads nothing."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from seolbi.messages import Language
from seolbi.report.answer import Report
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
    printable,
)


def as_html(answers: Sequence[Report]) -> str:
    articles = (
        "\n".join([f'<article lang="{a.language}">', tag("h1", a.question), *map(block_html, a.blocks), "</article>"])
        for a in answers
    )
    return page(answers[0].question, answers[0].language, articles)


def page(title: str, language: Language, body: Iterable[str], more_style: str = "") -> str:
    style = files(__package__).joinpath("static", "report.css").read_text(encoding="utf-8") + more_style
    head = [
        f'<!doctype html>\n<html lang="{language}">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        tag("title", f"Seolbi: {title}"),
        f"<style>\n{style}</style>",
    ]
    return "\n".join([*head, *body, "</html>"])


def block_html(block: Block) -> str:
    match block:
        case Heading(text, level):
            return tag(f"h{level}", text)
        case Paragraph(text, label):
            return _labelled(label, tag("p", text))
        case Quote(text, label):
            return _labelled(label, tag("blockquote", text))
        case Bullets(items):
            return f"<ul>{''.join(tag('li', item) for item in items)}</ul>"
        case Table():
            return _table(block)
        case Pareto():
            return _pareto(block)
        case Listing(text):
            return tag("pre", text)
        case Footnote(text):
            return tag("footer", text)


def _table(table: Table) -> str:
    def row(name: str, cells: Sequence[str], urgency: str = "") -> str:
        styles = ["number" if at in table.numeric else urgency * (at == 0) for at in range(len(cells))]
        return f"<tr>{''.join(tag(name, cell, style) for cell, style in zip(cells, styles, strict=True))}</tr>"

    body = (row("td", cells, table.urgencies[at] if table.urgencies else "") for at, cells in enumerate(table.rows))
    return f'<div class="table"><table><thead>{row("th", table.header)}</thead>{"".join(body)}</table></div>'


def _pareto(chart: Pareto) -> str:
    """Bars for the counts, and a line for their running share."""
    step, base, height = 640 / max(len(chart.counts), 6), 190, 160
    shapes, points, running = [], [], 0
    for at, (label, count) in enumerate(chart.counts):
        running += count
        x, tall, y = step * (at + 0.5), height * count / chart.counts[0][1] * 0.6, base - height * running / chart.total
        points.append(f"{x:.0f},{y:.0f}")
        shapes += [
            f'<rect x="{x - step * 0.35:.0f}" y="{base - tall:.0f}" width="{step * 0.7:.0f}" height="{tall:.0f}"/>',
            f'<text x="{x:.0f}" y="{base + 15}">{escape(printable(label)[:11])}</text>',
            f'<text x="{x:.0f}" y="{base + 30}">{count:,}</text>',
            f'<text class="share" x="{x:.0f}" y="{y - 7:.0f}">{running / chart.total:.0%}</text>',
        ]
    drawing = f'{tag("title", chart.title)}{"".join(shapes)}<polyline points="{" ".join(points)}"/>'
    svg = f'<svg class="pareto" role="img" viewBox="0 0 640 228">{drawing}</svg>'
    return f"<figure>{tag('figcaption', chart.title)}{svg}</figure>"


def _labelled(label: str, content: str) -> str:
    return f'<div class="field">{tag("b", label)}{content}</div>' if label else content


def tag(name: str, text: str, style: str = "") -> str:
    attribute = f' class="{style}"' if style else ""
    return f"<{name}{attribute}>{escape(printable(text))}</{name}>"
