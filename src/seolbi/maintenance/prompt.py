"""The prompt for a model, kept as data."""

import tomllib
from importlib.resources import files

from seolbi.agent.model.prompt import Prompt


def maintenance_prompt() -> Prompt:
    text = (files("seolbi.maintenance") / "data" / "prompt.toml").read_text(encoding="utf-8")
    return Prompt(**tomllib.loads(text))
