"""What each provider, and each kind of compatible server, does in a way of its own."""

import email.utils
import json
import time

from support.probe import ProbeTest, complete, complete_all
from support.standin import Fault, Raw, Reply, StandIn, in_turn

NOW = {"Retry-After": 0}
ANSWER = {"type": "object", "required": ["answer"], "properties": {"answer": {"type": "boolean"}}}


def error(status, /, message="No", headers=NOW, **fields):
    return Raw(status, {"error": {"message": message} | fields}, headers)


def chat(finish_reason="stop", usage=None, **message):
    return Raw(200, {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage})


class Dialects(ProbeTest):
    def serve(self, provider, *answers, **options):
        return self.using(StandIn(provider, in_turn(*answers), **options))

    def test_errors_about_money_are_never_retried(self):
        cases = [
            ("openai", error(429, code=code))
            for code in (
                "credit_balance_exhausted",
                "organization_spend_limit_exceeded",
                "project_spend_limit_exceeded",
                "organization_usage_limit_exceeded",
            )
        ]
        cases += [
            ("anthropic", error(400, "You have reached your specified API usage limits.")),
            ("anthropic", error(429, details={"error_code": "enforced_spend_limit_reached"})),
            ("gemini", error(402, status="PAYMENT_REQUIRED")),
            ("gemini", error(429, "Quota exceeded for metric, limit: 0", status="RESOURCE_EXHAUSTED")),
            ("compatible", error(200, "Insufficient credits", code=402)),
        ]
        for provider, response in cases:
            with self.subTest(provider=provider, body=response.body):
                model = self.serve(provider, response, "ok")
                self.assert_error(complete(model), 3, "has no credit or quota left", response.body["error"]["message"])

    def test_which_errors_are_retried(self):
        cases = [
            ("openai", error(409), True),
            ("anthropic", error(409), True),
            ("gemini", error(409, status="ABORTED"), False),
            ("openai", error(400, headers=NOW | {"x-should-retry": "true"}), True),
            ("anthropic", error(500, headers=NOW | {"x-should-retry": "false"}), False),
            ("openai", error(403), False),
            ("openai", error(422), False),
            ("openai", error(200, code="server_error"), True),
            ("openai", error(200, code="invalid_image"), False),
            ("compatible", error(200, code=502), True),
            ("compatible", Raw(200, {"choices": [{"error": {"code": 503, "message": "No"}}]}, NOW), True),
            ("compatible", error(503, "Loading model"), True),
            ("compatible", Raw(200, '{"choices": [{"mess'), True),
            ("compatible", Raw(200, "<html>Sign in to the Wi-Fi</html>"), False),
        ]
        for provider, response, is_retried in cases:
            with self.subTest(provider=provider, response=response):
                reply = complete(self.serve(provider, response, "ok"))
                self.assertEqual(reply.get("text", reply.get("exit")), "ok" if is_retried else 3)

    def test_forms_of_the_wait(self):
        in_an_hour = email.utils.formatdate(time.time() + 3650, usegmt=True)
        for headers, phrase in [
            ({"Retry-After": in_an_hour}, "a wait of 36"),
            ({"Retry-After": "200.5"}, "of 201 s"),
            ({"Retry-After": 1, "retry-after-ms": 300_000}, "of 300 s"),
        ]:
            self.assert_error(complete(self.serve("openai", error(429, headers=headers))), 3, phrase)
        for odd in ("soon", "-5", "nan", "Thu, 01 Jan 2015 00:00:00 GMT"):
            self.assertEqual(
                complete(self.serve("openai", error(429, headers={"Retry-After": odd}), "ok"))["text"], "ok"
            )

    def test_the_message_is_found_in_any_body(self):
        for body, ending in [
            ("<html><h1>Forbidden</h1>\n<p>by policy</p></html>", "): Forbidden by policy"),
            ("", "(status 403)"),
            ({"error": "plain"}, "): plain"),
            ({"object": "error", "message": "unwrapped"}, "): unwrapped"),
            ({"error": {"message": "a\x1b[2Jb"}}, "): a [2Jb"),
            ({"detail": "x" * 5000}, "xx…"),
        ]:
            message = complete(self.serve("compatible", Raw(403, body)))["error"]
            self.assertTrue(message.endswith(ending) and len(message) < 800, message)

    def test_errors_that_are_really_stops(self):
        cases = [
            ("anthropic", Raw(413), "too_long"),
            ("anthropic", Reply(stop="model_context_window_exceeded"), "too_long"),
            ("anthropic", Reply(stop="pause_turn"), "cut_off"),
            ("openai", error(429, "Request too large for gpt on tokens per min"), "too_long"),
            ("openai", error(400, code="invalid_prompt"), "refused"),
            ("openai", Reply(stop="content_filter"), "refused"),
            ("openai", Reply(stop="reasoning_deadline_exceeded"), "cut_off"),
            ("gemini", Raw(200, {"promptFeedback": {"blockReason": "OTHER"}}), "refused"),
            ("gemini", Reply(stop="RECITATION"), "refused"),
            ("gemini", Reply(stop="CONTINUATION"), "cut_off"),
            ("gemini", Raw(200, {}), "malformed"),
            ("compatible", Reply(stop="content_filter"), "refused"),
            ("compatible", error(403, metadata={"reasons": ["x"], "flagged_input": "y"}), "refused"),
            ("compatible", Raw(200, {"choices": []}), "malformed"),
        ]
        for provider, response, stop in cases:
            with self.subTest(provider=provider, response=response):
                self.assertEqual(complete(self.serve(provider, response)).get("stop"), stop)

    def test_loose_chat_replies(self):
        calls = [
            {"function": {"name": "a", "arguments": {"x": 1}}},
            {"function": {"name": "b", "arguments": ""}},
            {"function": {"name": "c", "arguments": "[1]"}},
        ]
        model = self.serve(
            "compatible",
            chat(tool_calls=calls),
            chat(content="<think>hm</think>\n\nyes"),
            chat(content="hm</think>yes"),
            chat("length", content="<think>hm"),
            chat(None, content=[{"type": "text", "text": "yes"}]),
            Raw(200, "\n\n" + json.dumps(chat(content='{"a": "</think>"}').body)),
        )
        called, *replies = complete_all(model, *[{}] * 6)
        self.assertEqual(
            (called["stop"], called["usage"], called["calls"][:2]), ("done", [0, 0, 0], [["a", {"x": 1}], ["b", {}]])
        )
        self.assert_error(called["calls"][2][1], 1, "not a JSON object")
        self.assertEqual([reply["text"] for reply in replies], ["yes", "yes", "", "yes", '{"a": "</think>"}'])

    def test_a_server_that_refuses_the_output_limit_is_asked_without_it_from_then_on(self):
        refusal = error(400, "maximum context length is 4096 tokens. You requested 16100 (16000 in the completion)")
        model = self.using(StandIn("compatible", lambda request: refusal if request.max_output_tokens else "ok"))
        self.assertEqual([reply["text"] for reply in complete_all(model, {}, {})], ["ok", "ok"])
        self.assertEqual([request.max_output_tokens for request in model.requests], [16000, None, None])

    def test_a_schema_that_is_refused_is_told_in_words(self):
        for provider in ("openai", "anthropic", "gemini", "compatible"):
            refusal = error(400, "The schema is too complex")
            model = self.using(
                StandIn(provider, lambda request, no=refusal: no if request.strict else {"answer": True})
            )
            self.assertEqual(json.loads(complete(model, schema=ANSWER)["text"]), {"answer": True})
            self.assertEqual(model.requests[1].reply_schema["properties"], ANSWER["properties"])
        model = self.serve("openai", error(400, "Invalid schema"))
        self.assert_error(complete(model, schema=ANSWER), 3, "refused the request (status 400): Invalid schema")
        self.assertEqual(model.posts, 2)

    def test_an_older_openai_model_goes_without_cache_marks(self):
        model = self.serve("openai", "ok", may_reject=True)
        replies = complete_all(model, *[{"parts": [{"stable": "a"}, "b"]}] * 2, model="openai/gpt-5.5")
        self.assertEqual(([reply["text"] for reply in replies], len(model.rejections)), (["ok", "ok"], 1))

    def test_openai_keeps_nothing_and_gets_the_project(self):
        model = self.serve("openai", "ok")
        complete_all(model, {}, env={"OPENAI_ORG_ID": "org", "OPENAI_PROJECT_ID": "project"})
        request = model.requests[0]
        self.assertIs(request.body["store"], False)
        self.assertEqual(
            (request.headers["openai-organization"], request.headers["openai-project"]), ("org", "project")
        )

    def test_an_anthropic_gateway(self):
        model = self.serve("anthropic", "ok")
        complete_all(
            model,
            {},
            env={"ANTHROPIC_API_KEY": "", "ANTHROPIC_AUTH_TOKEN": model.key, "ANTHROPIC_VERSION": "2023-06-01"},
        )
        headers = model.requests[0].headers
        self.assertEqual(
            (headers["authorization"], headers["anthropic-version"]), (f"Bearer {model.key}", "2023-06-01")
        )
        self.assertNotIn("x-api-key", headers)

    def test_ollama_is_asked_for_a_context_that_the_prompt_fits(self):
        model = self.serve("ollama", "ok")
        complete_all(model, {}, {"parts": ["x" * 120_000]})
        complete_all(model, {}, env={"OLLAMA_CONTEXT_LENGTH": "5000"})
        self.assertEqual([request.body["options"]["num_ctx"] for request in model.requests], [32768, 65536, 5000])

    def test_geminis_version_may_be_called_beta(self):
        model = self.serve("gemini", "ok")
        paths, read = [], model.wire.read
        model.wire.read = lambda path, *rest: paths.append(path.split("/")[1]) or read(path, *rest)
        for version in "beta", "v1beta", "":
            complete_all(model, {}, env={"GOOGLE_GENAI_API_VERSION": version})
        self.assertEqual(paths, ["v1beta", "v1beta", "v1"])

    def test_a_server_that_keeps_dropping_is_given_up_on(self):
        model = self.serve("compatible", Fault("drop"))
        self.assert_error(complete(model), 3, "the connection was closed with no answer")
        self.assertEqual(model.posts, 3)
