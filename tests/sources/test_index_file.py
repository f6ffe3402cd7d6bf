import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from seolbi.messages import SeolbiError
from seolbi.sources.index_file import IndexFile, stamp

SCHEMA = "CREATE TABLE numbers (n); CREATE VIRTUAL TABLE texts USING fts5(body);"


def numbers(index):
    with index.reading() as db:
        return [n for (n,) in db.execute("SELECT n FROM numbers")]


def count_up(index):
    with index.writing() as db:
        (count,) = db.execute("SELECT count(*) FROM numbers").fetchone()
        db.execute("INSERT INTO numbers VALUES (?)", (count,))


@pytest.fixture
def index(tmp_path):
    return IndexFile(tmp_path / "data" / "index.sqlite", SCHEMA, 1)


def test_writers_take_turns_from_the_very_first(index):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(count_up, [index] * 24))
    assert numbers(index) == list(range(24))


def test_another_version_starts_empty(index):
    count_up(index)
    assert numbers(IndexFile(index.path, SCHEMA, 1)) == [0]
    assert numbers(IndexFile(index.path, SCHEMA, 2)) == []


def test_a_process_that_dies_while_writing_leaves_the_last_commit(index):
    count_up(index)
    script = f"""
import os, pathlib
from seolbi.sources.index_file import IndexFile
with IndexFile(pathlib.Path({str(index.path)!r}), {SCHEMA!r}, 1).writing() as db:
    db.execute("DELETE FROM numbers")
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    count_up(index)
    assert numbers(index) == [0, 1]


def test_a_place_that_cannot_hold_an_index_names_the_fix(index):
    index.path.parent.write_text("a file, not a folder")
    with pytest.raises(SeolbiError, match="SEOLBI_DATA_DIR"):
        numbers(index)


def test_quick_saves_of_one_size_have_different_stamps(tmp_path):
    path, stamps = tmp_path / "parts.csv", set()
    for digit in "12345":
        path.write_text(digit)
        stamps |= {stamp(path), stamp(path)}
    assert len(stamps) == 5
