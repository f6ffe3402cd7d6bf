"""What a model's tokens cost, where that is known."""

import math
from contextlib import suppress
from dataclasses import dataclass

from seolbi.evals.trial import Trial
from seolbi.messages import SeolbiError


@dataclass(frozen=True)
class Price:
    """For a million tokens."""

    input: float
    output: float
    cached: float

    def of(self, trial: Trial) -> float | None:
        if trial.input_tokens is None or trial.output_tokens is None:
            return None
        cached = trial.cached_tokens or 0
        return (
            (trial.input_tokens - cached) * self.input + cached * self.cached + trial.output_tokens * self.output
        ) / 1e6


def read_price(written: str) -> Price:
    """`IN,OUT` or `IN,OUT,CACHED`."""
    with suppress(ValueError):
        figures = [float(each) for each in written.split(",")]
        if len(figures) in (2, 3) and all(0 <= each < math.inf for each in figures):
            return Price(*[*figures, figures[0]][:3])
    raise SeolbiError("evals.bad_price", given=written)


def listed_price(model: str) -> Price | None:
    """In US dollars, from the list that comes with genai-prices. Only for a provider's own server."""
    provider, _, name = model.partition(":")
    if provider not in ("openai", "anthropic"):
        return None
    from genai_prices import Usage, calc_price

    # A thousand tokens, scaled: a million would fall in the dearer tier for long prompts.
    uses = (Usage(input_tokens=1000), Usage(output_tokens=1000), Usage(input_tokens=1000, cache_read_tokens=1000))
    try:
        return Price(*(float(calc_price(use, name, provider_id=provider).total_price) * 1000 for use in uses))
    except LookupError:
        return None
