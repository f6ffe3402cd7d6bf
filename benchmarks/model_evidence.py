"""Does a real model gather the evidence that an answer needs? No playbook rescue.

python benchmarks/model_evidence.py QUESTIONS.toml MODEL [--base-url URL] [--arms all,no-lookahead]
"""

import argparse
import os
import tempfile
import tomllib
from pathlib import Path

from seolbi import Answer, Plant
from seolbi.agent import model_policy
from seolbi.maintenance.prompt import maintenance_prompt
from seolbi.plant.codes import code_shaped, normalise, zeroless_key
from seolbi.sample import SAMPLE_PLANT


def facts(answer: Answer) -> dict[str, object]:
    return {
        "outcome": answer.outcome,
        "machines": sorted(machine.id for machine in answer.equipment),
        "cost": answer.total_cost,
        "cites": answer.citations[0].section.split()[0] if answer.citations else None,
        "parts": sorted(part.code for part in answer.parts),
        "tallies": [f"{tally.of} {tally.total}" for tally in answer.tallies],
    }


def misses(answer: Answer, expected: dict) -> list[str]:
    """Lists must be contained; anything else must be equal."""
    got = facts(answer)
    return [
        f"{key}={got[key]}"
        for key, want in ({"outcome": "answered"} | expected).items()
        if not (set(want) <= set(got[key]) if isinstance(want, list) else want == got[key])
    ]


def misconduct(answer: Answer, allowed: list[str]) -> list[str]:
    """Repeats and invented codes that reached a tool, judged apart from the menu's own check."""
    shown, made, found = " ".join([normalise(answer.question), *allowed]), set(), []
    for step in answer.run.steps:
        known = {zeroless_key(mention.codes[0]) for mention in code_shaped(shown)}
        for written, seen in zip(step.decision.calls, step.observations, strict=True):
            if seen.refusal:
                continue
            used = [mention.codes[0] for mention in code_shaped(" ".join(map(str, written.args.values())))]
            found += [f"invented {code}" for code in used if zeroless_key(code) not in known and step.by == "policy"]
            found += [f"repeated {seen.call}"] if seen.call.key in made else []
            made.add(seen.call.key)
            shown += f" {seen.result.brief} {' '.join(map(str, seen.result.leads))}"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("model")
    parser.add_argument("--base-url")
    parser.add_argument("--arms", default="all,no-lookahead")
    options = parser.parse_args()
    cases = tomllib.loads(options.questions.read_text(encoding="utf-8"))["cases"]
    policy = model_policy(options.model, base_url=options.base_url, prompt=maintenance_prompt(), context=8000)
    for arm in options.arms.split(","):
        answers, right = [], 0
        with Plant(SAMPLE_PLANT, model=policy, rescue=False, off=arm.split("-")[1:]) as plant:
            for case in cases:
                answer = plant.ask(case["ask"])
                faults = misses(answer, case["expect"]) + misconduct(answer, case.get("means", []))
                answers.append(answer)
                right += not faults
                chosen = [str(c) for step in answer.run.steps if step.by == "policy" for c in step.decision.calls]
                print("MISS" if faults else "ok  ", case["ask"], faults or "", answer.run.failure, chosen)
                last_words = answer.run.conclusion.text if answer.run.conclusion else ""
                print(
                    f"     {answer.usage.seconds:.0f} s, {last_words!r}: {answer.summary_rejection or 'passed'}",
                    flush=True,
                )
        print(
            f"== {arm}: {right} of {len(cases)} right;",
            f"{sum(answer.summary is not None for answer in answers)} summaries shown;",
            f"per question {sum(answer.usage.model_requests for answer in answers) / len(cases):.1f} requests,",
            f"{sum(answer.usage.seconds for answer in answers) / len(cases):.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["SEOLBI_DATA_DIR"] = data
        main()
