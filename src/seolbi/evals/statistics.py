"""Intervals at 95%. The unit is the case: its repeats are averaged first, since they are not independent."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

_Z, _ALPHA, _DRAWS = 1.96, 0.05, 2000


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float
    within_noise: bool


def wilson(share: float, cases: int) -> tuple[float, float]:
    centre = share + _Z**2 / (2 * cases)
    spread = _Z * math.sqrt(share * (1 - share) / cases + _Z**2 / (4 * cases**2))
    scale = 1 + _Z**2 / cases
    return max((centre - spread) / scale, 0), min((centre + spread) / scale, 1)


def paired(differences: Sequence[float]) -> Difference:
    """A bootstrap interval. It is too sure of itself when few cases differ, so a sign-flip test must agree."""
    chance, count, total = random.Random(0), len(differences), abs(sum(differences))
    means = sorted(fmean(chance.choices(differences, k=count)) for _ in range(_DRAWS))
    tail = int(_DRAWS * _ALPHA / 2)
    low, high = means[tail], means[-tail - 1]
    moved = [each for each in differences if each]
    flipped = (sum(each if chance.random() < 0.5 else -each for each in moved) for _ in range(_DRAWS))
    as_large = sum(abs(each) >= total * (1 - 1e-9) for each in flipped)
    return Difference(fmean(differences), low, high, low <= 0 <= high or as_large / _DRAWS > _ALPHA)


def pass_power(right: Sequence[int], repeats: int, k: int) -> float:
    """pass^k: the chance that k tries of a case are all right, from how many of its repeats were."""
    return fmean(math.comb(each, k) / math.comb(repeats, k) for each in right)
