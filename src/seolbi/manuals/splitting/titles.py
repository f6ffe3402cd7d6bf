"""The codes that a heading, the start of a line or a table cell may be about."""

import re
from dataclasses import dataclass
from typing import Literal

from seolbi.manuals.splitting.words import TITLES, any_of, finder
from seolbi.manuals.subcodes import ANY_SUBCODE
from seolbi.plant.codes import code_key, normalise

ABOUT_ALARMS = finder("alarm", "trouble")
DOCUMENT = finder("document")

_ALARM_WORD, _NUMBERING = any_of(TITLES["alarm"]), any_of(TITLES["numbering"])
# `ERROR-12` and `Error12` are codes as they stand.
_NAMING = rf"(?:{_ALARM_WORD}(?: ?{_NUMBERING})?|{_NUMBERING})(?:[ .:#]+|(?<![A-Za-z]))"
_NAMED = re.compile(_NAMING + r"[\[(]?")
_NAMED_LATER = re.compile(rf"(?<!\w){_NAMING}(?=[A-Z]*-?\d{{2}})")
_DECORATION = re.compile(r"[^\w\[(【<]*")
_SECTION_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})+\.?|\(?\d{1,2}[.)]|제 ?\d+ ?[장절]\.?|[가-하][.)]) +")
_OPENING = re.compile(r"[\[(【<] ?")
_ONE = r"(?:(?:[A-Z]{1,3}|Err?)\.? (?=\d{2,}(?![\w.])))?[A-Za-z0-9]+(?:[-_.][A-Za-z0-9]+)*"
_CODE = re.compile(rf"{_ONE}(?: ?\[\d+(?: *[-~,] *\d+)*\]| ?{ANY_SUBCODE}|(?<=\d) ?~ ?[A-Za-z]*[-.]?\d+)?")
_AND = re.compile(r" ?[,/&] ?| (?:and|or|및|또는) |\n")
_APART = re.compile(r"\s*$|\s*[:|\])】>(\[]|\s+[-=→]+\s|\t|\s{2}")
_LETTERS = re.compile(r"(?:E\.|Er[-.])?(?=.*[A-Z])(?![A-Z][a-z]{2})[A-Za-z]{1,3}(?:[-.]?[A-Za-z]{1,2})?")
_WORD = re.compile(r"[a-z]{3}[A-Za-z]|[a-z][A-Z]{2}.*[a-z]")
_SHORT_NUMBER = re.compile(r"\d\d?(?: ?: | [-=] )")  # a code only in a list of alarms
_QUANTITY = re.compile(r"\d+(?:\.\d+)?(?:[VAWHhD]|[kK][Wg]|mm|Hz|st|nd|rd|th)|[vV]\d+(?:\.\d+)+")
_PROCEDURE = re.compile(
    rf"(?<![A-Za-z]){any_of(TITLES['procedure_prefixes'])}"
    r"(?: ?\d+|[-_](?:[가-힣]+\d*|[A-Za-z0-9]+))(?:-[A-Za-z0-9]+|(?<![0-9])-[가-힣]+|(?<=[a-z])_[a-z]{3,})*"
)
_DOCUMENT_NUMBER = re.compile(rf"{any_of(TITLES['document_number'])}[ .:|]+")
_BRACKETED_LAST = re.compile(r"[\[(]([^()]{2,40})[\])]\s*$")
# What a spreadsheet leaves of a failed formula, or of a code that it took for a number.
_SPOILT = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|[\d.]+[Ee]\+\d+")
_NEVER = frozenset(map(code_key, TITLES["never_codes"]))

Form = Literal["procedure", "named", "shaped", "plain"]


@dataclass(frozen=True)
class Claim:
    """Codes that a title starts with. Whether they are codes depends on their form and on what follows.

    `SOP-12` is a procedure, `Alarm 12` is named, `E-12` is shaped, and `OCD` and `1232` are plain.
    """

    codes: tuple[str, ...]
    form: Form
    rest: str
    leads: bool = True  # False for "주축 진동 과다 (E-4072)" and "문서 번호: SOP-12"

    @property
    def set_apart(self) -> bool:
        return _APART.match(self.rest) is not None

    @property
    def prefix(self) -> str:
        return re.split(r"\d", code_key(self.codes[0]))[0]


def opening_claim(text: str) -> Claim | None:
    title = _undecorated(text)
    if (label := _DOCUMENT_NUMBER.match(title)) and (number := _PROCEDURE.match(title, label.end())):
        return Claim((number[0],), "procedure", "", leads=False)
    if procedure := _PROCEDURE.match(title):
        return Claim((procedure[0],), "procedure", title[procedure.end() :])
    if named := _NAMED.match(title):
        return _claim(title[named.end() :], named=True)
    return _claim(title)


def heading_claim(text: str) -> Claim | None:
    """A heading may also end with its code, or name it on the way."""
    opening = opening_claim(text)
    if opening and opening.form != "plain":
        return opening
    title = _undecorated(text)
    bracketed, named = _BRACKETED_LAST.search(title), _NAMED_LATER.search(title)
    later = opening_claim(bracketed[1] if bracketed else title[named.start() :] if named else "")
    if later and not (bracketed and later.rest.strip()):
        return Claim(later.codes, later.form, "", leads=False)
    return opening


def cell_codes(cell: str) -> tuple[str, ...]:
    """Under a header that says so, anything short is a code."""
    text = re.sub(r"^(\d+)\.0$", r"\1", _unemphasised(cell).strip(" '[("))
    if _SPOILT.fullmatch(text):
        return ()
    claim = opening_claim(text)
    if not claim or claim.form == "plain":
        claim = _claim(text, named=True) or claim
    if claim:
        return claim.codes
    return (text,) if re.fullmatch(r"[A-Za-z0-9][!-~]{0,11}", text) else ()


def without_alarm_word(typed: str) -> str:
    """`Alarm 9` is `9`."""
    text = normalise(typed).strip()
    named = _NAMED.match(text)
    return text[named.end() :] if named else text


def _unemphasised(text: str) -> str:
    return re.sub(r"\*\*|`|\b_+|_+\b", "", normalise(text))


def _undecorated(text: str) -> str:
    # A circled step number would turn into a digit.
    title = _unemphasised(re.sub(r"[①-⑳]", "", text))
    for mark in (_DECORATION, _SECTION_NUMBER, _OPENING):
        if match := mark.match(title):
            title = title[match.end() :]
    return title


def _claim(text: str, *, named: bool = False) -> Claim | None:
    first = _CODE.match(text)
    form = _form(first[0], named=named) if first else None
    if first and not form and _SHORT_NUMBER.match(text):
        form = "plain"
    if not first or not form:
        return None
    codes, end = [first[0]], first.end()
    while (joint := _AND.match(text, end)) and (more := _CODE.match(text, joint.end())):
        if _form(more[0], named=named) != form or more[0].isalpha() != first[0].isalpha():
            break
        codes.append(more[0])
        end = more.end()
    if re.match(r"[가-힣%°]|,\d", text[end:]) and not (named and text[end] == "번"):
        return None  # a particle or a unit: part of a sentence
    return Claim(tuple(codes), form, text[end:])


def _form(code: str, *, named: bool) -> Form | None:
    if code_key(code) in _NEVER or len(code) > 40:
        return None
    if not any(map(str.isdigit, code)):
        return "plain" if len(code) > 1 and _LETTERS.fullmatch(code) else None
    if named:
        return "named"
    if _QUANTITY.fullmatch(code) or (_WORD.search(code) and not ABOUT_ALARMS.match(code)):
        return None
    if code[0].isalpha() or "[" in code or code.startswith("0x"):
        return "shaped"
    return "plain" if re.fullmatch(r"[0-9A-F]{3,}(?:-\d+)?(?: ?~ ?\d+)?", code) else None
