"""A stand-in for a model provider on loopback. It refuses what the real service refuses; a function answers the rest.

    def answer(request):    # .system .text .images .tools .reply_schema
        return Call("click", {"ref": "e3"}) if request.tools else {"total": 3}

    with StandIn("anthropic", answer) as model:
        self.run_script('ai "buy it"', env=model.env())
    model.requests          # each Request that was answered

An answer is text, a dict (sent as JSON text), a Call, a list of Calls, a Reply, a Fault or a Raw: see
standin_neutral.py. `in_turn(a, b)` makes an answer function of a list. Leaving the `with` block raises what the
function raised, and fails if a request was refused, unless `may_reject` is set.
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .standin_anthropic import Messages
from .standin_checks import as_enforced
from .standin_gemini import Gemini
from .standin_neutral import Call, Fault, Raw, Rejected, Reply, Request, Tool, Usage, require
from .standin_ollama import Ollama
from .standin_openai import Chat, DeepSeek, Responses

__all__ = ["PROVIDERS", "Call", "Fault", "Raw", "Reply", "Request", "StandIn", "Tool", "in_turn"]

PROVIDERS = {"openai": Responses, "anthropic": Messages, "gemini": Gemini, "deepseek": DeepSeek, "ollama": Ollama,
             "compatible": Chat}


def in_turn(*answers):
    """Gives the answers in order, and the last one from then on."""
    waiting = list(answers)
    return lambda _request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def tokens(*parts):
    return sum(len(part.encode()) // 4 + 1 if isinstance(part, str) else 800 for part in parts)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        self.server.connections += 1
        super().setup()

    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.respond(self.path, {name.lower(): value for name, value in self.headers.items()}, sent)
        if isinstance(response, Fault):
            if response.kind == "hang":
                self.rfile.read()
            self.close_connection = True
            return
        body = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(body)} | response.headers
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """`context_tokens` is the size of the model's context, at four bytes a token. `tls` is a server's SSLContext.

    `wire` is a gateway's variant of the provider's format.
    """

    request_queue_size = 128

    def __init__(self, provider, answer, *, context_tokens=200_000, may_reject=False, tls=None, wire=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.wire = (wire or PROVIDERS[provider])()
        self.answer, self.context_tokens, self.may_reject = answer, context_tokens, may_reject
        self.model = f"{provider}/stand-in"
        self.key = f"sk-{provider}-0123456789abcdef"
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}{self.wire.base_path}"
        self.requests, self.usages, self.rejections, self.crashes = [], [], [], []
        self.connections = self.posts = 0
        self.cached_prefixes = set()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def env(self):
        """The variables that point hag here."""
        return {"HAG_MODEL": self.model, self.wire.url_variable: self.url, self.wire.key_variable: self.key}

    def close(self):
        self.shutdown()
        self.server_close()
        if self.crashes:
            raise self.crashes[0]
        assert self.may_reject or not self.rejections, f"the service would have refused: {self.rejections}"

    def __exit__(self, *_):
        self.close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], OSError):  # Clients that give up hang up.
            super().handle_error(request, client_address)

    def respond(self, path, headers, sent):
        self.posts += 1
        key = self.wire.key(headers)
        if key != self.key:
            return self.fault(Fault("bad_key"), key)
        try:
            require(headers.get("content-type") == "application/json", "Content-Type must be application/json", 415)
            body = json.loads(sent.decode())
            request = self.wire.read(path, headers, body)
        except (Rejected, ValueError, KeyError, TypeError) as rejection:
            self.rejections.append(repr(rejection))
            return self.wire.error(getattr(rejection, "status", 400), str(rejection))
        request.body, request.headers = body, headers
        if tokens(request.system, *request.parts) > self.context_tokens:
            return self.fault(Fault("too_long"), key)
        self.requests.append(request)
        try:
            answer = self.answer(request)
        except Exception as crash:  # Raised again by close(), in the test's own thread.
            self.crashes.append(crash)
            return self.wire.error(400, f"the test's answer function raised {crash!r}")
        if isinstance(answer, Fault):
            return self.fault(answer, key)
        return answer if isinstance(answer, Raw) else self.reply(answer, request)

    def fault(self, fault, key):
        if fault.kind in ("drop", "hang"):
            return fault
        status, message, *rest = self.wire.faults[fault.kind]
        response = self.wire.error(status, message.format(key=key), *rest)
        if fault.retry_after is not None and status >= 429:
            self.wire.ask_to_wait(response, fault.retry_after)
        return response

    def reply(self, answer, request):
        if isinstance(answer, dict):
            answer = json.dumps(as_enforced(answer, request.reply_schema) if request.strict else answer)
        if isinstance(answer, Call):
            answer = [answer]
        if not isinstance(answer, Reply):
            answer = Reply(text=answer) if isinstance(answer, str) else Reply(calls=answer)
        strict = {name: tool.parameters for name, tool in request.tools.items() if tool.strict}
        calls = [Call(call.name, as_enforced(call.arguments, strict.get(call.name, {}))) for call in answer.calls]
        usage = self.charge(request, tokens(answer.text, repr(calls)))
        return Raw(200, self.wire.write(Reply(answer.text, calls, answer.stop), request, usage))

    def charge(self, request, output_tokens):
        """Counts as cached the longest prefix that an earlier request marked."""
        lead = (repr(request.tools), request.system)
        prefixes = [(*lead, *request.parts[:count]) for count in range(len(request.parts) + 1)]
        cached = max((tokens(*prefix) for prefix in prefixes if prefix in self.cached_prefixes), default=0)
        self.cached_prefixes.update(prefixes[count] for count in request.cache_marks)
        self.usages.append(Usage(tokens(*prefixes[-1]), cached, output_tokens + Usage.thinking))
        return self.usages[-1]
