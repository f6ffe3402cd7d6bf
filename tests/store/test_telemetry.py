import sys
import time

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from seolbi import Plant, SeolbiError

from scripted import completion, model_server


@pytest.fixture
def spans(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return exporter.get_finished_spans


def ask(reply=None):
    with model_server(reply or completion(("check_inventory", {"part_code": "BRG-002"}))) as server:
        Plant(model="openai:m", base_url=server.url, summary=False).ask("BRG-002 재고")


def test_spans_are_off_by_default(spans):
    ask()
    assert spans() == ()


def test_spans_nest_and_hold_no_content(spans, monkeypatch):
    monkeypatch.setenv("SEOLBI_OTEL", "1")
    ask()
    run, request, tool = spans()
    assert [run.name, request.name, tool.name] == [
        "invoke_agent seolbi",
        "chat m",
        "execute_tool check_inventory",
    ]
    assert request.parent.span_id == tool.parent.span_id == run.context.span_id
    assert request.attributes["gen_ai.usage.input_tokens"] == 100 and request.kind is trace.SpanKind.CLIENT
    assert "BRG" not in "".join(span.to_json() for span in spans())


def test_a_failed_request_has_a_type_but_no_text(spans, monkeypatch):
    monkeypatch.setenv("SEOLBI_OTEL", "1")
    ask((400, {}, {"error": {"message": "private words"}}))
    assert spans()[1].attributes["error.type"] == "request_failed"
    assert "private" not in "".join(span.to_json() for span in spans())


def test_there_is_no_default_collector(monkeypatch):
    monkeypatch.setenv("SEOLBI_OTEL", "1")
    with pytest.raises(SeolbiError, match="OTEL_EXPORTER_OTLP_ENDPOINT"):
        Plant()


@pytest.mark.parametrize("status", [200, 503])
def test_spans_go_to_the_users_collector_which_cannot_hold_up_the_answer(status, monkeypatch):
    with model_server((status, {}, "")) as collector:
        monkeypatch.setenv("SEOLBI_OTEL", "1")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.root)
        with Plant() as plant:
            plant.ask("BRG-002 재고")
            answered = time.monotonic()
        assert time.monotonic() - answered < 4
    request = collector.requests[0]
    assert request["path"] == "/v1/traces" and b"execute_tool check_inventory" in request["body"]


def test_a_missing_extra_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.trace", None)
    with model_server("") as collector, pytest.raises(SeolbiError, match="pip install"):
        monkeypatch.setenv("SEOLBI_OTEL", "1")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.root)
        Plant()
