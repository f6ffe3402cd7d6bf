"""Runs `seolbi serve` as a process on loopback, as a plant would."""

import os
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2

from seolbi.app.team.office import Office

from waiting import eventually, free_port

PASSWORD = "정비반 비밀번호 1"


@contextmanager
def served(plant, *options, **environment):
    """A client with `url`, `process` and `log()` besides."""
    port = free_port()
    command = [sys.executable, "-m", "seolbi", "serve", "--plant", plant, "--port", port, *options]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        Path(scratch, "log").open("wb") as log,
        subprocess.Popen(list(map(str, command)), env=os.environ | environment, stderr=log) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):

        def written():
            return Path(log.name).read_text(encoding="utf-8")

        client.url, client.process, client.log = f"http://127.0.0.1:{port}", process, written
        try:
            eventually(lambda: "Serving at" in written() or process.poll() is not None, 60)
            assert process.poll() is None, written()
            client.get("/api/health")
            yield client
        finally:
            process.terminate()
        assert "Traceback" not in written(), written()


def staff(plant):
    """Adds a user of each role, named after it, and gives the header that signs each in."""
    with closing(Office(plant)) as office:
        for role in ("viewer", "technician", "approver"):
            office.accounts.add(role, role, PASSWORD)
        return {
            each.name: {"Authorization": f"Bearer {office.accounts.new_token(each.name)}"}
            for each in office.accounts.people()
        }


def ask(client, question, headers=None, **more):
    response = client.post("/api/ask", json={"question": question} | more, headers=headers)
    assert response.status_code == 200, response.text
    return response.json()
