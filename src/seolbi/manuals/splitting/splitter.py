"""Which sections of a manual are entries, and of what kind."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from seolbi.manuals.blocks import Block
from seolbi.manuals.entry import Entry, Listing
from seolbi.manuals.splitting.labels import EXPLAINING, Line, marked_stretches, trimmed
from seolbi.manuals.splitting.outline import DIAGNOSING, STEP, Section, outline
from seolbi.manuals.splitting.tables import Grid
from seolbi.manuals.splitting.titles import ABOUT_ALARMS, DOCUMENT, Claim, opening_claim
from seolbi.manuals.splitting.words import finder
from seolbi.messages import Message, message
from seolbi.plant.codes import code_key

Kind = Literal["alarm", "procedure", "other"]

_PROCEDURE, _TASK = finder("procedure"), finder("task")
_LONGEST_SECTION = 120
_LONGEST_SUMMARY = 200
_SIBLINGS_SAMPLED = 60


@dataclass(frozen=True)
class Manual:
    listings: list[Listing]
    problems: list[Message]


def split(blocks: Iterable[Block], file: str, model: str = "") -> Manual:
    splitter = _Splitter(file, model)
    root = outline(blocks, PurePosixPath(file).stem)
    listings = _without_summaries(list(splitter.document(root)))
    return Manual(listings, splitter.problems if listings else [message("manuals.empty", file=file)])


class _Splitter:
    def __init__(self, file: str, model: str) -> None:
        self._file, self._model = file, model
        self.problems: list[Message] = []

    def document(self, root: Section) -> Iterator[Listing]:
        named = root.claim or opening_claim(root.title)
        claims = [s.claim for s in root.descendants() if s.claim and s.claim.form == "procedure"]
        own = {code: None for claim in claims for code in claim.codes}
        if named and named.form in ("shaped", "named") and self._is_one_alarm(root, named):
            yield from self._entry(root, root.children, "alarm", named.codes, [])
            return
        if not (named and named.form == "procedure") or len(own) > 1:
            yield from self._section(_titled(root), [])
            return
        # The file is one procedure. Its name is the code unless the text gives another.
        first = root.children[0] if root.children and not _text(root.lines) else None
        if first and not first.role and (len(root.children) == 1 or first.claim):
            root = replace(first, children=first.children + root.children[1:])
        codes = tuple(own) if own and not code_key(root.title).startswith(code_key(named.codes[0])) else named.codes
        shown = code_key(codes[0]) in code_key(root.title)
        root = root if shown else replace(root, title=f"{codes[0]} {root.title}")
        yield from self._entry(root, root.children, "procedure", codes, [])

    def _is_one_alarm(self, root: Section, named: Claim) -> bool:
        """A file that has its code in its name alone."""
        sections = [root, *root.descendants()]
        roles = [role for section in sections for role in section.roles]
        is_alone = roles.count("remedy") == 1 and not any(s.claim or s.tables for s in sections)
        return is_alone and code_key(named.codes[0]) != code_key(self._model) and not DOCUMENT.search(root.title)

    def _section(self, section: Section, above: Sequence[Section]) -> Iterator[Listing]:
        claim = section.claim if above and self._is_code(section, above) else None
        path = [*above, section]
        is_titled_inside = not above and len(section.children) == 1 and not _text(section.lines)
        if claim or (_is_procedure(section) and not is_titled_inside):
            apart = [child for child in section.children if self._stands_alone(child, path, claim)]
        else:
            apart = [child for child in section.children if not _is_part_of(section, child)]
        taken = set(apart)
        kept = [child for child in section.children if child not in taken]
        yield from self._entry(section, kept, _kind(section, claim, above), claim.codes if claim else (), above)
        for child in apart:
            yield from self._section(child, path)

    def _is_code(self, section: Section, above: Sequence[Section]) -> bool:
        claim = section.claim
        if not claim or code_key(claim.codes[0]) == code_key(self._model):
            return False
        if section.from_line or claim.form in ("procedure", "named"):
            return True
        explained = _is_explained(section)
        if not explained and (DOCUMENT.search(section.title) or any(map(_holds_alarms, section.descendants()))):
            return False
        expected = explained or any(ABOUT_ALARMS.search(s.title) for s in above)
        if claim.form == "shaped":
            if code_key(claim.codes[0]) == code_key(above[0].title) and claim.rest.strip():
                return True  # a file of its own for each alarm
            is_document_title = len(above) == 1 and len(above[0].children) == 1 and section.children
            return explained or (not is_document_title and (claim.leads or expected))
        if explained and (claim.set_apart or claim.codes[0][0].isdigit()):
            return True
        siblings = [s for s in above[-1].children[:_SIBLINGS_SAMPLED] if not s.role]
        codes = {s.claim.codes for s in siblings if s.claim}
        return expected and len(codes) > 1 and len(codes) * 3 >= len(siblings) * 2

    def _stands_alone(self, child: Section, path: Sequence[Section], parent: Claim | None) -> bool:
        """An entry keeps its sub-sections, except those that are entries in their own right."""
        if child.claim and self._is_code(child, path):
            is_series = parent is not None and child.claim.prefix == parent.prefix
            return is_series or child.claim.form in ("procedure", "named") or _is_explained(child)
        return any(map(_holds_alarms, child.descendants()))

    def _entry(
        self,
        section: Section,
        kept: Sequence[Section],
        kind: Kind,
        codes: tuple[str, ...],
        above: Sequence[Section],
    ) -> Iterator[Listing]:
        parts = [section, *(s for child in kept for s in (child, *child.descendants()))]
        lines = [line for part in parts for line in _lines(part, with_heading=part is not section)]
        fields = marked_stretches(lines)
        rows: list[Listing] = []
        for table in (table for part in parts for table in part.tables):
            grid = Grid(table, of_alarms=not table.text or _expects_alarms(section, above))
            if kind == "other" or not table.text:
                listed = grid.has_codes or grid.has_symptoms or not table.text
                if listed:
                    lines = [line for line in lines if line.text is not table.text]
            else:
                listed = grid.has_codes and grid.explains
            if listed and not grid.is_contents:
                rows += self._rows(grid, codes, [*above, section])
            elif grid.explains:
                fields = grid.fields() | fields
        text = _text(lines)
        if text or (codes and len(kept) == len(section.children)):
            yield self._listing(section.title, text or section.title, section.heading.page, codes, kind, fields, above)
        yield from rows

    def _rows(self, grid: Grid, owner: tuple[str, ...], above: Sequence[Section]) -> Iterator[Listing]:
        if not grid.has_codes and not grid.has_symptoms:
            self.problems.append(message("manuals.no_code_column", file=self._file))
        uncoded = Counter[bool]()
        for record in grid.records():
            codes = record.codes
            if owner and all(code.isdigit() and len(code) < len(owner[0]) for code in codes):
                codes = tuple(f"{owner[0]}[{code}]" for code in codes)
            uncoded[grid.has_codes and not codes] += 1
            title = f"{', '.join(codes)} {record.title}".strip()
            kind: Kind = "alarm" if codes else "other"
            yield self._listing(title, "\n".join(record.lines), record.page, codes, kind, record.fields, above)
        if uncoded[True]:
            self.problems.append(message("manuals.rows_without_code", file=self._file, count=uncoded[True]))

    def _listing(
        self,
        title: str,
        text: str,
        page: int | None,
        codes: tuple[str, ...],
        kind: Kind,
        fields: dict[str, str],
        above: Sequence[Section],
    ) -> Listing:
        if len(above) > 1 and codes and codes[0].isdigit() and len(codes[0]) < 3:
            title = f"{title} ({above[-1].title})"  # a manual may count from 1 in each of its lists
        entry = Entry(
            file=self._file,
            section=title if len(title) <= _LONGEST_SECTION else f"{title[: _LONGEST_SECTION - 1]}…",
            text=text,
            page=page,
            model=self._model,
            codes=codes,
            kind=kind,
            cause=fields.get("cause", ""),
            remedy=fields.get("remedy", ""),
            parts=fields.get("parts", ""),
            duration=fields.get("duration", ""),
        )
        chapters = (s.title for s in above)
        return Listing(entry, fields.get("symptom", ""), "\n".join(chapters))


def _titled(root: Section) -> Section:
    """A lone line above the first entry is the manual's title."""
    text = _text(root.lines)
    if not root.children or root.tables or "\n" in text or len(text) > _LONGEST_SECTION or text.endswith("."):
        return root
    return replace(root, title=f"{root.title} {text}".strip(), lines=[])


def _lines(section: Section, *, with_heading: bool) -> list[Line]:
    """A line that starts an entry often says all there is, so it is part of the text."""
    says_more = section.from_line and (section.heading.labels or len(section.title) > _LONGEST_SECTION)
    return [section.heading, *section.lines] if with_heading or says_more else section.lines


def _text(lines: Iterable[Line]) -> str:
    return trimmed([line.text for line in lines])


def _is_explained(section: Section) -> bool:
    if EXPLAINING.intersection(section.roles):
        return True
    grids = (Grid(table, of_alarms=False) for table in section.tables)
    return any(grid.explains and not grid.has_codes for grid in grids)


def _holds_alarms(section: Section) -> bool:
    claim = section.claim
    return claim is not None and (section.from_line or claim.form == "named" or _is_explained(section))


def _expects_alarms(section: Section, above: Sequence[Section]) -> bool:
    """By the nearest heading: a file of alarms also has tables of other things."""
    is_title = len(above) < 2 and (not above or len(above[0].children) == 1)
    return any(ABOUT_ALARMS.search(s.title) for s in [section, *(above if is_title else above[2:])])


def _is_part_of(section: Section, child: Section) -> bool:
    labelled = not DOCUMENT.search(section.title) and DIAGNOSING.intersection(section.roles)
    return bool(child.role and labelled) and not any(
        s.claim or s.tables for s in (child, *child.descendants()) if not s.role
    )


def _is_procedure(section: Section) -> bool:
    """One job with its sub-sections, and not a chapter of several."""
    if DOCUMENT.search(section.title) or "cause" in section.roles or section.role:
        return False
    if "steps" in section.roles:
        return True
    if not _names_job(section) or sum(_names_job(c) and not _is_stage(c) for c in section.children) > 1:
        return False
    lines = (line for s in (section, *section.descendants()) for line in s.lines)
    return bool(_PROCEDURE.search(section.title)) or any(STEP.match(line.text) for line in lines)


def _names_job(section: Section) -> bool:
    return not section.role and bool(_PROCEDURE.search(section.title) or _TASK.search(section.title))


def _is_stage(section: Section) -> bool:
    return re.match(r"(?i)step ?\d|\d+ ?단계", section.title) is not None


def _kind(section: Section, claim: Claim | None, above: Sequence[Section]) -> Kind:
    if claim and claim.form == "procedure":
        return "procedure"
    if not claim:
        return "procedure" if _is_procedure(section) else "other"
    is_alarm = claim.form == "named" or any(ABOUT_ALARMS.search(s.title) for s in (section, *above[-1:]))
    return "procedure" if _is_procedure(section) and not is_alarm and "remedy" not in section.roles else "alarm"


def _without_summaries(listings: list[Listing]) -> list[Listing]:
    """A list of codes and names is a table of contents where the file goes on to explain them."""
    explained = {code_key(c) for item in listings if item.entry.cause or item.entry.remedy for c in item.entry.codes}
    described = {code_key(c) for item in listings if item.entry.text != item.entry.section for c in item.entry.codes}

    def is_summary(entry: Entry) -> bool:
        if not entry.codes or entry.cause or entry.remedy or len(entry.text) > _LONGEST_SUMMARY:
            return False
        return set(map(code_key, entry.codes)) <= (described if entry.text == entry.section else explained)

    return [item for item in listings if not is_summary(item.entry)]
