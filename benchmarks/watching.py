"""`seolbi watch` on 200 simulated machines: how soon a diagnosis arrives, and at what cost. Linux only.

python benchmarks/watching.py [SECONDS]
"""

import asyncio
import json
import os
import queue
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from seolbi import Plant
from seolbi.sample import SAMPLE_PLANT
from seolbi.sample.agent import SimulatedAgent

MACHINES = [f"BM-{number:03}" for number in range(200)]
SIGNALS = 50  # on each machine, as on a real controller
FAULT_EVERY = 15  # seconds: within the default of five messages a minute
arrivals = queue.Queue()


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        arrivals.put((time.monotonic(), json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *args: object) -> None:
        pass


def write_plant(folder: Path, agent: SimulatedAgent, hook: int) -> None:
    shutil.copytree(SAMPLE_PLANT / "manuals", folder / "manuals")
    shutil.copy(SAMPLE_PLANT / "parts.csv", folder)
    rows = "".join(f"{machine},{'ABCDEFGHIJ'[number // 20]},VM-500\n" for number, machine in enumerate(MACHINES))
    (folder / "equipment.csv").write_text(f"id,line,model\n{rows}")
    watch = f'[watch]\nnotify = ["json://127.0.0.1:{hook}"]\n'
    (folder / "plant.toml").write_text(
        f'labor_rate = 60000\n{watch}[[sources]]\nkind = "mtconnect"\nurl = "{agent.url}"\n'
    )


def chatter(agent: SimulatedAgent, stop: threading.Event) -> None:
    """Five warnings and 200 readings a second."""
    chance = random.Random(1)
    while not stop.wait(0.2):
        machine = chance.choice(MACHINES)
        agent.observe(machine, "logic", "Warning", "coolant", nativeCode="W-1120")
        for _ in range(40):
            agent.observe(chance.choice(MACHINES), f"s{chance.randrange(SIGNALS)}", "Position", chance.random())
        agent.observe(machine, "logic", "Normal")


def used(pid: int) -> tuple[float, float]:
    """Seconds of CPU, and resident MB."""
    stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK"), int(stat[21]) * os.sysconf(
        "SC_PAGE_SIZE"
    ) / 2**20


def watch(folder: Path, agent: SimulatedAgent, seconds: float) -> None:
    command = [sys.executable, "-m", "seolbi", "watch", "--plant", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        time.sleep(3)
        began, (cpu, _), delays, memory = time.monotonic(), used(process.pid), [], []
        for machine in MACHINES[: int(seconds // FAULT_EVERY)]:
            raised = time.monotonic()
            agent.observe(machine, "system", "Fault", "spindle", nativeCode="E-4072")
            arrived, sent = arrivals.get(timeout=60)
            assert machine in sent["title"] and "BRG-002" in sent["message"], sent
            delays.append(arrived - raised)
            time.sleep(raised + FAULT_EVERY + random.random() - time.monotonic())
            memory.append(used(process.pid)[1])
        share = (used(process.pid)[0] - cpu) / (time.monotonic() - began)
        process.terminate()
    print(f"alarm to webhook, {len(delays)} faults: mean {sum(delays) / len(delays):.1f} s, worst {max(delays):.1f} s")
    print(f"{share:.0%} of a core; MB after each fault:", *(f"{each:.0f}" for each in memory))


async def ask_at_once(folder: Path, agent: SimulatedAgent) -> None:
    async def ask() -> None:
        *_, answer = [item async for item in plant.stream("D라인 지금 상태")]
        assert len(answer.equipment) == 20, answer.text

    with Plant(folder) as plant:
        for state in ("cold", "warm"):
            reads, began = agent.requests["current"], time.monotonic()
            await asyncio.gather(*(ask() for _ in range(50)))
            print(f"50 at once, {state}: {agent.requests['current'] - reads} read, {time.monotonic() - began:.1f} s")


if __name__ == "__main__":
    agent, stop = SimulatedAgent(MACHINES), threading.Event()
    for machine in MACHINES:
        for signal in range(SIGNALS):
            agent.observe(machine, f"s{signal}", "Temperature" if signal < 4 else "Position", 20)
    hook = ThreadingHTTPServer(("127.0.0.1", 0), Webhook)
    threading.Thread(target=hook.serve_forever, daemon=True).start()
    threading.Thread(target=chatter, args=(agent, stop), daemon=True).start()
    with tempfile.TemporaryDirectory() as temporary:
        write_plant(folder := Path(temporary), agent, hook.server_port)
        watch(folder, agent, float(sys.argv[1]) if sys.argv[1:] else 60)
        stop.set()
        asyncio.run(ask_at_once(folder, agent))
