"""Indexing and answering on a generated plant, at a tenth of its size and in full. Exits with 1 on a miss.

python benchmarks/large_plant.py [--pdf FILE]     with a PDF of your own, also its pages a second
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

import pypdfium2

from seolbi import Plant
from seolbi.app.answerer import Answerer

from measure import whole_process

NOW = datetime(2026, 12, 24, 9)
FULL = {"machines": 2000, "alarms": 1_000_000, "parts": 20_000, "orders": 200_000, "pages": 5000}
MACHINES_PER_LINE, PAGES_PER_MANUAL, ENTRIES_PER_PAGE = 20, 100, 3
UNITS = [
    "주축",
    "서보",
    "유압",
    "냉각수",
    "절삭유",
    "공압",
    "윤활",
    "컨베이어",
    "히터",
    "인버터",
    "척",
    "터렛",
    "도어",
    "펌프",
    "밸브",
    "엔코더",
]
FAULTS = ["진동", "과열", "누유", "과부하", "막힘", "마모", "단선", "소음", "편차", "지연"]
QUESTIONS = {
    "line inspection": "L7라인 점검해줘",
    "month's ranking": "지난달 알람이 가장 많은 설비는?",
    "manual search": "엔코더 단선 조치 방법",
    "one machine": "MC-0007 상태",
}


def generate(folder: Path, share: float) -> None:
    size, chance = {name: int(count * share) for name, count in FULL.items()}, random.Random(1)
    models, codes = size["pages"] // PAGES_PER_MANUAL, PAGES_PER_MANUAL * ENTRIES_PER_PAGE

    def write(name: str, lines: Iterable[str]) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)

    def event(number: int, of: int) -> tuple[str, str, datetime]:
        when = NOW - timedelta(days=1095 * (1 - number / of))
        return f"MC-{chance.randrange(size['machines']):04}", f"E-{1000 + chance.randrange(codes)}", when

    def alarm(number: int) -> str:
        machine, code, raised = event(number, size["alarms"])
        is_active = number > size["alarms"] - size["machines"] // 10
        cleared = "" if is_active else f"{raised + timedelta(minutes=25):%Y-%m-%d %H:%M}"
        severity = chance.choice(["고장", "경고", "정보"])
        text = f"{chance.choice(UNITS)} {chance.choice(FAULTS)}"
        return f"{machine},{code},{text},{severity},{raised:%Y-%m-%d %H:%M},{cleared}"

    def order(number: int) -> str:
        machine, code, day = event(number, size["orders"])
        unit, hours = chance.choice(UNITS), chance.randint(1, 8)
        return f"WO{number},{machine},{day:%Y-%m-%d},사후정비,{unit} 수리,{code},{hours},240000"

    def entry(number: int) -> str:
        unit, fault = chance.choice(UNITS), chance.choice(FAULTS)
        steps = "\n".join(
            f"{n}. {chance.choice(UNITS)} 쪽의 {chance.choice(FAULTS)} 여부를 확인하고,"
            " 기준을 벗어나면 조정한 뒤 측정값을 기록한다."
            for n in range(1, 8)
        )
        return (
            f"## E-{1000 + number} {unit} {fault}\n\n"
            f"원인: {unit} 계통의 {fault} 또는 배선과 체결 상태의 불량.\n\n조치:\n{steps}\n\n"
            f"필요 부품: PT-{chance.randrange(size['parts']):05} × 2\n\n소요 시간: {chance.randint(1, 6)}시간\n"
        )

    machines = (
        f"MC-{n:04},가공기 {n}호기,L{n // MACHINES_PER_LINE},M{n % models},가동" for n in range(size["machines"])
    )
    parts = (f"PT-{n:05},{chance.choice(UNITS)} 부품 {n},{n % 9},2,{1000 + n},{n % 14}" for n in range(size["parts"]))
    write("plant.toml", ["labor_rate = 60000", f"now = {NOW.isoformat()}"])
    write("equipment.csv", ["id,name,line,model,state", *machines])
    write("parts.csv", ["code,name,stock,min_stock,price,lead_days", *parts])
    write(
        "alarms.csv", _headed("equipment,code,message,severity,raised_at,cleared_at", map(alarm, range(size["alarms"])))
    )
    columns = "id,equipment,date,type,description,alarm_code,hours,cost"
    write("work_orders.csv", _headed(columns, map(order, range(size["orders"]))))
    for model in range(models):
        write(f"manuals/M{model}/alarms.md", map(entry, range(codes)))


def _headed(header: str, rows: Iterable[str]) -> Iterable[str]:
    yield header
    yield from rows


def measure(folder: Path) -> dict[str, float]:
    def ask(question: str) -> tuple[float, float]:
        return whole_process("ask", "--plant", str(folder), question)

    figures = dict(zip(("first index (s)", "first index (MB)"), ask(QUESTIONS["one machine"]), strict=True))
    figures |= {f"{name} (s)": median(ask(question)[0] for _ in range(5)) for name, question in QUESTIONS.items()}
    with (folder / "parts.csv").open("a", encoding="utf-8") as parts:
        parts.write("PT-NEW,새 부품,1,1,1,1\n")
    read = set()
    with closing(Answerer(folder, indexing=lambda file, done, total: read.add(file))) as plant:
        outcomes = {plant.ask(question).outcome for question in QUESTIONS.values()}
    if (read, outcomes) != ({"parts.csv"}, {"answered"}):
        raise SystemExit(f"after a change to parts.csv: read {read}, outcomes {outcomes}")
    return figures


def pages_a_second(pdf: Path, folder: Path) -> float:
    (folder / "manuals").mkdir(parents=True)
    shutil.copyfile(pdf, folder / "manuals" / "manual.pdf")
    started = time.perf_counter()
    Plant(folder).ask("E-1")
    return len(pypdfium2.PdfDocument(pdf)) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdf", type=Path)
    pdf = parser.parse_args().pdf
    with tempfile.TemporaryDirectory() as scratch:
        results = []
        for share in (0.1, 1):
            generate(Path(scratch, str(share)), share)
            results.append(measure(Path(scratch, str(share))))
        tenth, full = results
        targets = dict.fromkeys(full, 1.5) | {
            "first index (s)": min(90, 10 * tenth["first index (s)"]),
            "first index (MB)": min(500, 10 * tenth["first index (MB)"]),
            "one machine (s)": min(1.5, 2 * tenth["one machine (s)"]),
        }
        print(f"{'':22}{'a tenth':>10}{'full':>10}{'target':>10}")
        for name, target in targets.items():
            print(f"{name:22}{tenth[name]:10.2f}{full[name]:10.2f}{target:10.2f}")
        if pdf:
            print(f"PDF: {pages_a_second(pdf, Path(scratch, 'pdf')):.1f} pages a second")
    raise SystemExit(any(full[name] >= target for name, target in targets.items()))


if __name__ == "__main__":
    main()
