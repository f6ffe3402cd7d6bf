"""What a look into a file found, such as a workbook's sheets, kept so that an unchanged one is never opened."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from seolbi.messages import Message, SeolbiError, message
from seolbi.sources.grid import Row
from seolbi.sources.index_file import IndexFile, stamp
from seolbi.sources.isolation import isolated

SCHEMA = "CREATE TABLE workbooks (name TEXT PRIMARY KEY, stamp TEXT, heads TEXT, error TEXT);"
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls")
OUR_MARK = "Seolbi report"  # the category of the workbooks that Seolbi writes


@dataclass(frozen=True)
class Survey:
    heads: dict[str, list[Row]]  # by sheet; with an error, those last known
    error: Message | None = None


def is_our_report(path: Path) -> bool:
    """One that was saved into the plant's folder has sheets named like its tables."""
    if path.suffix.lower() == ".xlsx":
        # If it cannot be opened, `surveyed` says why.
        with suppress(Exception), ZipFile(path) as book, book.open("docProps/core.xml") as about:
            return OUR_MARK.encode() in about.read(8192)
    return False


def surveyed(path: Path) -> Survey:
    try:
        return Survey({name: rows for name, rows in isolated("seolbi.sources.workbook:heads", path) if rows})
    except SeolbiError as error:
        return Survey({}, error.message)
    except OSError as error:
        return Survey({}, message("sources.cannot_open", file=path.name, cause=error.strerror or str(error)))


def kept_survey(index: IndexFile, name: str, path: Path, look: Callable[[], Survey] | None = None) -> Survey:
    now = stamp(path)
    with index.reading() as db:
        row = db.execute("SELECT stamp, heads, error FROM workbooks WHERE name = ?", (name,)).fetchone()
    then, heads, error = row or ("", "{}", "null")
    known = Survey(json.loads(heads), Message.from_json(json.loads(error)) if error != "null" else None)
    if then == now and not (known.error and known.error.key == "sources.cannot_open"):  # a lock can lift
        return known
    survey = look() if look else surveyed(path)
    survey = Survey(known.heads, survey.error) if survey.error else survey
    with index.writing() as db:
        saved = (name, now, json.dumps(survey.heads), json.dumps(survey.error and survey.error.to_json()))
        db.execute("REPLACE INTO workbooks VALUES (?, ?, ?, ?)", saved)
    return survey
