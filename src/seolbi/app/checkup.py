"""`seolbi check`: what was read, what was not, and why."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from seolbi.app.site import Site
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.tools.shared import some
from seolbi.messages import Argument, Language, message
from seolbi.report.document import Block, Bullets, Heading, Paragraph
from seolbi.sample import SAMPLE_PLANT
from seolbi.sources.protocol import TABLES, FileInfo


@dataclass(frozen=True)
class Checkup:
    blocks: list[Block]
    errors: int


def check(site: Site, language: Language) -> Checkup:
    floor, _ = site.refresh()
    writer = _Writer(floor, language)
    blocks = [*writer.tables(), *writer.doubts(), *writer.manuals()]
    place = writer.say("sample") if site.folder == SAMPLE_PLANT else str(site.folder)
    verdict = writer.say("errors", count=writer.errors) if writer.errors else writer.say("no_errors")
    return Checkup([Paragraph(f"{floor.profile.name} ({place})".strip()), *blocks, Paragraph(verdict)], writer.errors)


class _Writer:
    def __init__(self, floor: Floor, language: Language) -> None:
        self._floor, self._language = floor, language
        self.errors = 0

    def say(self, key: str, /, **args: Argument) -> str:
        return message(f"check.{key}", **args).text(self._language)

    def tables(self) -> Iterator[Block]:
        for table in TABLES:
            yield Heading(self.say(table))
            lines = [line for file in self._floor.files(table) for line in self._table_file(file)]
            yield Bullets(lines or [self.say("no_table", table=table)])

    def _table_file(self, file: FileInfo) -> Iterator[str]:
        self.errors += bool(file.error) + file.skipped
        if file.error:
            yield self.say("error", what=file.error)
            return
        yield self.say("rows", file=file.name, rows=file.rows, skipped=file.skipped)
        columns = [name if name == header else f"{name} ← {header}" for name, header in file.columns.items()]
        yield self.say("columns", columns=", ".join(columns))
        if file.ignored_columns:
            yield self.say("ignored", columns=", ".join(file.ignored_columns))
        yield from (self.say("problem", what=problem) for problem in file.problems)

    def doubts(self) -> Iterator[Block]:
        machines = defaultdict(list)
        for id, reason in self._floor.source.doubts(list(self._floor.roster.machines)).items():
            machines[reason.text(self._language)].append(id)
        if machines:
            yield Heading(self.say("doubts"))
            yield Bullets([f"{some(ids)}: {reason}" for reason, ids in machines.items()])

    def manuals(self) -> Iterator[Block]:
        lines = []
        for file in self._floor.manuals.files():
            self.errors += bool(file.error)
            scope = file.model or self.say("every_model")
            read = self.say("entries", file=file.name, count=file.entries, scope=scope)
            lines.append(self.say("error", what=file.error) if file.error else read)
            lines += [self.say("problem", what=problem) for problem in file.problems]
        yield Heading(self.say("manuals"))
        yield Bullets(lines or [self.say("no_manuals")])
