"""The makers' own SDKs send hag's requests to the stand-ins, and must understand the replies."""

import base64
import json
import subprocess
from pathlib import Path

from support import environment
from support.probe import ProbeTest, complete_all
from support.standin import Call, Fault, StandIn, in_turn

ORDER = {
    "type": "object",
    "required": ["item"],
    "properties": {"item": {"enum": ["tea", "jam"]}, "count": {"type": "integer", "minimum": 1}},
}
REQUESTS = [
    {"system": "Be brief", "parts": [{"stable": "Look"}, {"png": base64.b64encode(b"\x89PNG").decode()}]},
    {"tools": {"order": ORDER}},
    {"schema": ORDER},
]
TEA = {"item": "tea", "count": 2}
ANSWERS = ["Hello", Call("order", TEA), TEA]


class Sdks(ProbeTest):
    def check(self, provider):
        ours = self.using(StandIn(provider, in_turn(*ANSWERS)))
        complete_all(ours, *REQUESTS)
        bodies = [request.body for request in ours.requests]

        theirs = self.using(
            StandIn(provider, in_turn(Fault("overloaded"), *ANSWERS, Fault("no_model"), Fault("too_long")))
        )
        done = subprocess.run(
            ["node", Path(__file__).with_name("sdk_client.mjs"), provider],
            env=environment(**theirs.env()),
            input=json.dumps(bodies + bodies[:2]),
            capture_output=True,
            text=True,
            timeout=120,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        greeting, called, structured, *errors = json.loads(done.stdout)

        self.assertEqual(greeting, {"text": "Hello", "calls": [], "input": theirs.usages[0].input})
        self.assertEqual(called["calls"], [["order", TEA]])
        self.assertEqual(json.loads(structured["text"]), TEA)
        for error, kind in zip(errors, ["no_model", "too_long"], strict=True):
            status, message, *_ = theirs.wire.faults[kind]
            self.assertEqual(error["status"], status)
            self.assertIn(message, error["message"])
        for by_hag, by_sdk in zip(ours.requests, theirs.requests[1:4], strict=True):
            by_sdk.body.get("systemInstruction", {}).pop("role", None)
            self.assertEqual(by_sdk.body, by_hag.body)
            self.assertEqual(by_sdk.headers.get("anthropic-version"), by_hag.headers.get("anthropic-version"))

    def test_openai_responses(self):
        self.check("openai")

    def test_openai_chat_completions(self):
        self.check("compatible")

    def test_anthropic(self):
        self.check("anthropic")

    def test_gemini(self):
        self.check("gemini")
