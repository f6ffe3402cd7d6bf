import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from seolbi import Plant
from seolbi.store.appending import Appender, LoggedRun
from seolbi.store.database import transaction
from seolbi.store.runs import RunLog
from seolbi.store.schema import metadata

from commands import seolbi


def logged(plant="p", days_ago=0):
    return LoggedRun(plant, datetime.now(UTC) - timedelta(days=days_ago), "q", "playbook", "answered", "{}", "")


def test_a_new_store_is_what_the_migrations_give(tmp_path):
    Appender(tmp_path / "quick").append(logged())
    shapes = []
    for name in ("quick", "migrated"):
        with transaction(tmp_path / name) as db:
            assert compare_metadata(MigrationContext.configure(db), metadata) == []
            statements = db.exec_driver_sql("SELECT sql FROM sqlite_master WHERE sql NOT NULL").scalars()
            shapes.append({"".join(statement.split()) for statement in statements})
    assert shapes[0] == shapes[1]


def test_writers_that_start_at_once_lose_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: Appender(tmp_path / "s").append(logged()), range(24)))
    assert len(RunLog(tmp_path / "s", "p").latest(100)) == 24


def test_pruning_touches_only_this_plants_old_runs(tmp_path):
    runs = [logged(days_ago=50), logged("other", 50), logged(days_ago=40), logged(days_ago=1)]
    for run in runs:
        Appender(tmp_path / "s").append(run)
    log = RunLog(tmp_path / "s", "p")
    assert log.prune(before=datetime.now(UTC) - timedelta(days=30), keep=2) == 1
    assert log.latest(9) == {4: runs[3], 3: runs[2]}
    assert RunLog(tmp_path / "s", "other").get(2) == runs[1]


@pytest.mark.parametrize("fault", ["damaged", "newer"])
def test_an_unusable_store_costs_no_answer_and_is_left_alone(fault, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("SEOLBI_DATA_DIR", str(tmp_path))
    path = tmp_path / "seolbi.sqlite"
    Appender(path).append(logged())
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes() if fault == "newer" else b"not a database" * 99
    path.write_bytes(before)
    with Plant() as plant:
        assert [plant.ask("Is BRG-002 in stock?").outcome for _ in range(2)] == ["answered"] * 2
    assert path.read_bytes() == before and caplog.text.count("seolbi.sqlite") == 1


def test_runs_are_listed_shown_and_pruned_after_the_plant_has_moved(folder, tmp_path):
    asked = seolbi("ask", "MX-02 상태 \x1b[2J", "--plant", folder(), "--format", "json", SEOLBI_DATA_DIR=None)
    moved = folder().rename(tmp_path / "moved")

    def runs(*arguments):
        return seolbi("runs", *arguments, "--plant", moved, SEOLBI_DATA_DIR=None)

    listed = runs().stdout
    assert "MX-02 상태" in listed and "\x1b" not in listed
    assert json.loads(runs("show", 1, "--json").stdout) == json.loads(asked.stdout)
    assert "get_equipment_status" in runs("show", 1, "--trace").stdout
    assert [runs(*each).returncode for each in (["prune"], ["prune", "--keep", 0], ["show", 1])] == [2, 0, 2]
