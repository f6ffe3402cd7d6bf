"""The scores as a document, for the terminal, Markdown and the top of the HTML report."""

from collections.abc import Callable, Iterator, Mapping

from seolbi.evals.scores import COMPARED, ArmScore, Comparison, Scores
from seolbi.evals.statistics import Difference
from seolbi.messages import Argument, Language, message
from seolbi.report.document import Block, Bullets, Heading, Paragraph, Table

_MOST_MISSES = 10
_NONE = "-"


class ScoreTables:
    def __init__(self, scores: Scores, language: Language) -> None:
        self._scores, self._language = scores, language

    def say(self, key: str, /, **args: Argument) -> str:
        return message(f"evals.{key}", **args).text(self._language)

    def blocks(self) -> Iterator[Block]:
        scores = self._scores
        trials = next(iter(scores.trials.values()))
        cases = len({trial.case for trial in trials})
        plant, model = (str(scores.settings[name]) for name in ("plant", "model"))
        yield Paragraph(self.say("overview", plant=plant, model=model, cases=cases, repeats=len(trials) // cases))
        yield from (Heading(self.say("answers")), self.answers(), Heading(self.say("effort")), self.effort())
        if any(arm.per_question["requests"] for arm in scores.arms):
            yield from (Heading(self.say("words")), self.words())
        if scores.comparisons:
            yield from (Heading(self.say("differences")), self.differences(), Paragraph(self.say("noise_note")))
        if flags := self.flags():
            yield from (Heading(self.say("worse")), Bullets(flags))

    def answers(self) -> Table:
        columns: dict[str, Callable[[ArmScore], str]] = {
            "right": lambda arm: f"{arm.right}/{arm.trials}",
            "share": lambda arm: f"{arm.share:.0%} ({arm.interval[0] * 100:.0f}-{arm.interval[1] * 100:.0f})",
            "pass_k": lambda arm: _share(arm.pass_k[len(arm.pass_k)]),
            "confidently_wrong": lambda arm: str(arm.confidently_wrong),
            "recall": lambda arm: _share(arm.recall),
            "precision": lambda arm: _share(arm.precision),
            "invented": lambda arm: str(arm.invented_codes),
            "failures": lambda arm: ", ".join(f"{name} {count}" for name, count in arm.failures.items()) or _NONE,
        }
        if len(self._scores.arms[0].pass_k) == 1:
            del columns["pass_k"]
        return self._by_arm(columns)

    def effort(self) -> Table:
        def column(name: str, form: str) -> Callable[[ArmScore], str]:
            # A request that timed out reports no tokens, and its question would have taken longer.
            is_cut = name.endswith(("_tokens", "seconds"))
            return lambda arm: "≥ " * (is_cut and "timeout" in arm.failures) + _figure(arm.per_question[name], form)

        forms = dict.fromkeys(("calls", "source_reads", "requests"), ".1f")
        forms |= dict.fromkeys(("input_tokens", "cached_tokens", "output_tokens"), ",.0f") | {"seconds": ".2f"}
        if any(arm.per_question["money"] for arm in self._scores.arms):
            forms["money"] = ",.4f"
        columns = {name: column(name, form) for name, form in forms.items()}
        columns["tokens_per_right"] = lambda arm: _figure((arm.per_right_answer or {}).get("tokens"), ",.0f")
        return self._by_arm(columns)

    def words(self) -> Table:
        columns: dict[str, Callable[[ArmScore], str]] = {
            "own_words": lambda arm: _share(arm.own_words),
            "summaries": lambda arm: f"{arm.summaries_shown}/{arm.summaries_written}",
            "shortened": lambda arm: str(arm.shortened),
        }
        return self._by_arm(columns, lambda arm: bool(arm.per_question["requests"]))

    def differences(self) -> Table:
        def cell(name: str, difference: Difference | None) -> str:
            if difference is None:
                return _NONE
            scale, form = {"right": (100, "+.0f"), "tokens": (1, "+,.0f")}.get(name, (1, "+.1f"))
            mean, low, high = (format(x * scale, form) for x in (difference.mean, difference.low, difference.high))
            return (
                "0"
                if difference.low == difference.high == 0
                else f"{mean} [{low}, {high}]" + " ≈" * difference.within_noise
            )

        rows = [
            [_pair(each), *(cell(name, each.differences.get(name)) for name in COMPARED)]
            for each in self._scores.comparisons
        ]
        header = [self.say("pair"), *(self.say("right_points" if name == "right" else name) for name in COMPARED)]
        return Table(header, rows, frozenset(range(1, len(header))))

    def flags(self) -> list[str]:
        flagged = (each for each in self._scores.comparisons if each.fewer_calls_but_worse)
        return [f"{_pair(each)}: {', '.join(each.fewer_calls_but_worse)}" for each in flagged]

    def misses(self) -> Iterator[Block]:
        for arm, trials in self._scores.trials.items():
            lines = {
                trial.case: f"{trial.case} ({trial.questions[-1]}): {'; '.join(trial.faults)}"
                for trial in trials
                if not trial.right and arm != "control"
            }
            more = [self.say("more", count=len(lines) - _MOST_MISSES)] if len(lines) > _MOST_MISSES else []
            if lines:
                yield from (Heading(self.say("misses", arm=arm)), Bullets([*lines.values()][:_MOST_MISSES] + more))

    def _by_arm(
        self, columns: Mapping[str, Callable[[ArmScore], str]], shown: Callable[[ArmScore], bool] = lambda arm: True
    ) -> Table:
        header = [self.say(name, k=len(self._scores.arms[0].pass_k)) for name in ("arm", *columns)]
        rows = [[arm.arm, *(cell(arm) for cell in columns.values())] for arm in self._scores.arms if shown(arm)]
        return Table(header, rows, frozenset(at for at, name in enumerate(columns, 1) if name != "failures"))


def _pair(comparison: Comparison) -> str:
    return f"{comparison.before} → {comparison.after}"


def _share(share: float | None) -> str:
    return _figure(share, ".0%")


def _figure(value: float | None, form: str) -> str:
    return _NONE if value is None else format(value, form)
