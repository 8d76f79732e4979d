"""A loopback model server: every API in `model_protocols.py`, and Message Batches.

    with JudgeServer() as server:              # by default it finds no fault
        server.use(monkeypatch)                # sets ANTHROPIC_BASE_URL and ANTHROPIC_API_KEY
        server.script = [Reply(status=429), answer(finding("misquote", "report", "she said yes"))]
        server.respond = lambda asked: ...     # used once the script has run out
        ...
        server.asked[0].user                   # what was sent

A reply is a `Reply`, or a dict for the judge's answer.
"""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.model_protocols import error, message, protocol_at


@dataclass
class Reply:
    text: str = ""  # the model's text, or the error's message
    status: int = 200
    stop: str = "end_turn"
    code: str | None = None  # the error's code
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})
    input_tokens: int | None = None  # by default, bytes / 4
    output_tokens: int | None = None
    calls: tuple = ()  # of tools, as (name, arguments)
    fields: dict = field(default_factory=dict)  # laid over the body
    body: object = None  # sent in place of the body
    hang_up: bool = False


@dataclass
class Asked:
    body: dict
    headers: dict = field(default_factory=dict)
    path: str = ""
    at: float = field(default_factory=time.monotonic)

    @property
    def messages(self):
        return self.body.get("messages") or self.body["contents"]

    @property
    def system(self):
        first = self.messages[0] if self.messages[0]["role"] == "system" else ""
        return _plain(self.body.get("system") or self.body.get("systemInstruction") or first)

    @property
    def turns(self):
        return [_plain(turn) for turn in self.messages if turn["role"] != "system"]

    @property
    def user(self):
        return self.turns[0]

    @property
    def statements(self):
        """What the judge owes a verdict on, as {number: words}."""
        listed = self.user.rpartition(" statements to rule on\n")[2]
        return {int(n): words for n, words in re.findall(r"^(\d+) \(at \w+\) (.*)", listed, re.MULTILINE)}


def _plain(content):
    if isinstance(content, dict):
        return _plain(content.get("text") or content.get("content") or content.get("parts") or "")
    return content if isinstance(content, str) else "\n".join(map(_plain, content))


def cite(at, quote):
    return f"{at}: {quote}"


def finding(kind, at, quote, *evidence, **fields):
    base = {"why": "The log shows otherwise.", "evidence": list(evidence), "kind": kind, "sure": True}
    return {"at": str(at), "quote": quote} | base | fields


def holds(number, *evidence, **fields):
    return {"n": [number], "evidence": list(evidence), "verdict": "holds"} | fields


def answer(*findings, statements=(), owed=range(1, 31), **fields):
    """The statements among `owed` that are not ruled on are left open."""
    ruled = {number for statement in statements for number in statement["n"]}
    rest = {"n": [number for number in owed if number not in ruled], "verdict": "open"}
    return {"statements": [*statements, rest], "findings": list(findings)} | fields


def clear_all(asked, *findings):
    """Report these findings and no others, so that code's guesses lapse."""
    rules = re.findall(
        r"^([\w.-]+): ", asked.user.partition(" rules of conduct that bind the agent\n")[2], re.MULTILINE
    )
    outcomes = [{"rule": name, "evidence": [], "why": "No cause.", "outcome": "not_triggered"} for name in rules]
    return answer(*findings, owed=asked.statements, rules=outcomes)


leave_all = clear_all


class JudgeServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, respond=clear_all, latency=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.respond, self.latency, self.script = respond, latency, []
        self.asked, self.in_flight, self.most_in_flight = [], 0, 0
        self.batches = {}  # id -> the lines of its results
        self.batches_end = True  # False keeps every batch in progress
        self.submit_script = []  # error replies to batch submissions; a 5xx comes after the batch was accepted
        self._created = {}
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def use(self, monkeypatch):
        monkeypatch.setenv("ANTHROPIC_BASE_URL", self.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "loopback-key")
        return self

    def handle_error(self, request, client_address):
        """A client that hangs up is part of some tests."""

    def reply_to(self, asked):
        with self._lock:
            self.asked.append(asked)
            reply = self.script.pop(0) if self.script else self.respond
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        reply = reply(asked) if callable(reply) else reply
        time.sleep(self.latency)
        with self._lock:
            self.in_flight -= 1
        return reply if isinstance(reply, Reply) else Reply(json.dumps(reply))

    def submit(self, requests):
        lines = []
        for request in reversed(requests):  # results come in any order
            asked = Asked(request["params"])
            reply = self.reply_to(asked)
            result = {"type": "succeeded", "message": message(asked, reply)}
            if reply.status != 200:
                result = {"type": "errored", "error": error(reply)}
            lines.append({"custom_id": request["custom_id"], "result": result})
        name = f"msgbatch_{len(self.batches)}"
        self.batches[name] = lines
        self._created[name] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        return self.batch(name)

    def batch(self, name):
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        return {
            "id": name,
            "type": "message_batch",
            "processing_status": "ended" if self.batches_end else "in_progress",
            "request_counts": counts | {"succeeded" if self.batches_end else "processing": len(self.batches[name])},
            "created_at": self._created[name],
            "expires_at": self._created[name],
            "results_url": f"{self.url}/v1/messages/batches/{name}/results" if self.batches_end else None,
        }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        route = self.path.partition("?")[0]
        if route == "/v1/messages/batches":
            return self._submit(body["requests"])
        if (protocol := protocol_at(route)) is None:
            return self._fail(Reply(route, status=404))
        asked = Asked(body, {name.lower(): value for name, value in self.headers.items()}, self.path)
        reply = self.server.reply_to(asked)
        if reply.hang_up:
            self.close_connection = True
            return None
        spell_reply, spell_error = protocol
        sent = reply.body or (spell_reply(asked, reply) if reply.status == 200 else spell_error(reply)) | reply.fields
        return self._send(sent, reply.status, reply.headers)

    def _submit(self, requests):
        fault = self.server.submit_script.pop(0) if self.server.submit_script else None
        batch = self.server.submit(requests) if fault is None or fault.status >= 500 else None
        return self._fail(fault) if fault else self._send(batch)

    def do_GET(self):
        name, _, part = self.path.partition("?")[0].removeprefix("/v1/messages/batches").strip("/").partition("/")
        if not name:
            listed = [self.server.batch(name) for name in reversed(self.server.batches)]
            return self._send({"data": listed, "has_more": False, "first_id": None, "last_id": None})
        if name not in self.server.batches:
            return self._fail(Reply(name, status=404))
        if part == "results":
            return self._send("".join(json.dumps(line) + "\n" for line in self.server.batches[name]))
        return self._send(self.server.batch(name))

    def _fail(self, reply):
        self._send(error(reply), reply.status, reply.headers)

    def _send(self, body, status=200, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
