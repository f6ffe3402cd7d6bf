"""Writes the evaluation's tables and chart into the docs, from the saved trials.

python benchmarks/evaluation_figures.py
"""

import re
from pathlib import Path

from seolbi.evals.arms import read_arms
from seolbi.evals.cases import in_part, read_cases
from seolbi.evals.chart import chart
from seolbi.evals.results import Results
from seolbi.evals.scores import ArmScore, Scores, scores_of
from seolbi.evals.tables import ScoreTables
from seolbi.report.document import Bullets, Table
from seolbi.report.markdown import as_markdown
from seolbi.sample import SAMPLE_QUESTIONS

ROOT = Path(__file__).parent.parent
PEERS = ["langchain", "smolagents"]
OURS = [arm.name for arm in read_arms("every,five@native")]
# What each arm is, in English and in Korean.
HEADLINE = {
    "baseline": ("No optimisation", "최적화 없음"),
    "five": ("The five optimisations", "다섯 가지 최적화"),
    "five@native": ("The five, with native calls: like the peers", "다섯 가지, 비교 대상과 같은 네이티브 호출"),
    "langchain": ("Peer, native calls", "비교 대상, 네이티브 호출"),
    "smolagents": ("Peer, native calls", "비교 대상, 네이티브 호출"),
    "all": ("The product, with the model", "제품, 모델 사용"),
    "playbook": ("The product, with no model", "제품, 모델 없음"),
}
PAIRS = {
    "switches": [
        ("baseline", "five"),
        *(("five", name) for name in OURS if re.match(r"five[-+@]", name)),
        ("five+menu", "all"),
        ("all", "playbook"),
    ],
    "like with like": [(peer, "five@native") for peer in PEERS],
    "product with product": [(peer, "all") for peer in PEERS],
}


def scores(pairs=()) -> Scores:
    results, cases = Results(ROOT / "benchmarks" / "results"), in_part(read_cases(SAMPLE_QUESTIONS), "test")
    trials = {name: results.trials(name, cases, 1) for name in (*OURS, *PEERS)}
    if short := [name for name, each in trials.items() if len(each) < len(cases)]:
        raise SystemExit(f"cases are missing or have been edited since: {', '.join(short)}")
    return scores_of(trials, results.settings(), pairs=pairs)


def _headline_row(arm: ArmScore, what: str) -> list[str]:
    each, at_least = arm.per_question, "≥ " * ("timeout" in arm.failures)
    effort = [f"{each['calls']:.1f}", f"{at_least}{each['tokens']:,.0f}", f"{at_least}{each['seconds']:.2f}"]
    return [arm.arm, what, f"{arm.right}/{arm.trials}", *effort]


def _targets(arms: dict[str, ArmScore]) -> Table:
    five, baseline, product = arms["five"], arms["baseline"], arms["all"]
    peer = max(map(arms.get, PEERS), key=lambda arm: (arm.right, -arm.per_question["tokens"]))

    def share(arm: ArmScore, of: ArmScore, what: str, most: float) -> tuple[str, str, bool]:
        ratio = arm.per_question[what] / of.per_question[what]
        return f"{arm.arm}: at most {most:.0%} of the {what} of {of.arm}", f"{ratio:.1%}", ratio <= most

    rows = [
        share(five, baseline, "tokens", 0.5),
        ("five: right as often as baseline", f"{five.right} to {baseline.right}", five.right >= baseline.right),
        ("all: right on 85%", f"{product.share:.1%}", product.share >= 0.85),
        *(share(product, peer, what, 0.2) for what in ("tokens", "seconds")),
    ]
    return Table(["Target", "Measured", "Verdict"], [[a, b, "met" if met else "missed"] for a, b, met in rows])


def generated() -> dict[Path, str]:
    """Each file as it should be."""
    whole = ScoreTables(every := scores(), "en")
    arms = {arm.arm: arm for arm in every.arms}
    compared = {name: ScoreTables(scores(pairs), "en") for name, pairs in PAIRS.items()}
    english, korean = ([_headline_row(arms[name], what[at]) for name, what in HEADLINE.items()] for at in (0, 1))
    blocks = {
        "targets": _targets(arms),
        "answers": whole.answers(),
        "effort": whole.effort(),
        "words": whole.words(),
        "worse": Bullets([flag for tables in compared.values() for flag in tables.flags()]),
        "headline": Table(["Arm", "Is", "Right", "Tool calls", "Tokens", "Seconds"], english, frozenset(range(2, 6))),
        "korean headline": Table(["구성", "내용", "정답", "도구 호출", "토큰", "초"], korean, frozenset(range(2, 6))),
    } | {name: tables.differences() for name, tables in compared.items()}

    def filled(match: re.Match[str]) -> str:
        return f"<!-- figures: {match[1]} -->\n{as_markdown([blocks[match[1]]])}\n<!-- end -->"

    marked = re.compile(r"<!-- figures: ([\w ]+) -->.*?<!-- end -->", re.DOTALL)
    pages = {
        page: marked.sub(filled, page.read_text("utf-8"))
        for page in (*ROOT.glob("README*.md"), ROOT / "docs/evaluation.md")
    }
    return pages | {ROOT / "docs/evaluation.svg": chart([arms[name] for name in HEADLINE], whole.say) + "\n"}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
