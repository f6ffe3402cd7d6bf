"""The tables of tools that have no section of their own."""

from collections.abc import Iterator

from seolbi.maintenance.evidence import Sheet
from seolbi.report.document import Block, Heading, Paragraph, Table
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    return (
        say("titled_rows", title=sheet.title[say.language], count=len(sheet.rows)) for sheet in found.evidence(Sheet)
    )


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    for sheet in found.evidence(Sheet):
        if sheet.rows:
            yield Heading(sheet.title[say.language])
            yield Table(sheet.header[say.language], sheet.rows)
        yield Paragraph(sheet.source, say("source"))
