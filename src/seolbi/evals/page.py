"""The evaluation as one HTML file: the chart, the tables, and each case's traces side by side."""

from collections import defaultdict
from collections.abc import Sequence

from seolbi.evals.chart import chart
from seolbi.evals.scores import Scores
from seolbi.evals.tables import ScoreTables
from seolbi.evals.trial import Trial
from seolbi.messages import Language
from seolbi.report.html import block_html, page, tag

_STYLE = """
body { max-width: 80rem; }
svg { max-width: 60rem; }
summary { cursor: pointer; padding: .35rem 0; border-bottom: 1px solid #d5dae1; }
summary span { font-size: .78rem; padding: .05rem .35rem; margin-left: .25rem; display: inline-block; }
.traces { display: flex; gap: 1rem; overflow-x: auto; }
.traces section { flex: 1 0 24rem; min-width: 0; }
pre { white-space: pre-wrap; word-break: break-all; font-size: .78rem; background: #f6f7f9; padding: .6rem; }
"""


def as_page(scores: Scores, language: Language) -> str:
    tables = ScoreTables(scores, language)
    overview, *blocks = map(block_html, tables.blocks())
    by_case = defaultdict(list)
    for trial in (trial for trials in scores.trials.values() for trial in trials):
        by_case[trial.case].append(trial)
    title = tables.say("title")
    body = [tag("h1", title), overview, chart(scores.arms, tables.say), *blocks, tag("h2", tables.say("cases"))]
    return page(title, language, [*body, *(_case(trials, tables) for trials in by_case.values())], _STYLE)


def _case(trials: Sequence[Trial], tables: ScoreTables) -> str:
    marks = "".join(tag("span", _verdict(trial), "normal" if trial.right else "urgent") for trial in trials)
    name = tag("b", f"{trials[0].case} · {' → '.join(trials[0].questions)}")
    columns = "".join(_column(trial, tables) for trial in trials)
    return f'<details><summary>{name}<br>{marks}</summary><div class="traces">{columns}</div></details>'


def _column(trial: Trial, tables: ScoreTables) -> str:
    tokens = "?" if trial.tokens is None else f"{trial.tokens:,}"
    parts = [
        tag("h3", _verdict(trial), "normal" if trial.right else "urgent"),
        tag("p", tables.say("trial", calls=trial.calls, tokens=tokens, seconds=trial.seconds)),
        *(tag("p", miss) for miss in trial.faults),
        tag("pre", trial.trace),
        f"<details>{tag('summary', tables.say('report'))}{tag('pre', trial.report)}</details>",
    ]
    return f"<section>{''.join(parts)}</section>"


def _verdict(trial: Trial) -> str:
    return f"{'✓' if trial.right else '✗'} {trial.arm}" + (f" #{trial.repeat + 1}" if trial.repeat else "")
