"""Files that no table claims, and that hold active alarms. To pass them over could give a wrong 정상."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from seolbi.messages import SeolbiError, message
from seolbi.sources.dates import undated
from seolbi.sources.discovery import Discovery, TableFile
from seolbi.sources.grid import HEAD_ROWS
from seolbi.sources.index_file import IndexFile
from seolbi.sources.layout import Layout, best_layout
from seolbi.sources.mapping import TableMapping
from seolbi.sources.survey import Survey, kept_survey
from seolbi.sources.words import name_key, words

_FIELDS = ("equipment", "cleared_at")


def unread_alarms(found: Discovery, mapping: TableMapping, index: IndexFile) -> Iterator[TableFile]:
    """Each with the error that says what to do about it."""
    is_one_chosen = mapping.file is not None and "*" not in mapping.file
    for file in found.unclaimed():
        is_spare = found.tables["alarms"] and words().spare_copy.search(file.file)
        if file.error or is_spare or (is_one_chosen and found.is_rival(file, "alarms")):
            continue
        look = partial(_first_open_row, file, mapping.columns)
        if kept_survey(index, f"{file.name} {mapping.columns} {words().version}", file.path, look).heads:
            key = "sources.unchosen_alarms" if mapping.file else "sources.unread_alarms"
            yield replace(file, error=message(key, name=file.name, pattern=undated(file.file)))


def _first_open_row(file: TableFile, mapped: Mapping[str, str]) -> Survey:
    with suppress(SeolbiError, OSError):  # `seolbi check` says why
        if head := list(file.head or islice(file.rows(), HEAD_ROWS)):
            layout = best_layout("alarms", head, mapped)
            for number, cells in file.rows() if _is_of_alarms(layout) else ():
                machine, cleared = ("".join(cells[layout.columns[field] :][:1]) for field in _FIELDS)
                is_a_record = number > layout.row and machine and cells != layout.headers and sum(map(bool, cells)) > 2
                if is_a_record and not any(map(str.isdigit, cleared)):
                    return Survey({"": [(number, cells)]})
    return Survey({})


def _is_of_alarms(layout: Layout) -> bool:
    """A plan of work also has a machine, some code and an end."""
    if not layout.columns.keys() >= set(_FIELDS):
        return False
    headers = (
        name_key(layout.header(field)) for field in ("code", "severity", "cleared_at") if field in layout.columns
    )
    return any(header not in words().not_only_of_alarms for header in headers)
