"""A real model drives the loop. Run by `make test-model`."""

import pytest

from seolbi import Plant
from seolbi.sample import SAMPLE_PLANT

from plants import urgencies

pytestmark = pytest.mark.model
MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"


def test_smollm2_inspects_a_line():
    with Plant(SAMPLE_PLANT, model=MODEL) as plant:
        answer = plant.ask("A라인 설비 전체 점검해줘")
    assert answer.policy == MODEL
    assert answer.usage.model_requests >= 1 and answer.usage.output_tokens > 0
    assert urgencies(answer) == {
        "CNC-002": "urgent",
        "CNC-003": "caution",
        "CNC-001": "normal",
        "GRD-001": "normal",
    }
    assert "E-4072" in answer.citations[0].section
