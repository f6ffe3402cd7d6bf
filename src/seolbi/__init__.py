"""Seolbi (설비): ask a plant a maintenance question. `seolbi.agent` is the loop, for tools of your own."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seolbi.app.plant import Plant
    from seolbi.messages import SeolbiError
    from seolbi.report.answer import Answer

__all__ = ["Answer", "Plant", "SeolbiError"]
_HOMES = {"Answer": "report.answer", "Plant": "app.plant", "SeolbiError": "messages"}


def __getattr__(name: str) -> object:
    """On first use, so that the process that reads one document does not load the whole product."""
    if name not in _HOMES:
        raise AttributeError(f"module 'seolbi' has no attribute {name!r}")
    return getattr(import_module(f"seolbi.{_HOMES[name]}"), name)
