"""A scripted OpenAI-compatible endpoint on loopback.

with ScriptedEndpoint('{"answer": 1}', Failure(429), lambda request: request.prompt.upper()) as server:
    async with connect(server.settings()) as endpoint: ...   # or a subprocess with server.environment

Each request takes the next step, and the last step repeats. A step is a text, a dict (sent as JSON text),
one of the classes below, or a function from the `Received` request to a step.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from formalist.settings import ModelSettings


@dataclass
class Received:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])


@dataclass
class Body:
    """A whole response that is not streamed."""

    content: object
    status: int = 200
    headers: dict = field(default_factory=dict)

    def send(self, handler):
        plain = isinstance(self.content, str)
        handler.begin(self.status, "text/html" if plain else "application/json", self.headers)
        handler.wfile.write((self.content if plain else json.dumps(self.content)).encode())


def Failure(status, message="scripted failure", **headers):
    return Body({"error": {"message": message}}, status, {"retry-after-ms": "1"} | headers)


@dataclass
class Events:
    """A stream of exactly these events."""

    events: list
    done: bool = True

    def send(self, handler):
        handler.begin(200, "text/event-stream")
        for event in self.events:
            handler.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
        if self.done:
            handler.wfile.write(b"data: [DONE]\n\n")


@dataclass
class Stall:
    """Start a reply and never finish it."""

    started: threading.Event = field(default_factory=threading.Event)
    hung_up: threading.Event = field(default_factory=threading.Event)

    def send(self, handler):
        Events([delta(content="…")], done=False).send(handler)
        self.started.set()
        try:
            handler.connection.recv(1)
        finally:
            self.hung_up.set()


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def streamed(text, request):
    usage = {"prompt_tokens": len(request.prompt) // 4 + 1, "completion_tokens": len(text) // 4 + 1}
    pieces = [delta(content=text[start : start + 16]) for start in range(0, len(text), 16)]
    return Events([*pieces, delta("stop"), {"choices": [], "usage": usage}])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        step = self.server.take(request)
        while callable(step):
            step = step(request)
        if isinstance(step, dict):
            step = json.dumps(step, ensure_ascii=False)
        try:
            (streamed(step, request) if isinstance(step, str) else step).send(self)
        except ConnectionError:
            self.close_connection = True

    def begin(self, status, content_type, headers=()):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class ScriptedEndpoint(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, *steps):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.environment = {"FORMALIST_BASE_URL": self.url, "FORMALIST_MODEL": "scripted"}
        self._lock = threading.Lock()
        self.script(*steps)

    def script(self, *steps):
        self.steps = list(steps)
        self.requests = []

    def settings(self, **others):
        """`others` as in the configuration file: `tokenBudget=100`."""
        return ModelSettings.parse({"baseUrl": self.url, "name": "scripted"} | others)

    def take(self, request):
        with self._lock:
            self.requests.append(request)
            return self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
