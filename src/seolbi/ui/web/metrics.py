"""Prometheus metrics of this process. No label holds anything that a user typed."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seolbi.report.answer import Answer

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 600)


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter("seolbi_http_requests", "Requests", ["route", "status"], registry=own)
        self.seconds = Histogram("seolbi_http_seconds", "Time to respond", ["route"], buckets=_SECONDS, registry=own)
        self.queue = Gauge("seolbi_questions_in_progress", "Questions being answered or waiting", registry=own)
        self._answers = Counter("seolbi_answers", "Answers", ["outcome"], registry=own)
        self._calls = Counter("seolbi_tool_calls", "Tool calls", ["status", "cached"], registry=own)
        self._tokens = Counter("seolbi_model_tokens", "Tokens that the model reported", ["kind"], registry=own)

    def count(self, answer: Answer) -> None:
        self._answers.labels(answer.outcome).inc()
        for call in answer.calls:
            self._calls.labels(call.status, str(call.cached).lower()).inc()
        self._tokens.labels("input").inc(answer.usage.input_tokens or 0)
        self._tokens.labels("output").inc(answer.usage.output_tokens or 0)


class Measured:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.monotonic(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        finally:
            route = getattr(scope.get("route"), "name", None) or "other"
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(time.monotonic() - started)
