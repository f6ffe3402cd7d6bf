"""`seolbi eval`."""

import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from seolbi.agent import Limits
from seolbi.agent.model.connect import REQUEST_SECONDS
from seolbi.app.folders import find_plant
from seolbi.app.model_options import ModelOptions
from seolbi.messages import SeolbiError, message, opening
from seolbi.report.markdown import as_markdown
from seolbi.report.terminal import print_report
from seolbi.sample import SAMPLE_PLANT, SAMPLE_QUESTIONS
from seolbi.ui.cli.console import FAILED_CHECK, chosen_language, complain, console_on, tell
from seolbi.ui.cli.options import BaseUrl, Calls, Context, Model, Output, PlantFolder, Summary, Timeout
from seolbi.ui.cli.progress import counting, loading_bar

if TYPE_CHECKING:
    from seolbi.evals.scores import Scores

ScoreFormat = Literal["text", "json", "md", "html"]


def evaluate(
    questions: Annotated[
        Path | None, typer.Argument(metavar="[QUESTIONS.yaml]", help="Default: the sample plant's.", show_default=False)
    ] = None,
    plant: PlantFolder = None,
    model: Model = "playbook",
    base_url: BaseUrl = None,
    arms: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="baseline, five, all, playbook or control, each with any +SWITCH or -SWITCH; or every. "
            "Default: playbook, or with a model baseline,five,all.",
        ),
    ] = None,
    repeat: Annotated[int, Option(min=1, max=100, help="Tries of each case, for pass^k.")] = 1,
    part: Annotated[str | None, Option(help="Only the cases of this part, such as dev or test.")] = None,
    calls: Calls = "auto",
    summary: Summary = True,
    context: Context = None,
    timeout: Timeout = REQUEST_SECONDS,
    max_seconds: Annotated[float, Option(min=0.1, help="For one question; a slower answer fails.")] = Limits.seconds,
    price: Annotated[str | None, Option(metavar="IN,OUT[,CACHED]", help="Of a million tokens.")] = None,
    results: Annotated[Path | None, Option(metavar="DIR", help="Keep the results here, and reuse them.")] = None,
    fail_under: Annotated[
        float | None, Option(min=0, max=100, metavar="SHARE", help="Exit with 1 under this share right: 85 or 0.85.")
    ] = None,
    format: Annotated[ScoreFormat | None, Option(help="Default: by the ending of --output, else text.")] = None,
    output: Output = None,
) -> None:
    """Score answers against written expectations, and compare switches or models."""
    # Imported here, so that no other command pays for them.
    from seolbi.evals.arms import gated, read_arms
    from seolbi.evals.cases import in_part, read_cases
    from seolbi.evals.prices import listed_price, read_price
    from seolbi.evals.runner import evaluate as run_trials
    from seolbi.evals.scores import scores_of
    from seolbi.evals.setup import Setup, results_folder

    folder = find_plant(plant) if plant or questions else SAMPLE_PLANT
    if questions is None and folder != SAMPLE_PLANT:
        raise SeolbiError("evals.needs_questions")
    cases = in_part(read_cases(questions or SAMPLE_QUESTIONS), part)
    chosen = read_arms(arms or ("playbook" if model == "playbook" else "baseline,five,all"))
    cost = read_price(price) if price else None if base_url else listed_price(model)
    options = ModelOptions(model, base_url, calls, summary, context, timeout, loading_bar)
    setup = Setup(folder, options, Limits(seconds=max_seconds))
    with results_folder(setup, results, ([case.digest for case in cases], chosen, repeat)) as saved:
        saved.begin(setup.described())
        if reused := sum(len(saved.trials(arm.name, cases, repeat)) for arm in chosen):
            tell(message("evals.reused", count=reused, path=str(saved.folder)))
        with counting() as progress:
            trials = run_trials(cases, chosen, setup, saved, repeat, progress)
        scores = scores_of(trials, setup.described(), cost)
        _deliver(scores, format, output)
    mark = (fail_under or 0) / (100 if (fail_under or 0) > 1 else 1)
    failed = [arm for arm in scores.arms if arm.share < mark and arm.arm in gated(list(trials))]
    for arm in failed:
        complain(message("evals.under", arm=arm.arm, share=arm.share, mark=mark))
    raise typer.Exit(FAILED_CHECK if failed else 0)


def _deliver(scores: "Scores", format: str | None, output: Path | None) -> None:
    """With a file, the terminal still gets the tables."""
    _write(scores, "text" if output else format, sys.stdout)
    if output:
        with opening(output), output.open("w", encoding="utf-8") as file:
            _write(scores, format or output.suffix.lower().removeprefix("."), file)
        tell(message("cli.saved", path=str(output)))


def _write(scores: "Scores", format: str | None, stream: IO[str]) -> None:
    from seolbi.evals.page import as_page
    from seolbi.evals.tables import ScoreTables

    language = chosen_language() or "ko"
    tables = ScoreTables(scores, language)
    blocks = [*tables.blocks(), *tables.misses()]
    match format:
        case "json":
            print(scores.to_json(), file=stream)
        case "html":
            print(as_page(scores, language), file=stream)
        case "md":
            print(as_markdown(blocks), file=stream)
        case _:
            print_report(blocks, console_on(stream))
