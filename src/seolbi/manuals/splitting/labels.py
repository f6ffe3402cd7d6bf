"""Labels such as 원인 and Remedy, and the stretches of an entry that they mark."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from seolbi.manuals.splitting.words import LABELS, any_of, squeezed

EXPLAINING = frozenset({"cause", "remedy"})
_SHORT = frozenset({"parts", "duration"})
_ROLES = {squeezed(word): role for role, words in LABELS.items() for word in words}
_MARKS = r"[\s>#|•·∙◦○●■□▶▷►◆◇※☞→+\-–]"
_ORDINAL = r"(?:\(?\d{1,2}(?:\.\d{1,2})*[.)]?|[가나다라마바사][.)]|[①-⑳])"
_LABEL = re.compile(
    rf"(?:{_MARKS}|\*\s){{0,24}}(?P<open>[*_]{{0,3}})(?:{_ORDINAL}\s*)?(?P<bracket>[*_]{{0,3}}[\[【<(]?)\s?"
    r"(?P<word>[^\W\d_][^\d:：\[\]【】<>()*_|\t\-–]{0,27})(?:\d{1,2}\s?)?(?:\([^()]{1,16}\)\s?)?"
    r"(?P<close>[\]】>)]?[*_]{0,3})\s?(?P<end>[:：|\t]|(?<=\s)[-–]\s|$)?"
)
_CLOSING_EMPHASIS = re.compile(r"[*_]{1,3}")
_INLINE = re.compile(
    rf"(?:(?<=\s)[*_]{{0,2}}(?P<any>{any_of(LABELS['cause'] + LABELS['remedy'])})"
    rf"|(?:(?<=\.\s)|(?<=\s[/|]\s)|(?<=,\s))[*_]{{0,2}}"
    rf"(?P<set_off>{any_of(LABELS['parts'] + LABELS['duration'])}))"
    r"[*_]{0,2}\s?[:：](?:\*\*|__)?"
)
_RULE = re.compile(r"\s*([-=_*─])\1{2,}\s*")


@dataclass(frozen=True)
class Label:
    role: str
    start: int
    end: int


@dataclass(frozen=True)
class Line:
    text: str
    page: int | None = None
    level: int = 0  # a heading's; 0 for any other line
    labels: tuple[Label, ...] = ()


def role_of(word: str) -> str | None:
    return _ROLES.get(squeezed(word))


def labels_in(text: str) -> tuple[Label, ...]:
    """The label that starts a line, and those that follow on the same line."""
    first = _leading(text)
    later = _INLINE.finditer(text, first.end if first else 0) if ":" in text or "：" in text else ()
    labels = [Label(_ROLES[squeezed(m["any"] or m["set_off"])], m.start(), m.end()) for m in later]
    return (first, *labels) if first else tuple(labels)


def whole_label(title: str) -> str | None:
    """The role of a heading or cell that is a label and nothing more."""
    label = _leading(title)
    return label.role if label and not title[label.end :].strip() else None


def marked_stretches(lines: Iterable[Line]) -> dict[str, str]:
    """By role. A role that is marked twice has both stretches."""
    found = defaultdict(list)
    for role, stretch in _stretches(lines):
        if text := trimmed(stretch):
            found["remedy" if role == "steps" else role].append(text)
    return {role: "\n".join(texts) for role, texts in found.items()}


def trimmed(lines: list[str]) -> str:
    """Without the empty lines and rules around them."""
    kept = [at for at, line in enumerate(lines) if line.strip() and not _RULE.fullmatch(line)]
    return "\n".join(lines[kept[0] : kept[-1] + 1]).strip() if kept else ""


def _leading(text: str) -> Label | None:
    match = _LABEL.match(text)
    if not match or not (role := role_of(match["word"])):
        return None
    opened = match["open"] or match["bracket"]
    if match["end"] is None and not (match["close"] and (opened or match["close"] == ")")):
        return None
    closing = _CLOSING_EMPHASIS.match(text, match.end()) if opened and not match["close"] else None
    return Label(role, 0, closing.end() if closing else match.end())


def _stretches(lines: Iterable[Line]) -> Iterator[tuple[str, list[str]]]:
    role, level = "", 0
    stretch: list[str] = []
    for line in lines:
        labels = [label for label in line.labels if not _stays_in(role, label, line)]
        # A heading ends a stretch unless it lies under the heading that began it.
        outranked = line.level and not labels and not (0 < level < line.level or role == "steps")
        if outranked or (role == "duration" and not line.text.strip() and trimmed(stretch)):
            yield role, stretch
            role, stretch = "", []
        done = 0
        for label in labels:
            if label.start:
                stretch.append(line.text[done : label.start].rstrip(" /|,"))
            yield role, stretch
            role, level, stretch, done = label.role, line.level, [], label.end
        stretch.append(line.text[done:].rstrip("| ") if done else line.text)
    yield role, stretch


def _stays_in(role: str, label: Label, line: Line) -> bool:
    return label.role == "note" and not line.level and role not in _SHORT
