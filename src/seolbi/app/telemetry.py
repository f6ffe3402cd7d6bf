"""OpenTelemetry spans for a run, its model requests and its tool calls: names, counts and times, no content."""

import os
from collections.abc import Mapping

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.util.types import AttributeValue

from seolbi.agent.exchange import Exchange, Usage
from seolbi.agent.run import Observation, Run
from seolbi.messages import SeolbiError, missing_extra
from seolbi.report.answer import Answer

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")
_TIMEOUTS = ("OTEL_EXPORTER_OTLP_TRACES_TIMEOUT", "OTEL_EXPORTER_OTLP_TIMEOUT")
_EXPORT_SECONDS = 1  # closing waits for the export, and the SDK would retry a dead collector for 10


class Telemetry:
    """Uses the host program's tracer provider, else one of its own for the endpoint that the user set."""

    def __init__(self) -> None:
        provider, self._own = trace.get_tracer_provider(), None
        if isinstance(provider, trace.ProxyTracerProvider):
            if not any(map(os.environ.get, _ENDPOINTS)):
                raise SeolbiError("runs.no_endpoint")
            try:
                from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
                from opentelemetry.sdk.resources import Resource
                from opentelemetry.sdk.trace import TracerProvider
                from opentelemetry.sdk.trace.export import BatchSpanProcessor
            except ImportError as error:
                raise missing_extra("otel") from error
            service = {"service.name": os.environ.get("OTEL_SERVICE_NAME", "seolbi")}
            provider = self._own = TracerProvider(resource=Resource.create(service))
            timeout = None if any(map(os.environ.get, _TIMEOUTS)) else _EXPORT_SECONDS
            self._own.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=timeout)))
        self._tracer = provider.get_tracer("seolbi")

    def emit(self, answer: Answer) -> None:
        run = answer.run
        facts = {
            "gen_ai.agent.name": "seolbi",
            "seolbi.policy": answer.policy,
            "seolbi.outcome": answer.outcome,
        }
        error: str = (run.stop or "partial") if answer.outcome == "partial" else ""
        parent = self._span("invoke_agent", "seolbi", run, facts, error)
        provider, _, model = answer.policy.partition(":")
        for exchange in run.exchanges:
            about = {
                "gen_ai.provider.name": provider,
                "gen_ai.request.model": model,
                **(_tokens(exchange.usage) if exchange.reply else {}),
            }
            error = "" if exchange.reply else "request_failed" if exchange.error else "timeout"
            self._span("chat", model, exchange, about, error, parent)
        for seen in run.observations:
            tool = seen.call.tool if seen.call.tool in run.tools else "unknown"  # a model's own word is content
            about = {"gen_ai.tool.name": tool, "seolbi.status": seen.status, "seolbi.cached": seen.cached}
            error = (seen.refusal or "tool_error") if seen.status == "error" else ""
            self._span("execute_tool", tool, seen, about, error, parent)

    def close(self) -> None:
        if self._own:
            self._own.shutdown()

    def _span(
        self,
        operation: str,
        subject: str,
        timed: Run | Exchange | Observation,
        facts: Mapping[str, AttributeValue],
        error: str,
        parent: Context | None = None,
    ) -> Context:
        attributes = {"gen_ai.operation.name": operation, **facts}
        kind = trace.SpanKind.CLIENT if isinstance(timed, Exchange) else trace.SpanKind.INTERNAL
        name = f"{operation} {subject}".strip()
        span = self._tracer.start_span(name, parent, kind, attributes, start_time=int(timed.started * 1e9))
        if error:
            span.set_attribute("error.type", error)
            span.set_status(trace.StatusCode.ERROR)
        span.end(int((timed.started + timed.seconds) * 1e9))
        return trace.set_span_in_context(span)


def _tokens(usage: Usage) -> dict[str, AttributeValue]:
    counts = {
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "cache_read.input_tokens": usage.cached_tokens or None,
    }
    return {f"gen_ai.usage.{name}": count for name, count in counts.items() if count is not None}
