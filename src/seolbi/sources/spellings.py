"""Every machine that a plant's tables name, and which spellings mean which machine."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from seolbi.messages import Message, message
from seolbi.plant.codes import CodeBook, code_key, normalise, zeroless_key
from seolbi.plant.records import Equipment
from seolbi.sources.doubts import Doubt

_LOOKALIKES = str.maketrans("OIL", "011", "-")
_NUMBERED = re.compile(r"(\D{2,})([0-9]{1,4})\D*")


def _is_short_for(key: str, name: str) -> bool:
    """The same number, after a part of the same words."""
    short, full = _NUMBERED.fullmatch(key), _NUMBERED.fullmatch(name)
    return bool(short and full and short[1] in full[1] and int(short[2]) == int(full[2]))


class Lookup:
    def __init__(self, machines: Sequence[Equipment]) -> None:
        self._machines = machines
        self._book = CodeBook(machine.id for machine in machines)
        self._ids = set(self._book.codes)

    def fitting(self, written: str) -> Sequence[str]:
        """By id, else by name or alias."""
        if written in self._ids:
            return (written,)
        return self._book.matches(written) or list(self._by_name.get(code_key(written), ()))

    def suspects(self, written: str) -> set[str]:
        """Whichever machines it may stand for: `CNC-001 주축`, `CNC-OO1`, `가류#3`, a shared name, a whole line."""
        text = normalise(written)
        ids = [code for mention in self._book.find(text) for code in mention.codes]
        names = [code_key(name) for mention in self._names.find(text) for name in mention.codes]
        key = code_key(written)
        alike = self._by_look.get(key.translate(_LOOKALIKES), ())
        names += [name for name in self._by_name if _is_short_for(key, name)]
        return {*self.fitting(written), *ids, *alike, *(id for name in names for id in self._by_name[name])}

    @cached_property
    def _by_look(self) -> dict[str, set[str]]:
        by_look = defaultdict(set)
        for machine in self._machines:
            for label in filter(None, (machine.id, machine.line)):
                by_look[code_key(label).translate(_LOOKALIKES)].add(machine.id)
        return by_look

    @cached_property
    def _names(self) -> CodeBook:
        return CodeBook(name for machine in self._machines for name in (machine.name, *machine.aliases))

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        by_name = defaultdict(set)
        for machine in self._machines:
            for name in (machine.name, *machine.aliases):
                by_name[code_key(name)].add(machine.id)
        by_name.pop("", None)
        return by_name


class Spellings:
    def __init__(self, listed: Sequence[Equipment], written: Mapping[str, str]) -> None:
        """`written`: each spelling in the other tables, with the name beside it or ""."""
        self._written = written
        self._listed = Lookup(listed)
        self._unlisted: dict[str, Equipment] = {}
        self._ids: dict[str, str] = {}
        # Those with names go first, since another table may know them by nothing else.
        self._place([spelling for spelling, name in written.items() if name], self._listed)
        named = Lookup([*listed, *self._unlisted.values()]) if self._unlisted else self._listed
        self._place([spelling for spelling, name in written.items() if not name], named)
        self._unlisted_ids = {machine.id for machine in self._unlisted.values()}
        self.machines = (*listed, *sorted(self._unlisted.values(), key=lambda machine: machine.id))

    def id_of(self, spelling: str) -> str:
        return self._ids[spelling]

    def has(self, spelling: str) -> bool:
        return spelling in self._ids

    def of(self, ids: Collection[str]) -> list[str]:
        wanted = set(ids)
        return [spelling for spelling, id in self._ids.items() if id in wanted]

    def in_doubt(self, doubts: Iterable[Doubt], ids: Collection[str]) -> dict[str, Message]:
        reasons: dict[str, Message] = {}
        for doubt in doubts:
            fitting, text = set(self._all.fitting(doubt.machine)), code_key(doubt.row_text)
            if fitting & self._unlisted_ids:
                fitting |= self._listed.suspects(doubt.machine)
            for id in ids:
                if id not in reasons and (not fitting or id in fitting or (text and code_key(id) in text)):
                    reasons[id] = doubt.reason
        return reasons

    def stray_alarms(self, file: str, active: Iterable[str]) -> list[Doubt]:
        """Active alarms that went to an unlisted machine, but may well belong to a listed one."""
        return [
            Doubt(message("sources.stray_alarm", file=file, value=spelling[:60]), suspect)
            for spelling in active
            if self._ids[spelling] in self._unlisted_ids
            for suspect in sorted({*self._listed.suspects(spelling), *self._listed.fitting(self._written[spelling])})
        ]

    def _place(self, spellings: list[str], known: Lookup) -> None:
        for spelling in spellings:
            if len(fitting := known.fitting(spelling)) == 1:
                self._ids[spelling] = fitting[0]
            else:
                machine = Equipment(spelling, self._written[spelling], listed=False)
                self._ids[spelling] = self._unlisted.setdefault(zeroless_key(spelling), machine).id

    @cached_property
    def _all(self) -> Lookup:
        return Lookup(self.machines)
