"""What reading a file turns up besides its rows."""

from dataclasses import dataclass, field

from seolbi.messages import Message

_PROBLEMS_SHOWN = 10
_DOUBTS_KEPT = 1000


@dataclass(frozen=True)
class Doubt:
    """Something unread that may hide a fault."""

    reason: Message
    machine: str = ""  # as written; one that is empty or fits no machine means any
    row_text: str = ""  # where cells are out of place: every machine named in it is in doubt too


@dataclass
class Flaws:
    skipped: int = 0
    skipped_rows: list[Message] = field(default_factory=list)
    unread_cells: list[Message] = field(default_factory=list)
    doubts: dict[tuple[str, str], Doubt] = field(default_factory=dict)

    def skip(self, reason: Message) -> None:
        self.skipped += 1
        if len(self.skipped_rows) < _PROBLEMS_SHOWN:
            self.skipped_rows.append(reason)

    def note(self, problem: Message) -> None:
        if len(self.unread_cells) < _PROBLEMS_SHOWN:
            self.unread_cells.append(problem)

    def doubt(self, reason: Message, machine: str = "", row_text: str = "") -> None:
        if len(self.doubts) >= _DOUBTS_KEPT:  # too many to tell apart, so they count for all
            machine = row_text = ""
        self.doubts.setdefault((machine, row_text), Doubt(reason, machine, row_text))
