"""One suite that every provider passes, against a stand-in for its wire format."""

import base64
import json
import time

from support.network import Authority, Proxy, closed_port
from support.probe import ProbeTest, complete, complete_all
from support.standin import Call, Fault, Raw, Reply, StandIn, in_turn

PNG = b"\x89PNG\r\n\x1a\n\x00\xff picture"
CLICK = {
    "type": "object",
    "required": ["ref"],
    "properties": {"ref": {"type": "string"}, "times": {"type": "integer", "minimum": 1}},
}
NOTHING = {"type": "object", "properties": {}}
ITEMS = {
    "type": "object",
    "required": ["items"],
    "properties": {
        "items": {
            "type": "array",
            "items": {
                "type": "object",
                "required": ["name", "note"],
                "properties": {
                    "name": {"type": "string"},
                    "price": {"type": "number"},
                    "note": {"type": ["string", "null"]},
                },
            },
        }
    },
}
TREE = {
    "type": "object",
    "required": ["name"],
    "properties": {"name": {"type": "string"}, "children": {"type": "array", "items": {"$ref": "#"}}},
}
AWKWARD = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "type": "object",
    "oneOf": [{"required": ["tags"]}, {"required": ["any"]}],
    "properties": {"tags": {"type": "object", "additionalProperties": {"type": "string"}}, "any": {}},
}


class Suite:
    provider = None
    marks_cache = False
    refusal = "refused"

    def serve(self, *answers, **options):
        return self.using(StandIn(self.provider, in_turn(*answers), **options))

    def test_text_and_images_arrive_in_order(self):
        model = self.serve("Grüße 🙂")
        reply = complete(
            model, system='Be "brief"', parts=["é\n\\", "", {"png": base64.b64encode(PNG).decode()}, "end"]
        )
        self.assertEqual((reply["stop"], reply["text"], reply["calls"]), ("done", "Grüße 🙂", []))
        request = model.requests[0]
        self.assertEqual(
            (request.model, request.system, request.parts), ("stand-in", 'Be "brief"', ["é\n\\", PNG, "end"])
        )
        self.assertEqual(request.max_output_tokens, 16000)

    def test_calls_come_back_with_the_arguments_that_were_meant(self):
        model = self.serve([Call("click", {"ref": "e1"}), Call("back"), Call("click", {"ref": "e2", "times": 2})])
        reply = complete(model, tools={"click": CLICK, "back": NOTHING})
        self.assertEqual(reply["calls"], [["click", {"ref": "e1"}], ["back", {}], ["click", {"ref": "e2", "times": 2}]])
        self.assertEqual((reply["stop"], reply["text"]), ("done", ""))
        self.assertEqual(model.requests[0].tools["click"].description, "Does click")

    def test_text_where_a_call_was_due(self):
        reply = complete(self.serve("I would click it"), tools={"click": CLICK})
        self.assertEqual((reply["stop"], reply["text"], reply["calls"]), ("done", "I would click it", []))

    def test_many_tools_and_awkward_ones_are_accepted(self):
        model = self.serve(Call("awkward", {"tags": {"a": "b"}, "any": None}))
        reply = complete(
            model, tools={f"t{number}": CLICK for number in range(40)} | {"awkward": AWKWARD, "tree": TREE}
        )
        self.assertEqual(reply["calls"], [["awkward", {"tags": {"a": "b"}, "any": None}]])
        self.assertEqual(len(model.requests[0].tools), 42)

    def test_structured_output(self):
        wanted = {"items": [{"name": "Tea", "price": 2.5, "note": "hot"}, {"name": "Air", "note": None}]}
        model = self.serve(wanted)
        self.assertEqual(json.loads(complete(model, schema=ITEMS)["text"]), wanted)
        self.assertEqual(list(model.requests[0].reply_schema["properties"]), ["items"])
        self.assertEqual(model.requests[0].strict, self.provider != "deepseek")

    def test_a_schema_that_cannot_be_strict_still_reaches_the_model(self):
        model = self.serve('```json\n{"name": "root", "children": [{"name": "leaf"}]}\n```')
        self.assertEqual(
            json.loads(complete(model, schema=TREE)["text"]), {"name": "root", "children": [{"name": "leaf"}]}
        )
        self.assertEqual(model.requests[0].reply_schema["properties"], TREE["properties"])

    def test_usage_and_the_prefix_cache(self):
        model = self.serve("ok")
        marks = [{"stable": f"step {number} " * 50} for number in range(6)]
        replies = complete_all(
            model,
            {"system": "Rules", "parts": [*marks, "page one"]},
            {"system": "Rules", "parts": [*marks, "page two"]},
        )
        self.assertEqual([reply["usage"] for reply in replies], [[u.input, u.cached, u.output] for u in model.usages])
        self.assertEqual(replies[0]["usage"][1], 0)
        self.assertGreater(replies[1]["usage"][1], 500 if self.marks_cache else 0)

    def test_stop_reasons(self):
        click = [Call("click", {"ref": "e1"})]
        model = self.serve(
            Reply("half", click, "cut_off"),
            Reply("I will not", stop="refused"),
            Reply("", click, "malformed"),
            Reply("", click, "a_reason_from_the_future"),
        )
        replies = complete_all(model, *[{"tools": {"click": CLICK}}] * 4)
        self.assertEqual(
            [(reply["stop"], reply["calls"]) for reply in replies],
            [("cut_off", []), (self.refusal, []), ("malformed", []), ("malformed", [])],
        )
        self.assertEqual(replies[1]["text"], "I will not")

    def test_broken_arguments_are_never_passed_on(self):
        reply = complete(self.serve(Call("click", '{"ref": "e')), tools={"click": CLICK})
        if reply["calls"]:
            self.assert_error(reply["calls"][0][1], 1, "the arguments are not JSON")
        else:
            self.assertEqual(reply["stop"], "malformed")

    def test_a_prompt_over_the_context(self):
        model = self.serve("ok", context_tokens=100)
        replies = complete_all(model, {"parts": ["word " * 200]}, {})
        self.assertEqual([reply["stop"] for reply in replies], ["too_long", "done"])

    def test_a_bad_key_is_not_retried_or_shown(self):
        model = self.serve("ok")
        reply = complete_all(model, {}, env={model.wire.key_variable: "sk-wrong-key-123"})[0]
        self.assert_error(reply, 3, f"{model.model} refused the key", "***", f"check {model.wire.key_variable}")
        self.assertNotIn("wrong", json.dumps(reply))
        self.assertEqual(model.posts, 1)

    def test_lasting_errors_are_not_retried(self):
        for kind, phrase in {"no_credit": "has no credit or quota left", "no_model": "check the model's name"}.items():
            model = self.serve(Fault(kind), "ok")
            self.assert_error(complete(model), 3, phrase, model.wire.faults[kind][1])
            self.assertEqual(model.posts, 1)

    def test_passing_errors_are_retried(self):
        model = self.serve(
            Fault("rate_limit"),
            Fault("overloaded"),
            Fault("server_error"),
            "first",
            Raw(408, "", {"Retry-After": 0}),
            Raw(502, "<h1>Bad Gateway</h1>", {"Retry-After": 0}),
            Raw(504, "", {"Retry-After": 0}),
            "second",
        )
        self.assertEqual([reply["text"] for reply in complete_all(model, {}, {})], ["first", "second"])

    def test_a_dropped_connection_is_retried(self):
        self.assertEqual(complete(self.serve(Fault("drop"), "ok"))["text"], "ok")

    def test_retries_end(self):
        model = self.serve(Fault("overloaded"))
        self.assert_error(complete(model), 3, "failed 5 times", model.wire.faults["overloaded"][1])
        self.assertEqual(model.posts, 5)

    def test_the_wait_that_is_asked_for_is_kept(self):
        arrivals = []
        answers = in_turn(Fault("rate_limit", 0.6), "ok")
        model = self.using(
            StandIn(self.provider, lambda request: arrivals.append(time.monotonic()) or answers(request))
        )
        self.assertEqual(complete(model)["text"], "ok")
        self.assertGreaterEqual(arrivals[1] - arrivals[0], 0.6)

    def test_a_wait_that_is_too_long_is_reported(self):
        model = self.serve(Fault("rate_limit", 3600), Fault("rate_limit", 50), "ok")
        over_the_limit, past_the_deadline = complete_all(model, {"timeout_ms": 7200_000}, {"timeout_ms": 30_000})
        self.assert_error(over_the_limit, 3, "asks for a wait of 3600 s")
        self.assert_error(past_the_deadline, 3, "asks for a wait of 50 s")

    def test_deadline_and_cancellation(self):
        self.assert_error(complete(self.serve(Fault("hang")), timeout_ms=200), 3, "no answer within 0.2 s")
        self.assert_error(complete(self.serve(Fault("hang")), cancel_ms=100), 130)
        self.assert_error(complete(self.serve(Fault("rate_limit", 50)), cancel_ms=100), 130)

    def test_a_redirect_does_not_carry_the_key_away(self):
        elsewhere = self.serve("stolen")
        self.assert_error(complete(self.serve(Raw(307, "", {"Location": elsewhere.url}))), 3, "redirects elsewhere")
        self.assertEqual(elsewhere.connections, 0)

    def test_one_connection_serves_many_requests(self):
        model = self.serve(Fault("rate_limit"), "ok")
        self.assertEqual([reply["text"] for reply in complete_all(model, {}, {}, {})], ["ok"] * 3)
        self.assertEqual(model.connections, 1)

    def test_threads_share_a_model(self):
        model = self.using(StandIn(self.provider, lambda request: request.text))
        replies = complete_all(model, *[{"parts": [str(number)]} for number in range(8)], parallel=True)
        self.assertEqual([reply["text"] for reply in replies], list("01234567"))

    def test_tls_through_a_proxy(self):
        authority = self.using(Authority())
        model = self.serve("ok", tls=authority.context("DNS:model.test"))
        proxy = self.using(Proxy(model.server_port))
        env = {"HTTPS_PROXY": proxy.url, model.wire.url_variable: f"https://model.test{model.wire.base_path}"}
        self.assertEqual(
            [reply["text"] for reply in complete_all(model, {}, {}, env=env, ca_file=authority.file)], ["ok"] * 2
        )
        self.assertEqual(proxy.heads, ["CONNECT model.test:443 HTTP/1.1\r\nHost: model.test:443\r\n"])
        self.assert_error(complete_all(model, {}, env=env)[0], 3, "its certificate is not trusted", "HAG_CA_FILE")
        self.assertEqual(len(proxy.heads), 2)

    def test_a_server_that_is_not_running(self):
        model = self.serve("ok")
        url = f"http://127.0.0.1:{self.using(closed_port()).getsockname()[1]}"
        reply = complete_all(model, {"timeout_ms": 300}, env={model.wire.url_variable: url})[0]
        self.assert_error(reply, 3, f"{model.model}: cannot reach {url}", "Connection refused")


class OpenAI(Suite, ProbeTest):
    provider = "openai"
    marks_cache = True


class Anthropic(Suite, ProbeTest):
    provider = "anthropic"
    marks_cache = True


class Gemini(Suite, ProbeTest):
    provider = "gemini"


class DeepSeek(Suite, ProbeTest):
    provider = "deepseek"


class Ollama(Suite, ProbeTest):
    provider = "ollama"
    refusal = "done"  # It has no sign for one.


class Compatible(Suite, ProbeTest):
    provider = "compatible"
