"""A ReAct loop with its optimisations, for any tools. It knows nothing of factories."""

from seolbi.agent.events import Called, Event, Finished, Observed, Thought
from seolbi.agent.loop import Agent
from seolbi.agent.model.chat import ModelError
from seolbi.agent.model.connect import model_policy
from seolbi.agent.model.prompt import Prompt
from seolbi.agent.run import Decision, Observation, Policy, Run
from seolbi.agent.switches import Limits, Switches
from seolbi.agent.tool import Call, Choice, Offer, Result, Tool

__all__ = [
    "Agent",
    "Call",
    "Called",
    "Choice",
    "Decision",
    "Event",
    "Finished",
    "Limits",
    "ModelError",
    "Observation",
    "Observed",
    "Offer",
    "Policy",
    "Prompt",
    "Result",
    "Run",
    "Switches",
    "Thought",
    "Tool",
    "model_policy",
]
