from contextlib import closing

import pytest

from seolbi import SeolbiError
from seolbi.app.team.office import Office

from commands import seolbi
from plants import write_plant
from serving import PASSWORD, ask, served, staff

OPEN_TO_ALL = {"/api/health", "/api/login", "/api/logout"}


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    plant = write_plant(tmp_path_factory.mktemp("plant"))
    with served(plant) as client, closing(Office(plant)) as office:
        assert client.get("/api/me").json()["name"] == "local"
        client.staff, client.accounts, client.store = staff(plant), office.accounts, office._store
        yield client


def test_once_there_is_a_user_everything_needs_a_login(web):
    for path, methods in web.get("/api/openapi.json").json()["paths"].items():
        for method in methods if path not in OPEN_TO_ALL else ():
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                assert web.request(method, path.replace("{id}", "1"), json={}, headers=headers).status_code == 401, path
    for path in ("/", "/chat", "/equipment/MX-02", "/labels", "/runs/1", "/orders", "/audit", "/manual/file?file=x"):
        assert web.get(path).headers["location"].startswith("/login?next=%2F")


def test_roles_and_the_audit_trail(web):
    def post(role, path, **body):
        return web.post(path, json=body, headers=web.staff[role])

    run = ask(web, "MX-02 점검", web.staff["viewer"])["run_id"]
    drafts = [post(role, "/api/orders", equipment="MX-02", run_id=run) for role in ("viewer", "technician", "approver")]
    assert [each.status_code for each in drafts] == [403, 201, 200]
    order = f"/api/orders/{drafts[1].json()['id']}"
    assert [post(role, f"{order}/approve").status_code for role in ("technician", "approver", "approver")] == [
        403,
        200,
        200,
    ]
    assert [post("technician", f"{order}/close", description=each).status_code for each in "aab"] == [200, 200, 409]
    assert web.get("/api/audit", headers=web.staff["technician"]).status_code == 403
    deeds = [
        (each["who"], each["action"]) for each in web.get("/api/audit?limit=4", headers=web.staff["approver"]).json()
    ]
    assert deeds == [("technician", "close"), ("approver", "approve"), ("technician", "draft"), ("viewer", "ask")]


def test_a_conversation_is_its_askers_own(web):
    ask(web, "MX-02 점검", web.staff["viewer"], conversation="one")
    assert ask(web, "그거 얼마야?", web.staff["approver"], conversation="one")["total_cost"] is None
    assert ask(web, "그거 얼마야?", web.staff["viewer"], conversation="one")["total_cost"] == 275_000


def test_a_session_ends_with_its_password_and_a_token_with_its_user(web):
    def is_in(headers):
        return web.get("/api/me", headers=headers).status_code == 200

    web.accounts.add("kim", "viewer", PASSWORD)
    signed_in = web.post("/api/login", json={"name": "Kim ", "password": PASSWORD})
    web.cookies.clear()
    assert "HttpOnly" in signed_in.headers["set-cookie"]
    session = {"Cookie": signed_in.headers["set-cookie"].partition(";")[0]}
    token = {"Authorization": f"Bearer {(secret := web.accounts.new_token('kim'))}"}
    with web.store.transaction() as db:
        stored = str([db.exec_driver_sql(f"SELECT * FROM {table}").all() for table in ("users", "tokens", "audit")])
    assert is_in(session) and secret not in stored and PASSWORD not in stored and "$argon2id$" in stored
    web.accounts.set_password("kim", "another one")
    assert (is_in(session), is_in(token)) == (False, True)
    web.accounts.revoke("kim", remove=True)
    assert not is_in(token)


def test_guessing_a_password_is_slowed(web):
    statuses = [web.post("/api/login", json={"name": "nobody", "password": "x"}).status_code for _ in range(11)]
    assert statuses == [401] * 10 + [429]


def test_removing_every_user_does_not_open_the_server(folder):
    with closing(Office(folder())) as office:
        for name, password in (("local", PASSWORD), ("a b", PASSWORD), ("kim", "short")):
            with pytest.raises(SeolbiError):
                office.accounts.add(name, "viewer", password)
        office.accounts.add("kim", "viewer", PASSWORD)
        office.accounts.revoke("kim", remove=True)
    with closing(Office(folder())) as office:
        assert office.accounts.exist() and office.accounts.people() == []


@pytest.mark.parametrize("options", [("--host", "0.0.0.0"), ("--url", "https://seolbi.example")])
def test_it_is_not_opened_to_others_without_a_user(folder, options):
    done = seolbi("serve", "--plant", folder(), "--port", 0, *options)
    assert done.returncode == 2 and "seolbi users add" in done.stderr


def test_behind_a_proxy_with_a_rate_limit(folder):
    users = staff(plant := folder())
    proxied = {"Host": "seolbi.example", "Origin": "https://seolbi.example", "X-Forwarded-Proto": "https"}
    with served(plant, "--url", "https://Seolbi.example:443/", "--rate", 3) as web:
        signed_in = web.post("/api/login", json={"name": "viewer", "password": PASSWORD}, headers=proxied)
        assert "Secure" in signed_in.headers["set-cookie"]
        assert "https://seolbi.example/equipment/MX-01" in web.get("/labels", headers=users["approver"]).text
        assert [web.get("/api/me", headers=users["viewer"] | proxied).status_code for _ in range(4)] == [200] * 3 + [
            429
        ]
        assert web.get("/api/me", headers=users["approver"]).status_code == 200
