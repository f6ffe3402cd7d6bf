"""What a repair needs and costs: the parts and hours that a manual entry names, priced by the plant."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from seolbi.plant.codes import CodeBook, code_shaped, normalise

_NUMBER = r"\d+(?:\.\d+)?"
_PIECES = r"(?:개(?![월소])|ea\b|ea(?![a-z])|pcs?\b|pieces?\b|sets?\b|세트|매|본|통|장|조(?![가-힣]))"
_MEASURE = r"(?!\.?\d|\s?(?:mm|cm|m|%)(?![a-z])|\s?[x×*]\s?\d)"
_QUANTITY_AFTER = re.compile(
    rf"(?:(?<![a-z0-9])(?<!\d )[x×*]|수량\s*:?|qty\.?\s*:?|quantity\s*:?)\s*({_NUMBER}){_MEASURE}"
    rf"|(?<![\w.-])({_NUMBER})\s*{_PIECES}|\|\s*(\d{{1,2}})\s*\|",
    re.IGNORECASE,
)
_BESIDE = re.compile(r"[가-힣]{0,2}\s*|(?:\s+\S+){1,2}\s*")
_GLUED = re.compile(r"(?<![A-Za-z0-9-])([A-Za-z0-9-]*\d)([xX]\d{1,3})(?![A-Za-z0-9])")
_QUANTITY_BEFORE = re.compile(rf"(?<![\w.-])({_NUMBER})\s*(?:[x×*]|{_PIECES}(?:의| of)?)\s*$", re.IGNORECASE)
_ITEM_END = re.compile(r"[\n;+/]|[,.](?=\s)(?!\s*(?:수량|qty|quantity|\d+\s*(?:개|ea)))|\band\b|\s및\s", re.IGNORECASE)
_HOURS = r"시간|hours?|hrs?|h"
_MINUTES = r"분|minutes?|mins?|m"
_SPAN = re.compile(
    rf"(?:(?P<hours>{_NUMBER})\s*(?:{_HOURS})(?![a-z])\s*(?P<half>반)?,?\s*(?:and\s*)?)?"
    rf"(?:(?P<minutes>{_NUMBER})\s*(?:{_MINUTES})(?![a-z]))?",
    re.IGNORECASE,
)
_RANGE_JOINT = re.compile(r"\s*(?:[~-]|to|에서)\s*")
_CLOCK = re.compile(r"(\d+):([0-5]\d)")


@dataclass(frozen=True)
class Need:
    code: str
    quantity: float = 1
    listed: bool = True  # False: the manual names it and the parts table lacks it


def needs_in(text: str, parts_field: str, parts: CodeBook) -> list[Need]:
    """Each part once, however often the entry mentions it; a stated quantity beats a bare mention."""
    found: dict[str, Need] = {}
    stated: set[str] = set()
    for passage, is_parts_field in ((_spaced(parts_field, parts), True), (_spaced(text, parts), False)):
        mentions = [
            (m.start, m.end, m.codes[0], True)
            for m in parts.find(passage)
            # Outside the parts list, a short number or a plain word is prose even if some part has that code.
            if len(m.codes) == 1 and (is_parts_field or _is_distinctive(passage[m.start : m.end], m.codes[0]))
        ]
        if is_parts_field:
            mentions += [
                (m.start, m.end, m.codes[0], False)
                for m in code_shaped(passage)
                if not re.match(r"(?i)\d*x\d", m.codes[0]) and not _shares_item(passage, m.start, mentions)
            ]
        mentions.sort()
        for index, (start, end, code, listed) in enumerate(mentions):
            following = mentions[index + 1][0] if index + 1 < len(mentions) else len(passage)
            gap = _ITEM_END.split(passage[mentions[index - 1][1] if index else 0 : start])
            # With no comma since the last code, a quantity before this one was that code's.
            before = gap[-1] if index == 0 or len(gap) > 1 else ""
            quantity = _quantity(before, passage[end:following], in_prose=not is_parts_field)
            if code not in found or (quantity is not None and code not in stated):
                found[code] = Need(code, 1 if quantity is None else quantity, listed)
            if quantity is not None:
                stated.add(code)
    return list(found.values())


def _is_distinctive(written: str, code: str) -> bool:
    return (len(written) >= 4 and written == code) if written.isdigit() or written.isalpha() else True


def _shares_item(passage: str, position: int, mentions: Iterable[tuple[int, int, str, bool]]) -> bool:
    """A size or grade beside a known part ("OIL-01 ISO VG32") is not a second part."""
    return any(
        not re.search(r"[,\n;+/]|\band\b|\s및\s", passage[min(position, end) : max(position, start)])
        for start, end, _, _ in mentions
    )


def names_parts(parts_field: str) -> bool:
    return not re.fullmatch(r"(?i)\W*(?:(?:해당|필요)? ?없음|불필요|none|n/?a|no parts)?\W*", parts_field)


def _spaced(text: str, parts: CodeBook) -> str:
    """`BRG-002x2` as `BRG-002 x2`, unless that is a part's whole code."""
    return _GLUED.sub(
        lambda m: f"{m[1]} {m[2]}" if parts.matches(m[1]) and not parts.matches(m[0]) else m[0],
        normalise(text),
    )


def _quantity(before: str, after: str, *, in_prose: bool) -> float | None:
    after = _ITEM_END.split(after)[0][:60]
    match = _QUANTITY_AFTER.search(after)
    # In a sentence, a count further on is of something else: "BRG-002를 빼고 볼트 8개를 조인다".
    if match and (not in_prose or _BESIDE.fullmatch(re.sub(r"\(.*?\)|[()|:,]", "", after[: match.start()]))):
        return float(match[1] or match[2] or match[3])
    match = _QUANTITY_BEFORE.search(before)
    return float(match[1]) if match else None


def hours_in(duration: str, context: str = "") -> float | None:
    """`3시간 30분`, `90분`, `1.5 h`, `1:30`. Of a range, the upper end.

    A bare number takes its unit from its label in `context`, as in `소요시간(분): 90`, or else is not known.
    """
    text = normalise(duration).strip()
    if re.fullmatch(_NUMBER, text):
        label = rf"(?im)(?:[(\[]({_HOURS}|{_MINUTES})[)\]]|\b(hours|minutes))[\s:*]*{re.escape(text)}\s*$"
        text += unit[1] or unit[2] if (unit := re.search(label, normalise(context))) else ""
    if clock := _CLOCK.fullmatch(text):
        return int(clock[1]) + int(clock[2]) / 60
    hours, end = None, 0
    for span in _SPAN.finditer(text):
        if span.group() and (hours is None or _RANGE_JOINT.fullmatch(text[end : span.start()])):
            hours = float(span["hours"] or 0) + (0.5 if span["half"] else 0) + float(span["minutes"] or 0) / 60
            end = span.end()
    return hours


def known_sum(amounts: Iterable[float | None]) -> float | None:
    """The sum of what is known, and None rather than 0 where nothing is."""
    known = [amount for amount in amounts if amount is not None]
    return round(sum(known), 2) if known else None


def times(quantity: float | None, price: float | None) -> float | None:
    return None if quantity is None or price is None else round(quantity * price, 2)
