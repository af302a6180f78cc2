"""Finding and reading hag.json. None of this needs a browser."""

import json
import os
import sys
from pathlib import Path

from cli.common import INVENTORY, PASSWORD, SettingsTest

SERVER = str(Path(__file__).parents[1] / "support" / "mcp_server.py")
REVEAL = 'secret word\nprint word == "{}"'


def inventory(value):
    return [{"name": "word", "value": value}]


class Finding(SettingsTest):
    def holds(self, value, *arguments, script="a/b/script.hag", **options):
        self.write(script, REVEAL.format(value))
        self.assertEqual(self.hag("run", self.folder / script, *arguments, **options).stdout, "true\n")

    def test_the_nearest_file_above_the_script_is_used_whatever_the_current_folder(self):
        self.settings(inventory=inventory("outer"))
        self.holds("outer", cwd="/")
        self.settings("a/hag.json", inventory=inventory("inner"))
        self.holds("inner")

    def test_config_beats_it(self):
        self.write("hag.json", "not even JSON")
        self.settings("other.json", inventory=inventory("named"))
        self.holds("named", "--config", "other.json")
        self.assertIn("nowhere.json", self.hag("run", "a", "--config", "nowhere.json", status=2).stderr)

    def test_the_search_stops_at_the_top_of_a_repository(self):
        self.settings(inventory=inventory("outer"))
        (self.folder / "a/.git").mkdir(parents=True)
        self.write("a/script.hag", "secret word")
        self.assertIn("has no value", self.hag("run", "a/script.hag", status=2).stderr)

    def test_each_script_gets_its_own(self):
        for name in ("first", "second"):
            self.settings(f"{name}/hag.json", inventory=inventory(name + "-value"))
            self.write(f"{name}/script.hag", REVEAL.format(name + "-value"))
        done = self.hag("run", ".")
        self.assertEqual(done.stdout, "true\ntrue\n")
        self.assertIn("2 passed", done.stderr)

    if os.geteuid() == 0:  # Only root can give a file away.
        def test_a_file_of_another_user_must_be_named(self):
            os.chown(self.settings(inventory=inventory("theirs")), 54321, 54321)
            self.assertIn("hag.json belongs to another user", self.run_script("print 1", status=2).stderr)
            self.holds("theirs", "--config", "hag.json")

    def test_a_secret_from_a_flag_beats_the_environment_which_beats_the_file(self):
        self.settings(inventory=inventory("from-file"))
        self.write("secrets.env", "word=from-flag")
        self.holds("from-env", env={"HAG_SECRET_WORD": "from-env"})
        self.holds("from-flag", "--secrets-file", "secrets.env", env={"HAG_SECRET_WORD": "from-env"})

    def test_paths_are_relative_to_the_file(self):
        self.write("a/tools/serve", f'#!/bin/sh\nexec "{sys.executable}" "{SERVER}"\n').chmod(0o755)
        self.settings("a/hag.json", browser="tools/none", mcpServers={"s": {"command": "tools/serve", "cwd": "b"}})
        self.write("a/b/script.hag", 'print s.environment().folder\nopen "about:blank"')
        done = self.hag("run", "a/b/script.hag", status=3)
        self.assertEqual(Path(done.stdout.strip()), (self.folder / "a/b").resolve())
        self.assertIn("a/tools/none", done.stderr)


class Reading(SettingsTest):
    def refusal(self, text):
        self.write("hag.json", text)
        return self.run_script("print 1", status=2).stderr

    def test_files_as_people_save_them(self):
        text = """{
          // It's for "staging" [1
          "$schema": "x", "//": "a note", /* https://example.com */
          "base_url": "http://localhost//a",
          "inventory": [{"name": "word", "value": "é, ]//",},],
        }"""
        for saved in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
            (self.folder / "hag.json").write_bytes(saved)
            self.assertEqual(self.run_script(REVEAL.format("é, ]//")).stdout, "true\n")
        self.write("hag.json", "// Nothing yet.\n")
        self.run_script("print 1")

    def test_mistakes_are_told_with_their_place(self):
        for text, said in {
            '{\n  "modle": "openai"}': "hag.json:2:3: unknown key `modle`\n  = did you mean `model`?",
            '{"allowedHosts": []}': "did you mean `allowed_hosts`?",
            '{"timeout": 5000}': 'hag.json:1:2: `timeout` needs a duration\n  = write it as "500ms"',
            '{"headless": "maybe"}': "`headless` needs true or false",
            '{"max_run_steps": -1}': "`max_run_steps` needs a whole number",
            '{"allowed_hosts": "a.com"}': "`allowed_hosts` needs a list",
            '{"allowed_hosts": [1]}': "hag.json:1:2: `allowed_hosts` needs a list of hosts",
            '{"model": "a",\n"model": "b"}': "hag.json:2:1: `model` is given twice",
            '{"api_key": "a", "agentApiKey": "b"}': "`agentApiKey` and `api_key` are one setting",
            '{"inventory": [{"name": "a"},\n {"nane": "b"}]}': "hag.json:2:3: unknown key `nane`",
            '{"inventory": [{"name": "a"},\n {"name": "A"}]}': "hag.json:2:2: two items are named `A`",
            '{"inventory": [{"name": "a", "value": 12345678901234567890}]}': "the value of `a` must be text",
            '{"mcpServers": {\n"s": {"comand": "x"}}}': "hag.json:2:1: MCP server `s`: unknown key `comand`",
            "[]": "must hold one JSON object",
            "[" * 1000: "nested more than 20 deep",
        }.items():
            with self.subTest(text[:40]):
                self.assertIn(said, self.refusal(text))

    def test_no_error_quotes_a_value(self):
        for text in ('{"api_key": "%s', '{"api_key": %s}', '{"api_key": "%s\\q"}', '{"api_key": ["%s"]}',
                     '{"timeout": "%s"}', '{"inventory": ["%s"]}', '{"inventory": [{"value": "%s"}]}',
                     '{"inventory": [{"name": "a", "value": "%s"}], "modle": 1}'):
            with self.subTest(text):
                said = self.refusal(text % PASSWORD)
                self.assertRegex(said, r"hag\.json:1:\d+: ")
                self.assertNotIn(PASSWORD[:5], said)
        self.assertNotIn(PASSWORD, self.hag("run", "script.hag", f"--agentApikey={PASSWORD}", status=2).stderr)

    def test_check_reads_it_too(self):
        self.write("script.hag", "files.read_file()")
        self.assertIn("there is no function", self.hag("check", ".", status=2).stderr)
        self.settings(mcpServers={"files": {"command": "/not/started"}})
        self.hag("check", ".")

    def test_scripts_declare_inventory_items_in_any_case(self):
        self.settings(inventory=[*INVENTORY, {"name": "Card number", "value": 4111}, {"name": "unset"}])
        done = self.run_script(f"""
            secret password
            secret Card_number
            output [password, password == "{PASSWORD}", Card_number == "4111", "I am student-ada"]""")
        self.assertEqual(json.loads(done.stdout), ["***", True, True, "I am ***"])

    def test_keys_are_masked_before_any_model_is_used(self):
        self.settings(api_key="sk-from-the-file")
        done = self.run_script('print env("GEMINI_API_KEY") + read_json("hag.json").api_key',
                               env={"GEMINI_API_KEY": "AIza-from-the-environment"})
        self.assertEqual(done.stdout, "******\n")
