"""`seolbi check`: what was read, what was not and why, and where the files do not fit each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from seolbi.app.site import Site
from seolbi.maintenance.gaps import missing_parts, uncovered_codes, unlisted_machines, unused_manual_folders
from seolbi.messages import Argument, Language, message
from seolbi.report.document import Block, Bullets, Heading, Listing, Paragraph
from seolbi.report.wording import Wording
from seolbi.sources.protocol import TABLES, FileInfo

_MOST_ITEMS = 30


@dataclass(frozen=True)
class Checkup:
    blocks: list[Block]
    errors: int


def check(site: Site, language: Language) -> Checkup:
    writer = _Writer(site, language)
    place = writer.say("sample") if site.is_sample else str(site.folder)
    title = Paragraph(f"{writer.floor.profile.name} ({place})" if writer.floor.profile.name else place)
    blocks = [
        *writer.sources(),
        *writer.tables(),
        *writer.doubts(),
        *writer.manuals(),
        *writer.proposals(),
        *writer.gaps(),
    ]
    if not (writer.floor.tables or writer.floor.manuals.files()):
        return Checkup([title, *blocks, Paragraph(writer.say("nothing_read"))], 1)
    verdict = writer.say("errors", count=writer.errors) if writer.errors else writer.say("no_errors")
    if writer.unused:
        verdict += " " + writer.say("not_read_yet", count=writer.unused)
    return Checkup([title, *blocks, Paragraph(verdict)], writer.errors)


class _Writer:
    def __init__(self, site: Site, language: Language) -> None:
        self._site, self._language = site, language
        self.floor, _ = site.refresh()
        self.errors = self.unused = 0

    def say(self, key: str, /, **args: Argument) -> str:
        return message(f"check.{key}", **args).text(self._language)

    def sources(self) -> Iterator[Block]:
        """A failure is counted below, with the tables that it costs."""
        lines = [
            self.say("error", what=link.error)
            if link.error
            else self.say("connected", source=link.name, sample=link.snapshot.sample[:600] or "-")
            for link in (self._site.live.links if self._site.live else ())
        ]
        if lines:
            yield from (Heading(self.say("sources")), Bullets(list(dict.fromkeys(lines))))

    def tables(self) -> Iterator[Block]:
        for table in TABLES:
            yield Heading(self.say(table))
            lines = [line for file in self.floor.files(table) for line in self._table_file(file)]
            yield Bullets(lines or [self.say("no_table", table=table)])

    def _table_file(self, file: FileInfo) -> Iterator[str]:
        self.errors += bool(file.error) + file.skipped
        if file.error:
            yield self.say("error", what=file.error)
            return
        yield self.say("live_rows" if file.live else "rows", file=file.name, rows=file.rows, skipped=file.skipped)
        columns = [name if name == header else f"{name} ← {header}" for name, header in file.columns.items()]
        yield self.say("columns", columns=", ".join(columns))
        if file.ignored_columns:
            yield self.say("ignored", columns=", ".join(file.ignored_columns))
        yield from (self.say("problem", what=problem) for problem in file.problems)

    def doubts(self) -> Iterator[Block]:
        machines = defaultdict(list)
        for id, reason in self.floor.source.doubts(list(self.floor.roster.machines)).items():
            machines[reason.text(self._language)].append(id)
        if machines:
            yield Heading(self.say("doubts"))
            yield Bullets([f"{self._some(ids)}: {reason}" for reason, ids in machines.items()])

    def manuals(self) -> Iterator[Block]:
        lines = []
        for file in self.floor.manuals.files():
            self.errors += bool(file.error)
            read = self.say("entries", file=file.name, count=file.entries, scope=file.model or self.say("every_model"))
            lines.append(self.say("error", what=file.error) if file.error else read)
            lines += [self.say("problem", what=problem) for problem in file.problems]
        yield Heading(self.say("manuals"))
        yield Bullets(lines or [self.say("no_manuals")])

    def proposals(self) -> Iterator[Block]:
        if proposals := self._site.proposals():
            yield Heading(self.say("unrecognised"))
        for proposal in proposals:
            if proposal.error:
                self.errors += 1
                yield Paragraph(self.say("error", what=proposal.error))
            else:
                yield Paragraph(self.say("paste" if proposal.toml else "unused", file=proposal.name))
            if proposal.toml:
                self.unused += 1
                yield Listing(proposal.toml)

    def gaps(self) -> Iterator[Block]:
        gaps = {
            "uncovered_codes": uncovered_codes(self.floor),
            "missing_parts": missing_parts(self.floor),
            "unlisted_machines": unlisted_machines(self.floor),
            "unused_folders": unused_manual_folders(self.floor),
        }
        lines = [self.say(key, count=len(items), items=self._some(items)) for key, items in gaps.items() if items]
        if self.floor.roster.machines:
            lines += [each.text(self._language) for each in self.floor.blind_spots()]
        if self.floor.has("alarms", "code") and not self.floor.has("alarms", "severity"):
            lines.append(self.say("no_severity"))
        yield Heading(self.say("gaps"))
        yield Bullets(lines or [self.say("no_gaps")])

    def _some(self, items: Sequence[str]) -> str:
        return Wording(self._language, "").some(items, _MOST_ITEMS)
