"""Stand-ins for a model: a policy that follows a script, and a loopback server that does."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from seolbi.agent import Call, Decision


def call(tool, **args):
    return Call(tool, args)


class Script:
    """Each step is a call, a list of calls or a decision. It starts again for each question."""

    name = "script"

    def __init__(self, *steps):
        self.steps = steps
        self._run = None

    async def decide(self, run):
        if run is not self._run:
            self._run, self._left = run, iter(self.steps)
        step = next(self._left, Decision())
        return step if isinstance(step, Decision) else Decision(tuple(step) if isinstance(step, list) else (step,))


def completion(*calls, content=None, usage=(100, 10), finish=None):
    """An OpenAI chat completion. A call is (name, arguments), or its wire form."""
    wire = [
        each
        if isinstance(each, dict)
        else {
            "id": f"c{n}",
            "type": "function",
            "function": {"name": each[0], "arguments": json.dumps(each[1])},
        }
        for n, each in enumerate(calls)
    ]
    said = {"role": "assistant", "content": content} | ({"tool_calls": wire} if wire else {})
    choice = {"index": 0, "message": said, "finish_reason": finish or ("tool_calls" if wire else "stop")}
    body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return body


def message(*calls, content=None, usage=(100, 10), finish=None):
    """The same as an Anthropic message."""
    blocks = [{"type": "text", "text": content}] if content else []
    blocks += [
        {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": arguments}
        for n, (name, arguments) in enumerate(calls)
    ]
    stop = {"length": "max_tokens"}.get(finish, "tool_use" if calls else "end_turn")
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": blocks, "stop_reason": stop}
    return body | ({"usage": {"input_tokens": usage[0], "output_tokens": usage[1]}} if usage else {})


def event_stream(*frames):
    lines = [f"data: {frame if isinstance(frame, str) else json.dumps(frame)}\n\n" for frame in frames]
    return 200, {"Content-Type": "text/event-stream"}, "".join(lines)


@contextmanager
def model_server(*replies):
    """A reply is a JSON body, (status, headers, body) or a function of the request. The last repeats."""
    requests, headers_seen = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers["Content-Length"]))
            request = json.loads(sent) if "json" in self.headers["Content-Type"] else {"body": sent}
            requests.append(request | {"path": self.path})
            headers_seen.append(dict(self.headers))
            reply = replies[min(len(requests), len(replies)) - 1]
            reply = reply(request) if callable(reply) else reply
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Type": "application/json", "Content-Length": len(data)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *args: None  # a client that gave up waiting
    server.root = f"http://127.0.0.1:{server.server_port}"
    server.url, server.requests, server.headers = f"{server.root}/v1", requests, headers_seen
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
