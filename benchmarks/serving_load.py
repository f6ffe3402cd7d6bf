"""50 signed-in users hold conversations with one `seolbi serve` on the sample plant, without pause. Linux only.

python benchmarks/serving_load.py [REQUESTS]
"""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, cycle, islice
from pathlib import Path
from statistics import quantiles

from seolbi.app.team.office import Office
from seolbi.evals.cases import NEW_CONVERSATION, read_cases
from seolbi.sample import SAMPLE_PLANT, SAMPLE_QUESTIONS

USERS, QUESTIONS_A_CONVERSATION = 50, 5


def measure(requests: int, port: int, pid: int, tokens: list[str]) -> None:
    questions = [each for case in read_cases(SAMPLE_QUESTIONS) for each in case.ask if each != NEW_CONVERSATION]
    numbers, seconds, errors, memory = count(1), [], [], []

    def user(place: int) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {tokens[place]}"}
        for turn, question in enumerate(islice(cycle(questions), place, None)):
            if (number := next(numbers)) > requests:
                return
            body = json.dumps({"question": question, "conversation": f"{place}-{turn // QUESTIONS_A_CONVERSATION}"})
            began = time.perf_counter()
            connection.request("POST", "/api/ask", body, headers)
            response = connection.getresponse()
            answer = json.load(response)
            seconds.append(time.perf_counter() - began)
            if response.status != 200 or answer["outcome"] == "partial" or not answer["run_id"]:
                errors.append(answer)
            if number % (requests // 5) == 0:
                memory.append(int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024)

    started = time.perf_counter()
    with ThreadPoolExecutor(USERS) as pool:
        list(pool.map(user, range(USERS)))
    rate, shares = len(seconds) / (time.perf_counter() - started), quantiles(seconds, n=20)
    print(f"{len(seconds):,} answers, {rate:.0f} a second, median {shares[9]:.2f} s, p95 {shares[18]:.2f} s")
    print(f"errors: {len(errors)} {errors[:1] or ''}; MB after each fifth: {memory}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["SEOLBI_DATA_DIR"] = data
        with closing(Office(SAMPLE_PLANT)) as office:
            for place in range(USERS):
                office.accounts.add(f"user{place}", "viewer", "for the benchmark")
            tokens = [office.accounts.new_token(each.name) for each in office.accounts.people()]
        command = [sys.executable, "-m", "seolbi", "serve", "--plant", str(SAMPLE_PLANT), "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
            try:
                port = int(re.findall(r":(\d+)", server.stderr.readline())[0])
                measure(int(sys.argv[1]) if sys.argv[1:] else 10_000, port, server.pid, tokens)
            finally:
                server.terminate()
