"""Blocks as a tree of sections. A line that starts with an alarm's code opens one, as a heading does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from seolbi.manuals.blocks import Block, Heading, Paragraph, Table
from seolbi.manuals.splitting.labels import EXPLAINING, Label, Line, labels_in, whole_label
from seolbi.manuals.splitting.titles import ABOUT_ALARMS, DOCUMENT, Claim, heading_claim, opening_claim
from seolbi.manuals.splitting.words import TITLES, any_of, finder

STEP = re.compile(r"\s*(?:\(?\d{1,2}[.)]\s|[①-⑳])")
DIAGNOSING = EXPLAINING | {"symptom"}

_CONTENTS = re.compile(rf"[\W\d]*{any_of(TITLES['contents'])}\W*")
_CONTENTS_LINE = re.compile(r"(?:\.{3}|…|·{3}|\. \. \.|-{4})\s*(?:p\. ?)?\d[\d-]*\s*$|\]\(#[^()]*\)\s*$")
_LISTING, _REFERENCE = finder("listing"), finder("reference")
_SENTENCE_END = re.compile(r"(?:[.!?]|[다요오])\s*$")
_WORDS_ONWARD = re.compile(r"\w.*")
_LINE_LEVEL = 100
_LOOK_AHEAD = 12


@dataclass(eq=False)
class Section:
    title: str
    level: float
    heading: Line
    claim: Claim | None = None
    role: str | None = None  # set where the heading is a label
    from_line: bool = False
    lines: list[Line] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)  # of its labels so far, sub-headings too

    def descendants(self) -> Iterator["Section"]:
        for child in self.children:
            yield child
            yield from child.descendants()


@dataclass(frozen=True)
class _Item:
    line: Line
    title: str = ""
    claim: Claim | None = None
    table: Table | None = None


def outline(blocks: Iterable[Block], name: str) -> Section:
    """The root is the file, under its `name`."""
    items = list(_without_contents([item for block in blocks for item in _items(block)]))
    path = [Section(name, 0, Line(""))]
    for at, item in enumerate(items):
        if item.line.level:
            _open_heading(path, item)
        elif item.claim and not item.claim.leads:
            path[-1].claim = path[-1].claim or item.claim
            path[-1].lines.append(item.line)
        elif item.claim and _starts_entry(items, at, item.claim, path):
            _open_line(path, item, item.claim)
        else:
            path[-1].lines.append(item.line)
            path[-1].tables += [item.table] if item.table else []
        _owner(path).roles += [label.role for label in item.line.labels]
    return path[0]


def _items(block: Block) -> Iterator[_Item]:
    if isinstance(block, Heading):
        role = whole_label(block.title)
        labels = (Label(role, 0, len(block.text)),) if role else ()
        line = Line(block.text, block.page, block.level, labels)
        yield _Item(line, block.title, None if role else heading_claim(block.title))
    elif isinstance(block, Paragraph):
        for text in block.text.split("\n"):
            if block.literal or not text.strip():
                yield _Item(Line(text, block.page))
            else:
                line = Line(text, block.page, labels=labels_in(text))
                yield _Item(line, text, None if STEP.match(text) and _in_prose(text) else opening_claim(text))
    else:
        yield _Item(Line(block.text, block.page), table=block)


def _in_prose(text: str) -> bool:
    return _SENTENCE_END.search(text) is not None


def _without_contents(items: Sequence[_Item]) -> Iterator[_Item]:
    """Drops lines with leaders or links, and the first run of lines under a title such as 목차."""
    listed: int | None = None
    for at, item in enumerate(items):
        if _CONTENTS.fullmatch(item.title):
            listed = 0
        elif listed is not None and not item.line.text.strip():
            listed = None if listed else 0
        elif listed is not None and not (item.line.text.startswith("#") or item.table or _next_role(items, at)):
            listed += 1
        else:
            listed = None
            if not _CONTENTS_LINE.search(item.title):
                yield item


def _owner(path: Sequence[Section]) -> Section:
    return next(section for section in reversed(path) if not section.role)


def _open_heading(path: list[Section], item: _Item) -> None:
    level: float = item.line.level
    role = item.line.labels[0].role if item.line.labels else None
    owner = _owner(path)
    # A label belongs to the entry before it, even where both are headings of one rank.
    if role and (owner.from_line or level == owner.level) and (owner.claim or role in DIAGNOSING):
        level = max(level, owner.level + 0.5)
    _attach(path, Section(item.title, level, item.line, item.claim, role))


def _open_line(path: list[Section], item: _Item, claim: Claim) -> None:
    level: float = _LINE_LEVEL
    if claim.form == "procedure":  # it has chapters of its own, and ends at the next procedure
        earlier = [s.level for s in path if s.from_line and s.level < _LINE_LEVEL]
        level = earlier[0] if earlier else max(s.level for s in path if s.level < _LINE_LEVEL) + 0.25
    title = item.title[: item.line.labels[0].start] if item.line.labels else item.title
    title = re.sub(r"\*\*|`", "", title).strip(" \t-*•■□▶●○#/|:")
    _attach(path, Section(title or claim.codes[0], level, item.line, claim, from_line=True))


def _attach(path: list[Section], section: Section) -> None:
    while path[-1].level >= section.level:
        path.pop()
    path[-1].children.append(section)
    path.append(section)


def _starts_entry(items: Sequence[_Item], at: int, claim: Claim, path: Sequence[Section]) -> bool:
    """Most lines that start with a code only mention it: a part in a list, a wrapped sentence."""
    owner, text = _owner(path), items[at].line.text
    before = items[at - 1].line if at else Line("")
    after_gap = not before.text.strip() or bool(before.level) or not any(map(str.isalnum, before.text))
    if claim.form == "procedure":
        return after_gap and _starts_procedure(items, at, path)
    entry = owner.claim if not DOCUMENT.search(owner.title) or owner.from_line else None
    if entry and entry.codes == claim.codes:
        return False
    if DOCUMENT.search(claim.rest) and not any(item.title for item in items[max(0, at - 4) : at]):
        return False
    if claim.form == "plain" and claim.codes[0].isalpha() and not claim.set_apart and _in_prose(text):
        return False
    role = _next_role(items, at)
    said = DIAGNOSING.intersection(owner.roles)
    begins_again = role in said or (role != "remedy" and "remedy" in said) or (role == "symptom" and said)
    if role in DIAGNOSING and (begins_again or (not said and not (entry and entry.leads and _in_prose(text)))):
        return not said or after_gap or _is_like(text, claim, owner) or not _in_list(text, owner)
    if owner.from_line and owner.level == _LINE_LEVEL:
        wrapped = not (after_gap or before is owner.heading or _in_prose(before.text) or before.text[0] in " \t")
        return _is_like(text, claim, owner) and not wrapped and not (said and _in_prose(text) and not claim.set_apart)
    if any(section.claim and not DOCUMENT.search(section.title) for section in path):
        return False
    return _starts_unlabelled_list(items, at, claim, path)


def _next_role(items: Sequence[_Item], at: int) -> str | None:
    """The first label that explains something, before anything else could start."""
    for item in items[at : at + _LOOK_AHEAD]:
        if item is not items[at] and not item.line.labels and (item.line.level or _is_sure(item.claim)):
            break
        for label in item.line.labels:
            if label.role in DIAGNOSING:
                return label.role
        if item is not items[at] and item.claim:
            break
    return None


def _is_sure(claim: Claim | None) -> bool:
    return claim is not None and claim.form != "plain"


def _lead(text: str) -> str:
    """A line's indent and bullet."""
    return _WORDS_ONWARD.sub("", text)


def _is_like(text: str, claim: Claim, owner: Section) -> bool:
    """Set out as the open entry's first line is. Among labels, the code must be of its series too."""
    if not owner.claim or _lead(text) != _lead(owner.heading.text) or claim.form != owner.claim.form:
        return False
    if claim.form == "plain" and claim.set_apart != owner.claim.set_apart:
        return False
    return not owner.roles or claim.prefix == owner.claim.prefix


def _in_list(text: str, owner: Section) -> bool:
    return bool(_lead(text).strip("[*")) or owner.roles[-1:] == ["parts"]


def _starts_procedure(items: Sequence[_Item], at: int, path: Sequence[Section]) -> bool:
    text = items[at].line.text
    if _in_prose(text) or _REFERENCE.search(text) or any(s.claim and not s.from_line for s in path):
        return False
    following = next((item for item in items[at + 1 : at + _LOOK_AHEAD] if item.title), None)
    alone = not any(section.claim for section in path) or path[-1].level < _LINE_LEVEL
    return bool(following and not following.claim and (alone or STEP.match(following.title) or following.line.labels))


def _starts_unlabelled_list(items: Sequence[_Item], at: int, claim: Claim, path: Sequence[Section]) -> bool:
    section, text = path[-1], items[at].line.text
    before = next((line.text for line in reversed(section.lines) if line.text.strip()), "")
    if section.role or section.roles or _LISTING.search(section.title) or STEP.match(text):
        return False
    if _LISTING.search(before) and not _in_prose(before):
        return False
    titles = [s.title for s in path] + [line.text for line in section.lines[:2]]
    of_alarms = claim.form == "named" or any(map(ABOUT_ALARMS.search, titles))
    peers = 0
    for item in items[at + 1 : at + 3 * _LOOK_AHEAD]:
        if item.line.level and not item.line.labels:
            break
        peers += bool(item.claim and item.claim.form == claim.form and _lead(item.title) == _lead(text))
    titled = claim.set_apart or not _in_prose(text)
    if claim.form == "plain":
        return of_alarms and peers >= 2 and (claim.set_apart or claim.codes[0].isdigit())
    if of_alarms:
        return titled or (peers > 0 and claim.form == "shaped")
    return titled and peers > 0 and not _lead(text).strip() and len(path) == 1
