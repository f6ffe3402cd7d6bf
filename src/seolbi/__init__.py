"""Seolbi (설비): ask a plant a maintenance question. `seolbi.agent` is the loop, for tools of your own."""

from seolbi.app.plant import Plant
from seolbi.messages import SeolbiError
from seolbi.report.answer import Answer

__all__ = ["Answer", "Plant", "SeolbiError"]
