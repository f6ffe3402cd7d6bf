from contextlib import closing
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from commands import seolbi
from databases import PASSWORD, Mariadb, Postgres, Sqlite
from plants import urgencies

SERVERS = [pytest.param(kind, marks=pytest.mark.servers) for kind in (Postgres, Mariadb)]
QUERIES = """
equipment = "SELECT mc AS id, st AS state, ln AS line, md AS model FROM machines WHERE site = :site;"
alarms.query = "alarm_log"
alarms.columns = { equipment = "mc", code = "no", raised_at = "t1", cleared_at = "t2" }
alarms.values.severity = { 9 = "fault", 5 = "warning" }
parts = "SELECT pn AS 품번, qty AS 현재고 FROM stock WHERE pn LIKE 'GR%' -- the gears"
work_orders = "jobs"
readings = "SELECT mc AS equipment, '오일 온도' AS name, heat AS value, 70 AS high FROM machines WHERE site = :site"
parameters = { site = "P'1" }
"""


def ago(**span):
    return f"'{datetime.now(ZoneInfo('Asia/Seoul')) - timedelta(**span):%Y-%m-%d %H:%M:%S}'"


@pytest.fixture(scope="module", params=[Sqlite, *SERVERS])
def server(request):
    with closing(request.param()) as server:
        yield server


@pytest.fixture
def mes(server, monkeypatch):
    monkeypatch.setenv("MES_PASSWORD", PASSWORD)
    time = server.time_type
    server.run(
        *(f"DROP TABLE IF EXISTS {table}" for table in ("machines", "alarm_log", "stock", "jobs")),
        "CREATE TABLE machines (site TEXT, mc TEXT, st TEXT, ln TEXT, md TEXT, heat FLOAT)",
        "INSERT INTO machines VALUES ('P''1', 'mx01', '정지', '9', 'X', 71.5), ('P''1', 'MX-02', '가동', '1', 'X', 20),"
        " ('P''1', 'NW-01', NULL, '3', 'M100', NULL), ('P2', 'FAR-01', '가동', '3', 'X', NULL)",
        f"CREATE TABLE alarm_log (mc TEXT, no TEXT, severity INT, t1 {time}, t2 {time})",
        f"INSERT INTO alarm_log VALUES ('mx02', 'F12', 9, {ago(hours=1)}, '9999-12-31 00:00:00'),"
        f" ('MX-02', 'f12', 9, {ago(days=3)}, {ago(days=2)}), ('MX-02', 'W1', 5, {ago(days=90)}, {ago(days=89)}),"
        f" ('OV-01', 'W1', 5, {ago(days=2)}, {ago(days=1)})",
        "CREATE TABLE stock (pn TEXT, qty DECIMAL(9, 2))",
        "INSERT INTO stock VALUES ('GR-10', 1)",
        f"CREATE TABLE jobs (equipment TEXT, date {time}, type TEXT, cost INT)",
        f"INSERT INTO jobs VALUES ('MX-02', {ago(days=5)}, '예방정비', 100), ('MX-02', {ago(days=50)}, '점검', 20)",
    )
    server.source = f'[[sources]]\nkind = "sql"\nname = "MES"\nurl = "{server.url}"\n'
    return server


def test_the_database_and_the_files_make_one_report(mes, live):
    answer = live(mes.source + QUERIES).ask("공장 전체 점검")
    states = {"MX-02": "urgent", "MX-01": "caution", "NW-01": "unknown", "MX-03": "normal", "OV-01": "normal"}
    assert answer.outcome == "answered" and states.items() < urgencies(answer).items()
    assert "FAR-01" not in urgencies(answer)
    gear = answer.parts[0]  # its stock from the database, its price from the file, its model's manual from the folder
    assert (gear.code, gear.stock, gear.short, answer.total_cost) == ("GR-10", 1, 1, 275000)
    assert [(each.equipment, each.value) for each in answer.readings] == [("MX-01", 71.5)]


def test_periods_and_machines_are_filtered_in_the_database(mes, live):
    old = ", ".join(f"('OV-011', 'W1', 5, {ago(days=d)}, {ago(days=d)})" for d in range(40, 70))
    mes.run(f"INSERT INTO alarm_log VALUES {old}")
    plant = live(mes.source + QUERIES + "max_rows = 10")
    assert plant.ask("최근 7일 알람 몇 건").tallies[0].by_code == {"F12": 2, "W1": 1}
    assert plant.ask("MX-02 전체 기간 알람 건수").tallies[0].total == 3
    assert plant.ask("MX-02 최근 30일 예방정비 이력").tallies[0].cost == 100
    too_many = plant.ask("how many alarms in the last 100 days")
    assert too_many.outcome == "partial" and "max_rows" in too_many.text and not too_many.tallies
    assert plant.ask("MX-03 상태").outcome == "answered"


def test_rows_are_fresh_and_an_argument_is_never_sql(mes, live):
    mes.run("INSERT INTO machines VALUES ('P''1', 'Q'' OR 1=1 --', '가동', '7', 'X', 1)")
    plant = live(mes.source + QUERIES)
    assert urgencies(plant.ask("7라인 상태")) == {"Q' OR 1=1 --": "normal"}
    assert plant.ask("7라인 알람 몇 건").tallies[0].total == 0
    assert urgencies(plant.ask("MX-03 상태")) == {"MX-03": "normal"}
    mes.run(f"INSERT INTO alarm_log VALUES ('MX-03', 'F12', 9, {ago(seconds=1)}, NULL)")
    assert urgencies(plant.ask("MX-03 지금 상태")) == {"MX-03": "urgent"}


def test_a_slow_query_costs_only_its_own_table(mes, live):
    plant = live(
        f'{mes.source}timeout = 0.5\nequipment = "SELECT mc AS id, st AS state FROM machines"\n'
        f'parts = "SELECT pn AS code, qty AS stock FROM stock WHERE {mes.sleep}"'
    )
    assert plant.ask("MX-02 status").outcome == "answered"
    answer = plant.ask("GR-10 stock")
    assert answer.outcome == "partial" and "The source MES could not be read" in answer.text


@pytest.mark.servers
def test_a_stop_and_a_restart(mes, live):
    if isinstance(mes, Sqlite):
        pytest.skip("there is no server to stop")
    plant = live(mes.source + QUERIES)
    assert urgencies(plant.ask("MX-02 status")) == {"MX-02": "urgent"}
    mes.stop()
    try:
        down = plant.ask("line 1 status now")
        later = seolbi("ask", "line 3 status", "--plant", plant.folder, "--format", "json")
        assert plant.ask("how many alarms today").outcome == "partial"
        assert plant.ask("What is F12 on M100?").citations
    finally:
        mes.start()
    assert down.outcome == "partial" and set(urgencies(down).values()) == {"unknown"} and "running, F12" in down.text
    assert later.returncode == 3 and '"id": "NW-01", "urgency": "unknown"' in later.stdout
    assert urgencies(plant.ask("line 1 status"))["MX-02"] == "urgent"
    mes.stop()
    mes.start()  # the pooled connections are dead now
    assert plant.ask("MX-02 status now").outcome == "answered"


@pytest.mark.servers
def test_nothing_can_be_written(mes, live):
    if not isinstance(mes, Postgres):
        pytest.skip("the function is PostgreSQL's")
    mes.run("CREATE OR REPLACE FUNCTION wipe() RETURNS INT AS 'DELETE FROM stock; SELECT 1' LANGUAGE SQL")
    answer = live(f"{mes.source}parts = \"SELECT 'GR-10' AS code, wipe() AS stock\"").ask("GR-10 stock")
    assert "read-only" in answer.text and mes.run("SELECT count(*) FROM stock") == [(1,)]


def test_check_shows_a_row_and_never_the_password(mes, live):
    folder = live(mes.source + QUERIES).folder
    done = seolbi("check", "--plant", folder)
    assert done.returncode == 0 and "MES: 연결됨" in done.stdout and "id=mx01" in done.stdout
    mes.run("DROP TABLE stock")
    done = seolbi("check", "--plant", folder)
    assert done.returncode == 1 and "stock" in done.stdout and "p@ss" not in done.stdout + done.stderr
    if not isinstance(mes, Sqlite):
        assert "MES_PASSWORD" in seolbi("check", "--plant", folder, MES_PASSWORD=None).stdout


def test_times_kept_as_packed_text(live, opened):
    mes = opened.enter_context(closing(Sqlite()))
    mes.run(
        "CREATE TABLE a (equipment, code, raised_at, cleared_at)",
        "INSERT INTO a VALUES ('MX-01', 'F12', '20260301235959', '20260302010000')",
        "INSERT INTO a VALUES ('MX-02', 'F12', '20260302000000', '')",
    )
    plant = live(f'[[sources]]\nkind = "sql"\nurl = "{mes.url}"\nalarms = "a"')
    assert plant.ask("2026-03-01 알람 몇 건").tallies[0].by_equipment == {"MX-01": 1}
    assert urgencies(plant.ask("1라인 점검")) == {"MX-02": "urgent", "MX-01": "normal", "MX-03": "normal"}


def test_a_brief_fault_in_the_database_is_told_once(mes, live, watch):
    watcher = watch(live(mes.source + QUERIES).folder)
    watcher.look()
    watcher.notices.clear()
    mes.run(f"INSERT INTO alarm_log VALUES ('OV-01', 'F12', 9, {ago(seconds=2)}, {ago(seconds=1)})")
    watcher.look()
    watcher.look()
    [notice] = watcher.notices
    assert notice.title == "긴급: OV-01 F12" and "이미 해제" in notice.body and "히터 단선" in notice.body


def test_an_alarm_table_that_is_down_puts_live_machines_in_doubt(agent, live, opened):
    mes = opened.enter_context(closing(Sqlite()))
    answer = live(f'{agent.source}[[sources]]\nkind = "sql"\nurl = "{mes.url}"\nalarms = "a"').ask("MX-01 상태")
    assert urgencies(answer) == {"MX-01": "unknown"} and list(mes.folder.iterdir()) == []


def test_nothing_that_may_be_a_fault_is_hidden(mes, live):
    mes.run(f"INSERT INTO alarm_log VALUES ('MX-03', 'F12', 9, {ago(hours=1)}, {ago(days=1)})")  # raised again
    filed = {"alarms.csv": "equipment,code,cleared_at\nOV-011,F12,\n"}
    found = urgencies(live(mes.source + QUERIES, filed).ask("공장 전체 점검"))
    assert (found["MX-03"], found["OV-011"]) == ("unknown", "urgent")
    mes.run("INSERT INTO alarm_log VALUES " + ", ".join([f"('OV-01', 'W1', 5, {ago(days=2)}, {ago(days=1)})"] * 20))
    answer = live(mes.source + QUERIES + "max_rows = 10").ask("공장 전체 점검")
    assert answer.outcome == "partial" and urgencies(answer)["MX-02"] == "urgent"
    assert "normal" not in urgencies(answer).values()
