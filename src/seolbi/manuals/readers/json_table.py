"""Alarm tables in JSON: a list of records, or an object keyed by code, bare or under a wrapper."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seolbi.manuals.blocks import Block, Row, Table
from seolbi.messages import SeolbiError
from seolbi.sources.text import read_text

_KEY, _VALUE = "Alarm code", "Description"


def read(path: Path) -> Iterator[Block]:
    try:
        # Numbers stay as they are written: 1E87 and 1.10 may be codes.
        data = json.loads(read_text(path), parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise SeolbiError("manuals.bad_json", file=path.name, cause=str(error)) from error
    for records in _tables(data):
        headers = list({header: None for record in records for header in record})
        rows = (Row(tuple(_text(record.get(header)) for header in headers)) for record in records)
        yield Table((Row(tuple(headers)), *rows))


def _tables(data: Any) -> Iterator[list[dict[str, Any]]]:
    if isinstance(data, list):
        if records := [item for item in data if isinstance(item, dict)]:
            yield records
    elif isinstance(data, dict):
        if sum(map(_is_code, data)) * 2 > len(data):
            yield [{_KEY: key} | (value if isinstance(value, dict) else {_VALUE: value}) for key, value in data.items()]
        else:
            yield from (table for value in data.values() for table in _tables(value))


def _is_code(key: str) -> bool:
    return any(map(str.isdigit, key)) or (len(key) < 6 and any(map(str.isupper, key[1:])))


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    return "" if value is None else str(value).strip()
