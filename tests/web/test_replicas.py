"""Two servers with nothing in common but the plant's folder, PostgreSQL and Redis."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx2
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from seolbi.sample.agent import SimulatedAgent
from seolbi.store.database import transaction
from seolbi.store.schema import metadata

from commands import seolbi
from databases import Postgres, Redis
from scripted import model_server
from serving import ask, served, staff
from waiting import eventually

pytestmark = pytest.mark.servers


@pytest.fixture(scope="module")
def servers():
    with closing(Postgres()) as postgres, closing(Redis()) as redis:
        yield postgres, redis


@pytest.fixture
def replicas(servers, tmp_path, monkeypatch):
    postgres, redis = servers
    postgres.run("DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
    monkeypatch.setenv("SEOLBI_DATABASE_URL", postgres.admin.replace("+psycopg", "").replace("admin@", "admin:hidden@"))
    monkeypatch.setenv("SEOLBI_CACHE_URL", redis.url)

    def start(plant):
        def one(name):
            return opened.enter_context(served(plant, SEOLBI_DATA_DIR=str(tmp_path / name), PGAPPNAME=name))

        with ThreadPoolExecutor() as pool:  # together, so that both find an empty database to migrate
            return list(pool.map(one, "ab"))

    with ExitStack() as opened:
        yield start


def test_they_share_conversations_users_and_the_cache_and_outlast_both_servers(replicas, servers, folder):
    (postgres, redis), plant = servers, folder()
    a, b = replicas(plant)
    with transaction(postgres.admin) as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []
    user = staff(plant)["approver"]
    talk = {"headers": user, "conversation": ask(a, "큰놈 상태 \0", user)["conversation"]}
    assert ask(b, "첫 번째", **talk)["usage"]["source_reads"] == 3
    cost = ask(a, "그거 얼마야?", **talk)
    assert (cost["total_cost"], cost["usage"]["source_reads"]) == (275_000, 0)
    order = b.post("/api/orders", json={"equipment": "MX-02", "run_id": cost["run_id"]}, headers=user).json()
    with ThreadPoolExecutor() as pool:
        approvals = pool.map(lambda web: web.post(f"/api/orders/{order['id']}/approve", headers=user).text, [a, b] * 3)
    assert len(set(approvals)) == 1 and postgres.run("SELECT count(*) FROM audit WHERE action = 'approve'") == [(1,)]
    assert [ask(web, "GR-10 재고", user)["parts"][0]["reserved"] for web in (a, b)] == [2, 2]

    redis.stop()
    folder({"parts.csv": "code,stock\nGR-10,9\n"})
    assert [ask(web, "GR-10 재고", user)["parts"][0]["stock"] for web in (a, b)] == [9, 9]
    assert a.get("/api/health").json()["status"] == "degraded"
    redis.start()
    postgres.stop()
    refused = a.post("/api/ask", json={"question": "MX-02"}, headers=user)
    assert refused.status_code == a.get("/api/health").status_code == 503 and "hidden" not in refused.text
    postgres.start()
    eventually(lambda: a.get("/api/health").json()["status"] == "ok")
    assert ask(b, "그거 얼마야?", **talk)["total_cost"] == 75_000
    assert "그거 얼마야?" in seolbi("runs", "--plant", plant).stdout
    assert seolbi("orders", "show", order["id"]).returncode == 2  # the sample's, which has none
    assert seolbi("runs", "prune", "--keep", 1, "--plant", plant).returncode == 0
    assert postgres.run("SELECT count(*) FROM turns") == [(1,)]


def test_killing_one_under_load_loses_no_acknowledged_order(replicas, folder):
    a, b = replicas(folder())
    acknowledged, numbers = {}, itertools.count()

    def work(web):
        with suppress(httpx2.TransportError):
            while len(acknowledged) < 120:
                order = web.post("/api/orders", json={"equipment": "MX-03", "note": f"job {next(numbers)}"}).json()
                acknowledged[order["id"]] = order
                acknowledged[order["id"]] = web.post(f"/api/orders/{order['id']}/approve").json()
            return web

    with ThreadPoolExecutor(8) as pool:
        workers = pool.map(work, [a, b] * 4)
        eventually(lambda: len(acknowledged) > 50)
        a.process.kill()
        assert list(workers) == [None, b] * 4
    kept = {order["id"]: order for order in b.get("/api/orders?limit=500").json()}
    for id, order in acknowledged.items():
        assert kept[id] == order if order["state"] == "approved" else kept[id]["note"] == order["note"]


def test_one_watcher_sends_and_the_other_takes_over(replicas, servers, folder):
    def titles():
        return [request["title"] for request in hook.requests]

    with model_server({}) as hook, closing(SimulatedAgent(["MX-01", "MX-02", "MX-03"])) as agent:
        watch = f'[watch]\ninterval = 0.1\nnotify = ["json://127.0.0.1:{hook.server_port}/"]\nmessages_a_minute = 99\n'
        source = f'[[sources]]\nkind = "mtconnect"\nurl = "{agent.url}"\n'
        both = replicas(folder({"plant.toml": watch + source, "alarms.csv": None}))
        for told, (machine, upset) in enumerate({"MX-01": None, "MX-02": "connections", "MX-03": "kill"}.items(), 1):
            if upset == "connections":
                servers[0].run("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'")
            elif upset == "kill":
                holders = "SELECT application_name FROM pg_stat_activity JOIN pg_locks USING (pid)"
                [(holder,)] = servers[0].run(f"{holders} WHERE locktype = 'advisory' AND query = 'SELECT 1'")
                both["ab".index(holder)].process.kill()
            agent.observe(machine, "system", "Fault", "과부하", nativeCode="F12")
            eventually(lambda told=told: len(titles()) >= told)
            time.sleep(1)
        assert titles() == [f"긴급: MX-0{number} F12" for number in (1, 2, 3)]
