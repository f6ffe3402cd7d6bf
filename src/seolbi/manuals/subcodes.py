"""Codes that stand for several: `8003[100 - 111]`, `8010[xx]` and `E-101 ~ E-105`."""

import re

from seolbi.plant.codes import normalise

ANY_SUBCODE = r"\[(?:[xX]+|[nN]+|\*+)\]"
_WIDEST_RANGE = 500
_FAMILY = re.compile(rf"(.+?) ?{ANY_SUBCODE}")
_SUBCODE = re.compile(r"(.+?) ?\[\d+\]")
_SUBCODES = re.compile(r"(.+?) ?\[(\d+(?: *[-~,] *\d+)+)\]")
_RANGE = re.compile(r"(\D*)(\d{1,9}) *~ *\1?(\d{1,9})")


def covered_by(written: str) -> list[str]:
    """The codes that a range or a family stands for; none for a single code."""
    if family := _FAMILY.fullmatch(written):
        return [family[1]]
    if listed := _SUBCODES.fullmatch(written):
        spans = (re.findall(r"\d{1,9}", span) for span in listed[2].split(","))
        return [f"{listed[1]}[{number}]" for span in spans for number in _between(span[0], span[-1])]
    if span := _RANGE.fullmatch(written):
        return [span[1] + number for number in _between(span[2], span[3])]
    return []


def is_family(written: str) -> bool:
    return _FAMILY.fullmatch(written) is not None


def family_of(code: str) -> str | None:
    """`8010` for `8010[7]`."""
    match = _SUBCODE.fullmatch(normalise(code).strip())
    return match[1] if match else None


def _between(first: str, last: str) -> list[str]:
    if not 0 <= int(last) - int(first) <= _WIDEST_RANGE:
        return [first, last]
    return [str(number).zfill(len(first)) for number in range(int(first), int(last) + 1)]
