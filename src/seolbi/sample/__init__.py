"""The bundled fictional plant, and the folder that `seolbi init` copies."""

from pathlib import Path

SAMPLE_PLANT = Path(__file__).resolve().parent / "plant"
TEMPLATE = Path(__file__).resolve().parent / "template"
