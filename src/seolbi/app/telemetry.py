"""OpenTelemetry spans for a run, its model requests and its tool calls: names, counts and times, no content."""

import os
from collections.abc import Mapping

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.util.types import AttributeValue

from seolbi.agent.exchange import Usage
from seolbi.messages import SeolbiError
from seolbi.report.answer import Answer

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")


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
                raise SeolbiError("runs.no_otel_extra") from error
            service = {"service.name": os.environ.get("OTEL_SERVICE_NAME", "seolbi")}
            provider = self._own = TracerProvider(resource=Resource.create(service))
            self._own.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = provider.get_tracer("seolbi")

    def emit(self, answer: Answer) -> None:
        run = answer.run
        facts = {
            "gen_ai.agent.name": "seolbi",
            "seolbi.policy": answer.policy,
            "seolbi.outcome": answer.outcome,
        }
        parent = self._span("invoke_agent", "seolbi", run.started, run.seconds, facts, answer.outcome == "partial")
        provider, _, model = answer.policy.partition(":")
        for exchange in run.exchanges:
            about = {
                "gen_ai.provider.name": provider,
                "gen_ai.request.model": model,
                **_tokens(exchange.usage),
            }
            self._span("chat", model, exchange.started, exchange.seconds, about, exchange.reply is None, parent)
        for seen in run.observations:
            tool = seen.call.tool if seen.call.tool in run.tools else "unknown"  # a model's own word is content
            about = {"gen_ai.tool.name": tool, "seolbi.status": seen.status, "seolbi.cached": seen.cached}
            self._span("execute_tool", tool, seen.started, seen.seconds, about, seen.status == "error", parent)

    def close(self) -> None:
        if self._own:
            self._own.shutdown()

    def _span(
        self,
        operation: str,
        subject: str,
        started: float,
        seconds: float,
        facts: Mapping[str, AttributeValue],
        failed: bool,
        parent: Context | None = None,
    ) -> Context:
        attributes = {"gen_ai.operation.name": operation, **facts}
        span = self._tracer.start_span(
            f"{operation} {subject}", parent, attributes=attributes, start_time=int(started * 1e9)
        )
        if failed:
            span.set_status(trace.StatusCode.ERROR)
        span.end(int((started + seconds) * 1e9))
        return trace.set_span_in_context(span)


def _tokens(usage: Usage) -> dict[str, AttributeValue]:
    counts = {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
    return {f"gen_ai.usage.{name}": count for name, count in counts.items() if count is not None}
