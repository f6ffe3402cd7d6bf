"""The bundled fictional plant, its questions, and the folder that `seolbi init` copies."""

from pathlib import Path

SAMPLE_PLANT = Path(__file__).resolve().parent / "plant"
SAMPLE_QUESTIONS = SAMPLE_PLANT.with_name("questions.yaml")
TEMPLATE = Path(__file__).resolve().parent / "template"
