"""Which files and sheets of a plant folder hold which table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from seolbi.messages import Message, message
from seolbi.sources.grid import Row, read_rows
from seolbi.sources.isolation import isolated
from seolbi.sources.layout import best_layout
from seolbi.sources.mapping import TableMapping
from seolbi.sources.protocol import HISTORIES, TABLES, Table
from seolbi.sources.survey import WORKBOOKS, Survey, is_our_report, surveyed
from seolbi.sources.text import readable_name
from seolbi.sources.words import name_key, words

_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
_PERIOD = re.compile(r"(?i)\d+\s?(?:년|월|일|분기|주차?)?|(?<![a-z])q(?=\d)")


@dataclass(frozen=True)
class TableFile:
    file: str  # relative to the plant folder
    path: Path
    sheet: str | None = None  # None: not a workbook
    head: Sequence[Row] = ()  # a sheet's first rows
    error: Message | None = None  # why it is not to be read

    @property
    def name(self) -> str:
        return f"{self.file} [{self.sheet}]" if self.sheet else self.file

    def rows(self) -> Iterator[Row]:
        if self.sheet is None:
            return read_rows(self.path)
        return chain.from_iterable(isolated("seolbi.sources.workbook:batches", self.path, self.sheet))


def has_tables(folder: Path) -> bool:
    """Whether the folder holds a table under a recognised name, as a file or as a sheet."""
    paths = _candidates(folder)
    if any(_table_of(folder, path) for path in paths):
        return True
    return any(_named(sheet) for path in paths if _is_workbook(path) for sheet in surveyed(path).heads)


def may_hold_tables(folder: Path, *, with_text: bool) -> bool:
    return any(with_text or path.suffix.lower() != ".txt" for path in _candidates(folder))


class Discovery:
    """One look at the folder. What `plant.toml` names goes before what is recognised."""

    def __init__(
        self, folder: Path, mappings: Mapping[Table, TableMapping], survey: Callable[[str, Path], Survey]
    ) -> None:
        self._folder, self._mappings, self._survey = folder, mappings, survey
        self._paths = _candidates(folder)
        self._opened: dict[Path, list[TableFile]] = {}
        self.tables = {table: _without_copies(table, self._files_of(table)) for table in TABLES}

    def unclaimed(self) -> list[TableFile]:
        taken = [file for files in self.tables.values() for file in files]
        names = {file.name for file in taken}
        return [file for path in self._paths for file in self._parts(path) if file.name not in names]

    def is_rival(self, file: TableFile, table: Table) -> bool:
        """Named as the whole of that table, so that `plant.toml` may choose another in its place."""
        return _table_of(self._folder, file.path) == table and not self._is_one_of_many(file.path)

    def _is_one_of_many(self, path: Path) -> bool:
        return bool(_PERIOD.search(path.stem)) or path.parent != self._folder

    def _files_of(self, table: Table) -> list[TableFile]:
        mapping = self._mappings.get(table)
        if mapping and mapping.file:
            return self._chosen(table, readable_name(mapping.file).replace("\\", "/"))
        claims: dict[Path, list[TableFile]] = defaultdict(list)
        for path in self._paths:
            if _table_of(self._folder, path) == table:
                claims[path] = self._sheets_for(table, path)
            elif _is_workbook(path):
                claims[path] = [part for part in self._parts(path) if _named(part.sheet or "") == table]
        claims = {path: files for path, files in claims.items() if files}
        # Exports of one period each add up; two undated files, or two lists of stock, contradict each other.
        rivals = [path for path in claims if table not in HISTORIES or not self._is_one_of_many(path)]
        if len(rivals) > 1:
            names = [claims[path][0].file for path in rivals]
            error = message("sources.rival_files", table=table, files=", ".join(names), file=min(names, key=len))
            return [TableFile(names[0], rivals[0], error=error)]
        if mapping and not claims:
            name = f"{table}.csv"
            return [TableFile(name, self._folder / name, error=message("sources.no_file", table=table))]
        return [file for files in claims.values() for file in files]

    def _chosen(self, table: Table, pattern: str) -> list[TableFile]:
        start = Path(pattern)
        paths, beside = [self._folder / start.anchor], []
        for part in start.parts[bool(start.anchor) :]:
            beside = [other for path in paths for other in _visible(path)]
            literal = [path / part for path in paths if (path / part).exists()]
            paths = literal or [other for other in beside if _fits(other, part)]
        if files := [file for path in paths if path.is_file() for file in self._sheets_for(table, path)]:
            return files
        there = ", ".join(readable_name(other.name) for other in beside if other.suffix.lower() in _SUFFIXES) or "-"
        error = message("sources.no_such_file", table=table, file=pattern, files=there)
        return [TableFile(pattern, self._folder / pattern, error=error)]

    def _sheets_for(self, table: Table, path: Path) -> list[TableFile]:
        """The sheets named for the table, else those laid out like it: one for each month or line, say."""
        parts, mapping = self._parts(path), self._mappings.get(table)
        if not _is_workbook(path) or parts[0].sheet is None:
            return parts
        if mapping and mapping.sheet:
            wanted = mapping.sheet.casefold()
            named = [part for part in parts if fnmatchcase((part.sheet or "").casefold(), wanted)]
            error = message("sources.no_such_sheet", file=parts[0].file, sheet=mapping.sheet)
            return named or [TableFile(parts[0].file, path, error=error)]
        if named := [part for part in parts if _named(part.sheet or "") == table]:
            return named
        parts = [part for part in parts if not _named(part.sheet or "")] or parts
        fields = [len(best_layout(table, part.head, mapping.columns if mapping else {}).columns) for part in parts]
        alike = [part for part, count in zip(parts, fields, strict=True) if count >= max(max(fields) * 0.6, 1)]
        return alike or parts[:1]

    def _parts(self, path: Path) -> list[TableFile]:
        """A text file as it is, and a workbook sheet by sheet."""
        if path not in self._opened:
            inside = path.is_relative_to(self._folder)
            whole = TableFile(readable_name((path.relative_to(self._folder) if inside else path).as_posix()), path)
            self._opened[path] = [whole]
            if _is_workbook(path):
                survey = self._survey(whole.file, path)
                sheets = [
                    replace(whole, sheet=name, head=head, error=survey.error) for name, head in survey.heads.items()
                ]
                nothing = replace(whole, error=survey.error or message("sources.empty", file=whole.file))
                self._opened[path] = sheets or [nothing]
        return self._opened[path]


def _without_copies(table: Table, files: list[TableFile]) -> list[TableFile]:
    """A row that was corrected since would count twice. An alarm would not, and a copy may hold one more."""
    if table == "alarms":
        return files
    names, spare = {name_key(file.file) for file in files}, words().spare_copy
    return [file for file in files if not (spare.search(file.file) and name_key(spare.sub("", file.file)) in names)]


def _candidates(folder: Path) -> list[Path]:
    """The folder's own files, and those at any depth in a folder that has a table's name."""
    paths = _visible(folder)
    paths += [inner for path in paths if _named(path.name) and path.is_dir() for inner in _within(path)]
    return [path for path in paths if path.suffix.lower() in _SUFFIXES and not (path.is_dir() or is_our_report(path))]


def _within(folder: Path) -> Iterator[Path]:
    for path in _visible(folder):
        yield from _within(path) if path.is_dir() and not path.is_symlink() else [path]


def _table_of(folder: Path, path: Path) -> Table | None:
    return _named(path.stem if path.parent == folder else path.relative_to(folder).parts[0])


def _named(name: str) -> Table | None:
    return words().tables.get(name_key(_PERIOD.sub("", words().edition.sub("", readable_name(name)))))


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def _fits(path: Path, pattern: str) -> bool:
    name, pattern = readable_name(path.name).casefold(), pattern.casefold()
    return name == pattern or fnmatchcase(name, pattern)


def _visible(folder: Path) -> list[Path]:
    """Without hidden files and the lock files of office programs."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~")))
    except OSError:
        return []
