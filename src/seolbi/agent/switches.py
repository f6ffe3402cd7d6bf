"""The optimisations, each of which can be off alone, and the limits, which always hold."""

from collections.abc import Iterable
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Switches:
    prompt: bool = True
    compact: bool = True
    cache: bool = True
    guard: bool = True
    recover: bool = True
    menu: bool = True
    lookahead: bool = True


SWITCHES = tuple(switch.name for switch in fields(Switches))


def switches_without(off: Iterable[str]) -> Switches:
    return Switches(**dict.fromkeys(off, False))


@dataclass(frozen=True)
class Limits:
    """Per question."""

    steps: int = 10  # decisions of the policy
    calls: int = 2000
    tokens: int = 100_000
    seconds: float = 600
    max_repeat: int = 2  # under `guard`, how often one call may be chosen
