"""Choosing a provider, a model, a key and a base URL."""

from support.probe import ProbeTest, complete_all, probe
from support.standin import PROVIDERS, StandIn, in_turn


def opened(env=None, **settings):
    """Opens a model and makes no request."""
    outcome = probe("model", env, **settings)
    return outcome.get("name", outcome)


class Choice(ProbeTest):
    def test_the_provider_whose_key_is_set_is_picked(self):
        for variable, provider in {
            "OPENAI_API_KEY": "openai",
            "ANTHROPIC_API_KEY": "anthropic",
            "GEMINI_API_KEY": "gemini",
            "GOOGLE_API_KEY": "gemini",
            "DEEPSEEK_API_KEY": "deepseek",
        }.items():
            self.assertRegex(opened({variable: "key"}), f"^{provider}/.+")
        self.assertRegex(
            opened({"DEEPSEEK_API_KEY": "a", "ANTHROPIC_API_KEY": "b", "OPENAI_API_KEY": " "}), "^anthropic/"
        )
        self.assertRegex(opened({"OPENAI_API_KEY": "a", "GEMINI_API_KEY": "b"}, model="Gemini"), "^gemini/gemini-")
        self.assertEqual(opened(model="ollama/hf.co/Org/Model:Q4"), "ollama/hf.co/Org/Model:Q4")

    def test_errors_say_what_to_set(self):
        self.assert_error(opened(), 3, "none is set", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "compatible/NAME")
        self.assert_error(opened({"OPENAI_API_KEY": "a"}, model="gemini"), 3, "set GOOGLE_API_KEY or GEMINI_API_KEY")
        self.assert_error(opened(model="compatible/x"), 3, "set OPENAI_BASE_URL")
        self.assert_error(opened(model="ollama"), 2, "--model ollama/NAME")
        self.assert_error(opened(model="antropic/x"), 2, "did you mean `anthropic`?")
        self.assert_error(opened(model="claude-haiku-5-5"), 2, "did you mean `anthropic/claude-haiku-5-5`?")
        self.assert_error(
            opened({"OPENAI_BASE_URL": "ftp://x"}, model="compatible/x"), 2, "OPENAI_BASE_URL is not an http"
        )

    def test_a_key_or_url_with_no_provider_is_not_guessed_at(self):
        self.assert_error(opened({"OPENAI_API_KEY": "a"}, api_key="b"), 3, "name the provider")
        self.assert_error(opened({"OPENAI_API_KEY": "a"}, base_url="http://localhost"), 3, "name the provider")

    def test_each_provider_gets_only_its_own_key(self):
        keys = {wire.key_variable: f"other-key-{name}" for name, wire in PROVIDERS.items()}
        for provider in PROVIDERS:
            model = self.using(StandIn(provider, in_turn("ok")))
            complete_all(model, {}, env=keys | model.env())
            self.assertNotIn("other-key", repr(model.requests[0]))

    def test_openais_key_does_not_follow_a_compatible_url_from_the_settings(self):
        model = self.using(StandIn("compatible", in_turn("ok")))
        reply = complete_all(model, {}, env={"OPENAI_BASE_URL": ""}, base_url=model.url)[0]
        self.assert_error(reply, 3, "needs a key")
        self.assertEqual(
            complete_all(model, {}, env={"OPENAI_BASE_URL": ""}, base_url=model.url, api_key=model.key)[0]["text"], "ok"
        )

    def test_keys_and_urls_as_people_paste_them(self):
        for provider, suffix in [
            ("openai", "/"),
            ("compatible", "/chat/completions"),
            ("anthropic", "/v1"),
            ("ollama", "/v1/"),
            ("gemini", "/"),
        ]:
            model = self.using(StandIn(provider, in_turn("ok")))
            env = {
                model.wire.url_variable: model.url.removeprefix("http://") + suffix,
                model.wire.key_variable: model.key + "\r\n",
            }
            self.assertEqual(complete_all(model, {}, env=env)[0].get("text"), "ok", provider)

    def test_a_key_cannot_add_a_header(self):
        model = self.using(StandIn("openai", in_turn("ok")))
        reply = complete_all(model, {}, api_key="sk-123456\r\nX-Extra: 1")[0]
        self.assert_error(reply, 3, "the header Authorization holds a line break")
        self.assertEqual(model.connections, 0)
