"""Scores the playbook on plants that hold a `questions.jsonl`.

python benchmarks/floor_language.py benchmarks/plants/* [--misses]
"""

import argparse
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from seolbi import Plant


def faults(answer: dict, expect: dict) -> Iterator[str]:
    urgency = {machine["id"]: machine["urgency"] for machine in answer["equipment"]}
    sections = [citation["section"] for citation in answer["citations"]]
    stock = {part["code"]: part["stock"] for part in answer["parts"]}
    checks = {
        "outcome": lambda want: want == answer["outcome"],
        "urgency": lambda want: want.items() <= urgency.items(),
        "only_machines": lambda want: not want or set(urgency) == set(expect.get("urgency", ())),
        "total_cost": lambda want: want == answer["total_cost"],
        "cites": lambda want: bool(sections) and want in sections[0],
        "cites_all": lambda want: all(any(each in section for section in sections) for each in want),
        "stock": lambda want: want.items() <= stock.items(),
        "tallies": lambda want: all(any(_matches(each, tally) for tally in answer["tallies"]) for each in want),
        "suggestions": lambda want: set(want) <= set(answer["suggestions"]),
        "text": lambda want: all(each in answer["text"] for each in want),
    }
    return (f"{name}={want}" for name, want in expect.items() if not checks[name](want))


def _matches(want: dict, tally: dict) -> bool:
    machines = tally.get("downtime_by_equipment") or tally["by_equipment"]
    got = tally | {"top_equipment": next(iter(machines), None), "top_code": next(iter(tally["by_code"]), None)}
    return all(
        abs(value - (got.get(name) or 0)) <= 0.051 if name.endswith("_hours") else value == got.get(name)
        for name, value in want.items()
    )


def score(folder: Path, show_misses: bool = False) -> tuple[int, int, int]:
    """How many were asked, right, and confidently wrong: answered, with an expected fact wrong or missing."""
    cases = [json.loads(line) for line in (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()]
    right = wrong = 0
    with Plant(folder) as plant:
        for case in cases:
            history = []
            for question in case["ask"]:
                history.append(plant.ask(question, history))
            answer = json.loads(history[-1].to_json())
            missed = list(faults(answer, case["expect"]))
            right += not missed
            wrong += bool(missed) and answer["outcome"] == "answered"
            if missed and show_misses:
                calls = [str(seen.call) for seen in history[-1].run.observations[:2]]
                print(
                    case["ask"],
                    answer["outcome"],
                    *calls,
                    [c["section"] for c in answer["citations"][:1]],
                    "WANT",
                    *missed,
                )
    return len(cases), right, wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plants", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as data:
        os.environ["SEOLBI_DATA_DIR"] = data
        for folder in options.plants:
            print("{}: {} asked, {} right, {} confidently wrong".format(folder.name, *score(folder, options.misses)))
