"""What the settings make of a model: which one, with which key, under which limits."""

import json
from pathlib import Path

from cli.common import DONE, INVENTORY, PASSWORD, SIGNING_IN, SettingsTest, on
from support.network import Authority
from support.standin import Call

TASK = 'print ai "sign in"'


class Choosing(SettingsTest):
    def test_each_provider_is_chosen_by_its_key_alone(self):
        for provider in ("openai", "anthropic", "gemini", "deepseek"):
            with self.subTest(provider):
                model = self.model(provider=provider)
                variables = {model.wire.url_variable: model.url, model.wire.key_variable: model.key}
                done = self.hag("do", "finish", env=variables)
                self.assertEqual(done.stdout, "finished\n")
                self.assertIn(f"· {provider}/", done.stderr)

    def test_flags_beat_the_environment_which_beats_the_file(self):
        model = self.model()
        self.settings(model="openai/file", model_url=model.url, api_key=model.key)
        for arguments, variables, name in (
                ([], {}, "file"),
                ([], {"HAG_MODEL": "openai/env"}, "env"),
                ([], {"HDR_AGENT_MODEL": "env"}, "env"),
                (["--model", "openai/flag"], {"HDR_AGENT_MODEL": "env"}, "flag"),
                (["--agentModel", "flag"], {"HAG_MODEL": "openai/env"}, "flag")):
            self.hag("do", "finish", *arguments, env=variables)
            self.assertEqual(model.requests[-1].body["model"], name)

    def test_a_url_from_the_file_gets_no_key_from_the_environment(self):
        keys = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OLLAMA_API_KEY", "HDR_AGENT_API_KEY"))
        for provider in ("openai", "anthropic", "ollama", "compatible"):
            with self.subTest(provider):
                elsewhere = self.model(provider=provider)
                self.settings(model=elsewhere.model, model_url=elsewhere.url)
                # It answers only to the key that it would be sent if hag leaked one.
                self.hag("do", "finish", env=dict.fromkeys(keys, elsewhere.key), status=3)
                self.assertEqual((elsewhere.posts, elsewhere.requests), (1, []))

    def test_the_files_key_and_url_are_not_for_another_provider(self):
        unused, model = self.model(), self.model(provider="anthropic")
        self.settings(model="openai", model_url=unused.url, api_key=unused.key)
        self.hag("do", "finish", env=model.env())
        self.assertEqual((unused.posts, len(model.requests)), (0, 1))

    def test_a_ca_file_beside_the_settings_is_trusted(self):
        authority = self.start(Authority())
        model = self.model(tls=authority.context("IP:127.0.0.1"))
        self.assertIn("certificate", self.hag("do", "finish", env=model.env(), status=3).stderr)
        self.write("conf/ca.pem", Path(authority.file).read_text())
        self.hag("do", "finish", "--config", self.settings("conf/hag.json", ca_file="ca.pem"), env=model.env())

    def test_the_config_flags_and_variables_of_hdr_browser(self):
        site = self.serve()
        model = self.model(*SIGNING_IN, DONE)
        place = {"OPENAI_BASE_URL": model.url}
        self.settings("config.json", agentProvider="openai", agentModel="gpt-4", agentApiKey=model.key, headless=True,
                      inventory=INVENTORY, objective="sign in as the student", startUrl=site.url)
        done = self.hag("do", "--config", "config.json", env=place)
        self.assertIn("sign in as the student", model.requests[0].text)
        self.assertIn("user={{Username}}; pass={{Password}}", model.requests[-1].text)
        self.assert_hidden(PASSWORD, done, model)

        self.hag("do", "--agentProvider", "openai", "--agentModel", "by-flag", "--agentApiKey", model.key,
                 "--headless", "true", "--objective", "look", "--startUrl", site.url,
                 env=place | {"HDR_HEADLESS": "false"})
        self.hag("do", "--headless", "look", env=place | {
            "HDR_AGENT_PROVIDER": "openai", "HDR_AGENT_MODEL": "by-variable", "HDR_AGENT_API_KEY": model.key})
        self.assertEqual([request.body["model"] for request in model.requests[-3:]],
                         ["gpt-4", "by-flag", "by-variable"])

    def test_each_way_to_ask_for_a_window(self):
        browser = self.write("browser", '#!/bin/sh\necho "$@" > "$0.arguments"\n')
        browser.chmod(0o755)
        for arguments, variables, content, is_headless in (
                ([], {}, {}, True),
                ([], {}, {"headless": False}, False),
                ([], {"HDR_HEADLESS": "true"}, {"headless": "false"}, True),
                ([], {"HDR_HEADLESS": "false"}, {}, False),
                (["--headless"], {"HDR_HEADLESS": "false"}, {}, True),
                (["--headless", "false"], {}, {}, False),
                (["--headless=false"], {}, {}, False),
                (["--headed"], {}, {"headless": True}, False)):
            with self.subTest(arguments=arguments, variables=variables, content=content):
                self.settings(**content)
                self.run_script('open "about:blank"', "--browser", browser, *arguments, env=variables, status=3)
                self.assertEqual("--headless" in (self.folder / "browser.arguments").read_text(), is_headless)


class Running(SettingsTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve()

    def both(self, moves, *arguments, status=0):
        """Gives the outcome and the model of the task, through `hag run` and then through `hag do`."""
        for command in (["run", self.write("script.hag", f'open "{self.site.url}"\n{TASK}')],
                        ["do", "sign in", "--url", self.site.url]):
            model = self.model(*moves)
            yield self.hag(*command, *arguments, env=model.env(), status=status), model

    def test_a_model_types_inventory_items_and_debug_files_hide_them(self):
        self.settings(inventory=INVENTORY, system_message="Be brief.")
        moves = [*SIGNING_IN, Call("done", {"answer": "{{Password}}"})]
        for number, (done, model) in enumerate(self.both(moves, "-d")):
            self.assertIn("Be brief.", model.requests[0].system)
            self.assertIn("user={{Username}}; pass={{Password}}", model.requests[-1].text)
            self.assertEqual(done.stdout, "***\n")
            self.assert_hidden(PASSWORD, done, model)
            folder = f"hag-results/debug/run-{number + 1}"
            self.assertIn(folder, done.stderr)
            files = list((self.folder / folder).glob("task-1/step-4/*"))
            self.assertEqual(sorted(file.stem for file in files), ["prompt", "reply", "screenshot", "snapshot"])
            kept = b"".join(file.read_bytes() for file in (self.folder / folder).rglob("*.*"))
            self.assertIn(b"pass={{Password}}", kept)
            for secret in (PASSWORD, model.key):
                self.assertNotIn(secret.encode(), kept)

    def test_a_model_cannot_leave_the_allowed_hosts(self):
        self.settings(allowed_hosts=["127.0.0.1"])
        away = self.site.other_url + "/away"
        self.write("site/index.html", f'<a href="{away}">Link</a><a href="/_/redirect?to={away}">Detour</a>')
        back = Call("navigate", {"to": self.site.url})
        moves = [Call("navigate", {"to": away}), Call("tab", {"action": "new", "url": away}), on("click", "Link"), back,
                 on("click", "Detour"), DONE]
        for _, model in self.both(moves):
            self.assertIn("localhost is not among the allowed hosts", model.requests[1].text)
        self.assertTrue(any("/_/redirect" in request for request in self.site.requests))
        self.assertEqual([request for request in self.site.requests if request.startswith("GET localhost")], [])

    def test_an_inventory_item_is_not_typed_on_a_host_that_nothing_names(self):
        self.settings(inventory=INVENTORY)
        for _, model in self.both([Call("navigate", {"to": self.site.other_url}), SIGNING_IN[1], DONE]):
            self.assertIn("a secret may not be typed on http://localhost", model.requests[2].text)

    def test_limits(self):
        notes = [Call("note", {"text": str(number)}) for number in range(9)]
        for content, calls, said in (({"max_task_steps": 2}, 2, "did not finish in 2 steps"),
                                     ({"max_run_steps": 3}, 3, "its limit of 3 model calls"),
                                     ({"max_task_tokens": 10}, 1, "this step has used"),
                                     ({"max_run_tokens": 10}, 1, "the run has used")):
            self.settings(**content)
            for done, model in self.both(notes, status=1):
                self.assertEqual(len(model.requests), calls)
                self.assertIn(said, done.stderr)

    def test_a_runs_limit_spans_its_tests_and_its_totals_end_it(self):
        self.settings(max_run_steps=1)
        model = self.model()
        done = self.run_script("".join(f'test "{name}" {{ ai "sign in" }}\n' for name in "abc"), "--max-run-steps", "2",
                               env=model.env(), status=1)
        first, second = model.usages
        self.assertRegex(done.stderr.splitlines()[-1],
                         rf"^1 failed, 2 passed .*; 2 model calls, {first.input + second.input} tokens in.*, "
                         rf"{first.output + second.output} out$")

    def test_the_base_url_and_the_time_limits(self):
        self.settings(base_url=self.site.url, timeout="200ms", load_timeout="20s")
        done = self.run_script('open "/_/delay?ms=800&file=index.html"\noutput page.title\nclick button "None"',
                               status=1)
        self.assertEqual(json.loads(done.stdout), "Sign in")
        self.assertIn("200ms", done.stderr.partition("error:")[2])
