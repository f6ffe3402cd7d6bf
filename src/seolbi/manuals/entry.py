"""The unit of search: one alarm or one procedure, in the manual's own words."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Entry:
    file: str  # relative to the plant folder, with forward slashes
    section: str  # the heading, with its code
    text: str  # everything under the heading, verbatim
    page: int | None = None
    model: str = ""  # the folder under manuals/; "" applies to every machine
    codes: tuple[str, ...] = ()  # the codes that this entry is about, not those it mentions
    kind: Literal["alarm", "procedure", "other"] = "other"
    # Verbatim stretches of `text` without their labels; "" where the manual does not mark them.
    cause: str = ""
    remedy: str = ""
    parts: str = ""
    duration: str = ""


@dataclass(frozen=True)
class Listing:
    """An entry, with what else it is found by."""

    entry: Entry
    symptom: str
    chapters: str  # the headings above it
