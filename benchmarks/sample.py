"""The playbook's speed and memory on the sample plant. Exits with 1 if a target is missed."""

import os
import tempfile
import time
from statistics import median

from seolbi import Plant
from seolbi.sample import SAMPLE_PLANT

from measure import whole_process

QUESTION = "A라인 설비 전체 점검해줘"
OTHERS = ["공장 전체 점검", "지난달 알람이 가장 많은 설비는?", "주축에 진동이 심해", "BRG-002 재고 있어?"]


def warm(plant: Plant, question: str) -> float:
    times = []
    for _ in range(50):
        started = time.perf_counter()
        plant.ask(question)
        times.append((time.perf_counter() - started) * 1000)
    return median(times)


def main() -> None:
    command = ("ask", "--plant", str(SAMPLE_PLANT), QUESTION)
    first, *later = [whole_process(*command) for _ in range(11)]
    with Plant(SAMPLE_PLANT, off=["cache"]) as plant:
        rows = [
            ("first process, indexing included (s)", first[0], 1),
            ("whole process, median of 10 (s)", median(seconds for seconds, _ in later), 1),
            ("peak memory (MB)", max(memory for _, memory in [first, *later]), 150),
            *((f"warm, cache off, median of 50 (ms): {q}", warm(plant, q), 50) for q in [QUESTION, *OTHERS]),
        ]
    for name, value, target in rows:
        print(f"{value:8.2f}  target {target:<4} {name}")
    raise SystemExit(any(value >= target for _, value, target in rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["SEOLBI_DATA_DIR"] = data
        main()
