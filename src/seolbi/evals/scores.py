"""From trials to each arm's figures, and to the differences between arms."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

from seolbi.evals.arms import pairs_to_compare
from seolbi.evals.prices import Price
from seolbi.evals.statistics import Difference, paired, pass_power, wilson
from seolbi.evals.trial import Trial

FEWEST_RIGHT = 5  # below this, a figure per right answer says more of the divisor than of the arm
COUNTS = ("calls", "source_reads", "requests", "input_tokens", "cached_tokens", "output_tokens", "tokens", "seconds")
COMPARED = ("right", "calls", "source_reads", "tokens", "seconds")

Measure = Callable[[Trial], float | None]


@dataclass(frozen=True)
class ArmScore:
    arm: str
    trials: int
    right: int
    share: float
    interval: tuple[float, float]
    confidently_wrong: int
    pass_k: dict[int, float]
    recall: float | None
    precision: float | None
    per_question: dict[str, float | None]  # COUNTS and money; None where it is not known
    per_right_answer: dict[str, float | None] | None
    invented_codes: int
    failures: dict[str, int]
    shortened: int
    own_words: float | None  # the share of the expected facts that the model's unchecked last words had
    summaries_written: int
    summaries_shown: int


@dataclass(frozen=True)
class Comparison:
    before: str
    after: str
    differences: dict[str, Difference]  # after less before
    fewer_calls_but_worse: list[str]


@dataclass(frozen=True)
class Scores:
    settings: Mapping[str, object]
    arms: list[ArmScore]
    comparisons: list[Comparison]
    trials: Mapping[str, Sequence[Trial]]

    def to_json(self) -> str:
        trials = [trial.model_dump() | {"right": trial.right} for each in self.trials.values() for trial in each]
        return json.dumps(vars(self) | {"trials": trials}, ensure_ascii=False, default=asdict)


def scores_of(
    trials: Mapping[str, Sequence[Trial]],
    settings: Mapping[str, object],
    price: Price | None = None,
    pairs: Sequence[tuple[str, str]] | None = None,
) -> Scores:
    pairs = pairs_to_compare(list(trials)) if pairs is None else pairs
    return Scores(
        settings,
        [_arm_score(arm, each, price) for arm, each in trials.items()],
        [_comparison(before, after, trials) for before, after in pairs],
        trials,
    )


def _arm_score(arm: str, trials: Sequence[Trial], price: Price | None) -> ArmScore:
    shares = _by_case(trials, _measure("right"))
    right, repeats = sum(trial.right for trial in trials), len(trials) // len(shares)
    listed = [trial for trial in trials if trial.expected_calls is not None]
    modelled = [trial for trial in trials if trial.requests]
    money: Measure = price.of if price else lambda trial: None
    totals: dict[str, Measure] = {"tokens": lambda t: t.tokens, "seconds": lambda t: t.seconds, "money": money}
    return ArmScore(
        arm,
        len(trials),
        right,
        right / len(trials),
        wilson(right / len(trials), len(shares)),
        sum(trial.confidently_wrong for trial in trials),
        {k: pass_power([round(s * repeats) for s in shares.values()], repeats, k) for k in range(1, repeats + 1)},
        _ratio((t.expected_made, t.expected_calls or 0) for t in listed),
        _ratio((t.calls_expected, t.calls) for t in listed),
        {name: _ratio((_measure(name)(t), 1) for t in trials) for name in COUNTS}
        | {"money": _ratio((_each_question(money)(t), 1) for t in trials)},
        {name: _ratio((of(t), t.right) for t in trials) for name, of in totals.items()}
        if right >= FEWEST_RIGHT
        else None,
        sum(len(trial.invented) for trial in trials),
        dict(Counter(trial.failure for trial in trials if trial.failure).most_common()),
        sum(trial.shortened for trial in trials),
        _ratio((t.facts_in_words, t.facts) for t in modelled),
        sum(bool(trial.last_words) for trial in modelled),
        sum(trial.summary_shown for trial in modelled),
    )


def _comparison(before: str, after: str, trials: Mapping[str, Sequence[Trial]]) -> Comparison:
    changes = {}
    for name in COMPARED:
        old, new = (_by_case(trials[arm], _measure(name)) for arm in (before, after))
        changes[name] = {case: new[case] - old[case] for case in old if case in new}
    worse = [case for case, change in changes["right"].items() if change < 0 and changes["calls"][case] < 0]
    return Comparison(before, after, {name: paired(list(c.values())) for name, c in changes.items() if c}, worse)


def _measure(name: str) -> Measure:
    return (lambda trial: trial.right) if name == "right" else _each_question(lambda trial: getattr(trial, name))


def _each_question(total: Measure) -> Measure:
    return lambda trial: None if (value := total(trial)) is None else value / len(trial.questions)


def _by_case(trials: Iterable[Trial], measure: Measure) -> dict[str, float]:
    values = defaultdict(list)
    for trial in trials:
        if (value := measure(trial)) is not None:
            values[trial.case].append(value)
    return {case: fmean(each) for case, each in values.items()}


def _ratio(pairs: Iterable[tuple[float | None, float]]) -> float | None:
    """Of the sums. One unknown part makes it unknown."""
    above = below = 0.0
    for part, whole in pairs:
        if part is None:
            return None
        above, below = above + part, below + whole
    return above / below if below else None
