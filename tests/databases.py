"""Real database servers on loopback, which a test can stop and start again."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import redis
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import OperationalError

from waiting import eventually, free_port

PASSWORD = "p@ss/word 1"


def program(name):
    places = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(places))
    assert found, f"{name} is not installed; see docs/contributing.md"
    return found


class Server:
    stop_signal = signal.SIGINT

    def __init__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="seolbi-db-"))
        self.options = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # neither server runs as root
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        self.create()

    def start(self):
        self._process = subprocess.Popen(self.command, **self.options)
        eventually(self._answers)

    def stop(self):
        self._process.send_signal(self.stop_signal)
        self._process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def run(self, *statements):
        with create_engine(self.admin, poolclass=NullPool).begin() as db:
            results = [db.exec_driver_sql(statement) for statement in statements]
            return results[-1].all() if results[-1].returns_rows else None

    def _answers(self):
        try:
            return self.run("SELECT 1")
        except OperationalError:
            return False


class Postgres(Server):
    time_type, sleep = "TIMESTAMP", "pg_sleep(30) IS NULL"

    def create(self):
        subprocess.run([program("initdb"), "-Uadmin", "-EUTF8", "-N", "data"], check=True, **self.options)
        (self.folder / "data" / "pg_hba.conf").write_text("host all admin all trust\nhost all all all scram-sha-256\n")
        self.command = [program("postgres"), "-Ddata", "-F", "-h127.0.0.1", f"-p{self.port}", "-k", ""]
        self.admin = f"postgresql+psycopg://admin@127.0.0.1:{self.port}/postgres"
        self.url = f"postgresql://mes:${{MES_PASSWORD}}@127.0.0.1:{self.port}/postgres"
        self.start()
        self.run(f"CREATE ROLE mes SUPERUSER LOGIN PASSWORD '{PASSWORD}'")


class Mariadb(Server):
    time_type, sleep, stop_signal = "DATETIME", "SLEEP(30) = 1", signal.SIGTERM

    def create(self):
        common = ["--no-defaults", f"--datadir={self.folder}/data", "--innodb-log-file-size=8M"]
        subprocess.run(
            [program("mariadb-install-db"), *common, "--auth-root-authentication-method=normal"],
            check=True,
            **self.options,
        )
        listening = ["--bind-address=127.0.0.1", f"--port={self.port}", f"--socket={self.folder}/socket"]
        self.command = [
            program("mariadbd"),
            *common,
            *listening,
            "--character-set-server=utf8mb4",
            "--skip-name-resolve",
        ]
        self.admin = f"mariadb+pymysql://root@127.0.0.1:{self.port}/test"
        self.url = f"mysql://mes:${{MES_PASSWORD}}@127.0.0.1:{self.port}/test"
        self.start()
        self.run("ALTER DATABASE test CHARACTER SET utf8mb4")
        self.run(f"GRANT ALL ON test.* TO mes@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'")


class Redis(Server):
    def create(self):
        self.command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def _answers(self):
        with suppress(redis.RedisError), redis.from_url(self.url) as client:
            return client.ping()


class Sqlite(Server):
    time_type = "TEXT"
    sleep = "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n) = 0"

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="seolbi-db-"))
        self.url = self.admin = f"sqlite:///{self.folder.as_posix()}/mes.db"

    def close(self):
        shutil.rmtree(self.folder)
