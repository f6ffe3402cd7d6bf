"""What the loop yields as it goes. Every surface reads this one stream."""

from dataclasses import dataclass

from seolbi.agent.run import Observation, Run
from seolbi.agent.tool import Call


@dataclass(frozen=True)
class Thought:
    text: str


@dataclass(frozen=True)
class Called:
    call: Call


@dataclass(frozen=True)
class Observed:
    observation: Observation


@dataclass(frozen=True)
class Finished:
    run: Run


Event = Thought | Called | Observed | Finished
