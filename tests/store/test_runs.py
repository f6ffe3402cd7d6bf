import json
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from typer.testing import CliRunner

from seolbi import Plant, SeolbiError
from seolbi.app.recorder import Recorder
from seolbi.store.appending import Appender, LoggedRun
from seolbi.store.database import transaction
from seolbi.store.runs import RunLog
from seolbi.store.schema import metadata
from seolbi.ui.cli import app

from commands import seolbi
from scripted import Script, call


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


def test_processes_that_migrate_at_once_lose_nothing(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s")) as db:  # before the first revision
        db.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
    program = (
        "import sys, seolbi.store.database; from seolbi.store.appending import *; print(flush=True); input();"
        "Appender(Path(sys.argv[1])).append(LoggedRun('p', datetime.now(), *'abcde'))"
    )
    command = [sys.executable, "-c", program, tmp_path / "s"]
    writers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) for _ in range(2)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
    for writer in writers:
        writer.communicate()
    assert [writer.returncode for writer in writers] == [0, 0]
    assert len(RunLog(tmp_path / "s", "p").latest(9)) == 2


def test_a_locked_store_delays_one_answer_and_is_used_again_once_free(sample, tmp_path, caplog):
    answer, recorder = sample.ask("Is BRG-002 in stock?"), Recorder(tmp_path, tmp_path / "plant")
    with closing(sqlite3.connect(tmp_path / "seolbi.sqlite")) as db:
        db.execute("BEGIN IMMEDIATE")
        started = time.monotonic()
        for _ in range(5):
            recorder.record(answer)
        assert time.monotonic() - started < 4
    recorder.record(answer)
    assert len(recorder.log().latest(9)) == 1 and caplog.text.count("not logged") == 1


def test_text_that_is_not_unicode_is_logged(tmp_path):
    with Plant(model=Script(call("nothing", half="\ud83d"))) as plant:
        answer = plant.ask("BRG-002 재고")
    recorder = Recorder(tmp_path, tmp_path / "\udcb0\udcf8")
    recorder.record(answer)
    assert json.loads(recorder.log().get(1).answer) == json.loads(answer.to_json())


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


def test_runs_are_listed_shown_and_pruned_after_the_plant_has_moved(folder, tmp_path, monkeypatch):
    monkeypatch.delenv("SEOLBI_DATA_DIR")
    question = "MX-02 상태 [red] \x1b[2J \x9b2J"
    asked = seolbi("ask", question, "--plant", folder(), "--format", "json", PYTHONPROFILEIMPORTTIME="1")
    assert "seolbi.app.recorder" in asked.stderr
    assert [heavy for heavy in ("sqlalchemy", "alembic", "opentelemetry") if heavy in asked.stderr] == []
    moved = folder().rename(tmp_path / "moved")

    def runs(*arguments):
        done = CliRunner().invoke(app, ["runs", *arguments, "--plant", str(moved)], catch_exceptions=False)
        assert not {"\x1b", "\x9b"} & set(done.output)
        return done

    assert "MX-02 상태 [red]" in seolbi("runs", "--plant", moved).stdout
    assert "MX-02 상태 [red]" in runs("list").stdout and "MX-02 상태 [red]" in runs("show", "1").stdout
    shown = runs("show", "1", "--format", "json", "--trace")
    assert json.loads(shown.stdout) == json.loads(asked.stdout) and "get_equipment_status" in shown.stderr
    assert runs("show", "1", "--format", "md").stdout == json.loads(asked.stdout)["text"] + "\n"
    with pytest.raises(SeolbiError, match="--keep"):
        runs("prune")
    runs("prune", "--keep", "0")
    with pytest.raises(SeolbiError, match="no run 1"):
        runs("show", "1")
