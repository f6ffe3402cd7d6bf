"""Which machines a phrase means: an id, a name, an alias, a line, a model, a kind, or several that narrow."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Literal

from seolbi.plant.codes import CodeBook, code_key, code_shaped, normalise
from seolbi.plant.glossary import Glossary
from seolbi.plant.records import Equipment

ALL = "all"
Role = Literal["id", "name", "line", "model", "kind", "number"]

_EVERYTHING = re.compile(r"(?i)|\*|all|plant|factory|all (?:equipment|machines|lines)|전체|전부|공장|전체 ?설비")
_LINE_WORD = re.compile(r"(?i)번? ?라인|(?<![a-z])line(?![a-z])")
_SOME_LINE = re.compile(
    r"(?<![A-Za-z0-9])(?:[A-Za-z]\d?|\d{1,2}) ?번? ?라인|(?i:\bline) ?(?:[A-Z]\d?|\d{1,2})(?![A-Za-z0-9])"
)
_WORDED_LINE = re.compile(
    r"(?<![가-힣])(?!전체|모든|어느|무슨|어떤|생산|우리|해당|오프|가이드|데드|다른)([가-힣]{2,3})\d?라인"
)
_SPOKEN = {"A": "에이", "B": "비", "C": "씨", "D": "디", "F": "에프"}
_NUMBERED = re.compile(
    r"(?i)(?<![\d-])(\d{1,4}) ?(?:호기|호|번기|번(?! ?(?:라인|알람|에러|오류)))"
    r"|(?:#|\bno\.? ?|\bunit |\bnumber )(\d{1,4})"
)
_TRAILING_NUMBER = re.compile(
    r"(?i) ?(\d{1,4})(?![\da-z]|\.\d|[대개건회일년월분톤%]|시간| (?:bar|rpm|mm|times|tons?)\b)"
)
_NAME_NUMBER = re.compile(r"(?i)(?:#|\bno\.? ?)?(?<![\d.])(\d{1,4})(?:호기|호|번기|번|(?![\w.]))")
_JOINER = re.compile(r"(?i)[,/&+·]|[와과랑및]|하고|그리고|또는|\b(?:and|or|vs|versus)\b")


@dataclass(frozen=True)
class MachineMention:
    start: int
    end: int
    role: Role
    ids: frozenset[str]  # empty: the plant has no such machine or line


@dataclass(frozen=True)
class Selection:
    """`name` is what a tool takes: the canonical one if `found`, else the words as they were typed."""

    name: str
    ids: tuple[str, ...]  # the machines meant, or else the candidates
    status: Literal["found", "ambiguous", "missing"] = "found"


class Roster:
    def __init__(self, equipment: Sequence[Equipment], glossary: Glossary) -> None:
        self._glossary = glossary
        self.machines = {machine.id: machine for machine in equipment}
        self.ids = CodeBook(self.machines)
        self.lines = self._grouped((machine.line, machine.id) for machine in equipment)
        self.models = self._grouped((machine.model, machine.id) for machine in equipment)

    def select(self, typed: str) -> Selection:
        """Reads a tool's argument, all of which has to be understood."""
        typed = normalise(typed).strip()
        if ids := self.ids.matches(typed):
            return Selection(ids[0], ids) if len(ids) == 1 else Selection(typed, ids, "ambiguous")
        if _EVERYTHING.fullmatch(typed):
            return Selection(ALL, tuple(self.machines))
        if line := self._line_names.resolve(typed):
            return self.selection_of(self._by_line_name[line])
        if "," in typed and not self._term_book.matches(typed):
            parts = [self.select(part) for part in typed.split(",") if part.strip()]
            lost = next((part for part in parts if part.status != "found"), None)
            if parts:
                return lost or self.selection_of(id for part in parts for id in part.ids)
        mentions = self.find(typed)
        stray = [m for m in code_shaped(typed) if not any(k.start < m.end and m.start < k.end for k in mentions)]
        if stray or not mentions:
            return Selection(typed, tuple(self.suggest(typed)), "missing")
        selections = self.combine(typed, mentions)
        lost = next((selection for selection in selections if selection.status != "found"), None)
        return lost or self.selection_of(id for selection in selections for id in selection.ids)

    def find(self, text: str) -> list[MachineMention]:
        """Every phrase about machines in normalised text, left to right."""
        found = [MachineMention(m.start, m.end, "id", frozenset(m.codes)) for m in self.ids.find(text)]
        for m in self._term_book.find(text):
            found.append(MachineMention(m.start, m.end, *self._terms[m.codes[0]]))
        found += [MachineMention(*m.span(), "line", frozenset()) for m in _SOME_LINE.finditer(text)]
        worded = (m for m in _WORDED_LINE.finditer(text) if not self._glossary.lines(m[1]))  # 에어라인 is a pipe
        found += [MachineMention(*m.span(), "line", frozenset()) for m in worded]
        numbers = [*_NUMBERED.finditer(text)]
        numbers += [n for m in found if m.role == "kind" and (n := _TRAILING_NUMBER.match(text, m.end))]
        id_starts = {m.start for m in found if m.role == "id"}  # 102번 is the machine 102, if there is one
        for number in (n for n in numbers if n.start(n.lastindex or 0) not in id_starts):
            ids = self._by_number.get(int(number[number.lastindex or 0]), ())
            found.append(MachineMention(*number.span(), "number", frozenset(ids)))

        kept: list[MachineMention] = []
        for mention in sorted(found, key=lambda m: m.start - m.end):  # stable: the plant's own words win ties
            if all(mention.end <= other.start or other.end <= mention.start for other in kept):
                kept.append(mention)
        return sorted(kept, key=lambda m: m.start)

    def combine(self, text: str, mentions: Sequence[MachineMention]) -> list[Selection]:
        """Neighbouring phrases narrow each other ("B라인 2호기"); those joined by "and" add up."""
        groups: list[list[MachineMention]] = []
        for mention in mentions:
            group = groups[-1] if groups else []
            joined = bool(group) and _JOINER.search(text[group[-1].end : mention.start])
            if not group or joined or any(_are_rivals(mention, other) for other in group):
                groups.append([mention])
            else:
                group.append(mention)
        return [self._narrowed(text, group, mentions) for group in groups]

    def selection_of(self, ids: Iterable[str]) -> Selection:
        """The machines in the plant's order, under their shortest name."""
        chosen = frozenset(ids)
        ordered = tuple(id for id in self.machines if id in chosen)
        if len(ordered) > 1:
            for line, members in self.lines.items():
                if members == chosen and not self.ids.matches(line):
                    return Selection(line, ordered)
            if len(ordered) == len(self.machines):
                return Selection(ALL, ordered)
            for term, (role, members) in sorted(self._terms.items(), key=lambda item: item[0] not in self.kinds):
                if role in ("model", "kind") and members == chosen and not self.ids.matches(term):
                    return Selection(term, ordered)
        return Selection(",".join(ordered), ordered)

    @cached_property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (next(filter(None, _kinds(m)), "") for m in self.machines.values()))))

    def of_model(self, model: str) -> frozenset[str]:
        return self._by_model_key.get(code_key(model), frozenset())

    def peers(self, machine: Equipment) -> frozenset[str]:
        """The machines of its model, or itself where the model is not known."""
        return self.of_model(machine.model) or frozenset([machine.id])

    def suggest(self, typed: str) -> list[str]:
        if _LINE_WORD.search(typed):
            return list(self.lines)[:10]
        named = CodeBook(term for term, (role, _) in self._terms.items() if role == "name")
        by_name = [id for term in named.suggest(typed) for id in sorted(self._terms[term][1])]
        return self.ids.suggest(typed) or list(dict.fromkeys(by_name))[:3]

    def _narrowed(self, text: str, group: list[MachineMention], everywhere: Sequence[MachineMention]) -> Selection:
        typed = text[group[0].start : group[-1].end]
        if exact := [m for m in group if m.role == "id"]:
            group = exact
        ids = frozenset.intersection(*(m.ids for m in group))
        if not ids:  # an alias such as 2호기 may be another machine's, while this kind has a number 2 as well
            ids = frozenset.intersection(*(self._as_number(text, m).ids for m in group))
        if not ids:
            near = min((m.ids for m in group if m.ids and m.role != "number"), key=len, default=frozenset())
            candidates = self.selection_of(near).ids[:10] or tuple(self.suggest(typed))
            return Selection(typed, candidates, "missing")
        if len(ids) > 1 and any(m.role in ("id", "name", "number") for m in group):
            for other in everywhere:
                if other.role in ("line", "kind", "model") and ids & other.ids:
                    ids &= other.ids
            if len(ids) > 1:
                return Selection(typed, self.selection_of(ids).ids, "ambiguous")
        return self.selection_of(ids)

    def _as_number(self, text: str, mention: MachineMention) -> MachineMention:
        number = _NUMBERED.fullmatch(text[mention.start : mention.end])
        return (
            replace(mention, ids=self._by_number.get(int(number[1] or number[2]), frozenset())) if number else mention
        )

    @cached_property
    def _terms(self) -> dict[str, tuple[Role, frozenset[str]]]:
        """Where one word has several roles, the later here wins: a name without a number is a kind."""
        machines = self.machines.values()
        by_role: dict[Role, Iterable[tuple[str, str]]] = {
            "name": ((name, m.id) for m in machines for name in (m.name, *m.aliases)),
            "kind": ((kind, m.id) for m in machines for kind in _kinds(m)),
            "model": ((m.model, m.id) for m in machines),
            "line": self._ways_to_name_lines(),
        }
        loose = {code_key(word): (word, ids) for word, ids in self._grouped(self._loose_words()).items()}
        terms: dict[str, tuple[str, Role, frozenset[str]]] = {
            k: (word, "kind", ids) for k, (word, ids) in loose.items()
        }
        for role, pairs in by_role.items():
            for term, ids in self._grouped(pairs).items():
                key = code_key(term)
                terms[key] = (term, role, ids | loose[key][1] if role == "kind" and key in loose else ids)
        return {term: (role, ids) for key, (term, role, ids) in terms.items() if len(key) > 1}

    def _ways_to_name_lines(self) -> Iterator[tuple[str, str]]:
        """주조 라인 is 주조1라인 and 주조2라인, unless a line has just that name."""
        stems = set(map(_line_stem, self.lines))
        for line, ids in self.lines.items():
            family = _line_stem(line).rstrip("0123456789 -_")
            shared = (f"{family}라인", f"{family} line") if len(family) > 1 and family not in stems else ()
            yield from product((*_line_phrases(line), *shared), ids)

    def _loose_words(self) -> Iterator[tuple[str, str]]:
        """Parts of names, and other words for kinds. A technical word in a name (유압) still means the thing."""
        kinds = {kind.lower() for machine in self.machines.values() for kind in _kinds(machine)}

        @cache
        def ways_to_say(word: str) -> list[str]:
            synonyms = self._glossary.synonyms(word)
            names_a_machine = word.lower() in kinds or not kinds.isdisjoint(synonyms)
            return [word, *self._other_words(word)] if names_a_machine else [word] * (not synonyms)

        for machine in self.machines.values():
            for word in {*_kinds(machine), *_name_words(machine)}:
                yield from ((way, machine.id) for way in ways_to_say(word))

    def _other_words(self, kind: str) -> Iterator[str]:
        for word in self._glossary.synonyms(kind) or self._glossary.compounds(kind):
            yield from _with_plural(word)
        if not kind.isascii() and " " not in kind:
            parts = {kind[:size] for size in range(3, len(kind))} | {kind[-size:] for size in range(3, len(kind))}
            yield from (part for part in sorted(parts) if not part.isascii())

    @cached_property
    def _by_model_key(self) -> dict[str, frozenset[str]]:
        return {code_key(model): ids for model, ids in self.models.items()}

    @cached_property
    def _term_book(self) -> CodeBook:
        return CodeBook(self._terms)

    @cached_property
    def _by_line_name(self) -> dict[str, frozenset[str]]:
        return {_line_stem(line): ids for line, ids in self.lines.items()} | self.lines

    @cached_property
    def _line_names(self) -> CodeBook:
        return CodeBook(self._by_line_name)

    @cached_property
    def _by_number(self) -> dict[int, frozenset[str]]:
        """By the number in a machine's name, or else at the end of its id."""
        numbered = defaultdict(set)
        for machine in self.machines.values():
            if numbers := _NAME_NUMBER.findall(normalise(machine.name)) or re.findall(r"\d+$", machine.id):
                numbered[int(numbers[-1])].add(machine.id)
        return {number: frozenset(ids) for number, ids in numbered.items()}

    @staticmethod
    def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, frozenset[str]]:
        """Ids by term, under the first spelling of each."""
        by_spelling = defaultdict(set)
        for term, id in pairs:
            by_spelling[term].add(id)
        grouped: dict[str, tuple[str, set[str]]] = {}
        for term, ids in by_spelling.items():
            grouped.setdefault(code_key(term), (term, set()))[1].update(ids)
        return {term: frozenset(ids) for key, (term, ids) in grouped.items() if key}


def _are_rivals(a: MachineMention, b: MachineMention) -> bool:
    """Two lines or two ids side by side are a list."""
    same_sort = a.role == b.role or {a.role, b.role} <= {"id", "name", "number"}
    return same_sort and not a.ids & b.ids


def _name_words(machine: Equipment) -> list[str]:
    words = re.sub(r"\(.*?\)|(?<=\s)[A-Z]$", " ", _NAME_NUMBER.sub(" ", normalise(machine.name))).split()
    return [word for word in words if not any(map(str.isdigit, word)) and code_key(word)]


@lru_cache(maxsize=16_384)
def _kinds(machine: Equipment) -> tuple[str, ...]:
    """유압 프레스 1호기 is a 유압 프레스 and a 프레스; CNC-002 is a CNC."""
    words = _name_words(machine)
    prefix = re.match(r"[A-Za-z]{3,}(?![A-Za-z])", machine.id)
    kinds = (machine.kind, " ".join(words), *words[-1:], prefix.group() if prefix else "")
    return tuple(dict.fromkeys(form for kind in kinds for form in _with_plural(kind)))


def _with_plural(word: str) -> Iterator[str]:
    yield word
    if word.isascii() and word:
        yield word + ("es" if word.lower().endswith("s") else "s")


def _line_stem(line: str) -> str:
    return _LINE_WORD.sub("", normalise(line)).strip(" -_") or line


def _line_phrases(line: str) -> Iterator[str]:
    stem = _line_stem(line)
    yield from (f"{stem}라인", f"{stem}번 라인", f"라인 {stem}", f"line {stem}", f"{stem} line")
    yield from [f"{_SPOKEN.get(stem.upper())}라인"] * (stem.upper() in _SPOKEN)
    if len(stem) > 1 and not stem.isdigit():
        yield stem
