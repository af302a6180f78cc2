"""hag init and hag doctor."""

import re
import shlex
import shutil

from cli.common import SettingsTest

KEY = "sk-never-shown-0123456789"


class Init(SettingsTest):
    def files(self):
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def test_the_first_test_passes_as_it_is_told_to_be_run(self):
        told = self.hag("init", "Ada's shop").stderr
        command = shlex.split(re.search(r"Next: hag (.*)", told)[1])
        self.assertIn("1 passed", self.hag(*command, "--frozen").stderr)
        self.assertEqual(self.hag("check", "--strict", ".").stderr, "")
        self.hag("fmt", "--check", ".")

    def test_it_replaces_nothing(self):
        self.settings(base_url="http://127.0.0.1:9")
        self.write(".gitignore", "node_modules/\n")
        before = self.files()
        self.assertRegex(self.hag("init").stderr, r"(?s)kept  hag.json.*wrote tests/example.hag.*Add hag-results/ to .gitignore")
        self.assertLessEqual(before.items(), self.files().items())
        self.hag("run", "tests")

        self.write("tests/example.hag", "# mine")
        before = self.files()
        self.assertNotIn("wrote", self.hag("init").stderr)
        self.assertEqual(before, self.files())

    def test_a_link_that_leads_nowhere_is_kept(self):
        (self.folder / "hag.json").symlink_to("elsewhere.json")
        self.hag("init", ".")
        self.assertTrue((self.folder / "hag.json").is_symlink())
        self.assertFalse((self.folder / "elsewhere.json").exists())

    def test_it_writes_nothing_where_the_test_could_not_pass(self):
        self.write("a/tests/example.html", "<p>mine")
        self.write("b/tests", "a file")
        before = self.files()
        self.assertIn("example.html exists already", self.hag("init", "a", status=2).stderr)
        self.assertIn("b/tests is not a folder", self.hag("init", "b", status=2).stderr)
        self.assertEqual(before, self.files())


class Doctor(SettingsTest):
    def test_it_names_the_browser_and_the_model_and_calls_none(self):
        model = self.model(provider="anthropic")
        self.settings(mcpServers={"files": {"command": "sh"}})
        done = self.hag("doctor", "--browser", "chromium-headless-shell", env=model.env() | {"ANTHROPIC_API_KEY": KEY})
        self.assertRegex(done.stdout, rf"✓ browser +{shutil.which('chromium-headless-shell')} \(\w+/\d+\.")
        for line in ["✓ settings +hag.json", "✓ fonts", f"✓ model +{model.model}", "- window .*need a full Chromium", "✓ mcp +files is /"]:
            self.assertRegex(done.stdout, line)
        self.assertNotIn(KEY, done.stdout + done.stderr)
        self.assertEqual((model.requests, model.rejections), ([], []))

    def test_it_looks_at_the_application_and_starts_none(self):
        self.settings(serve="site")
        self.assertRegex(self.hag("doctor", status=2).stdout, "✗ app +cannot serve .*site: there is no such folder")
        self.settings(start="touch started", wait_for="http://shop.test/")
        self.assertRegex(self.hag("doctor").stdout, "✓ app +a command that serves http://shop.test")
        self.assertFalse((self.folder / "started").exists())

    def test_it_says_what_is_missing(self):
        self.settings(mcpServers={"files": {"command": "no-such-server"}})
        said = self.hag("doctor", "--model", "openai", env={"HAG_BROWSER": "no-such-browser"}, status=3).stdout
        self.assertRegex(said, r"✗ browser +cannot find the browser .no-such-browser.\n += give --browser")
        self.assertRegex(said, r"✗ model +openai/\S+ needs a key\n += set OPENAI_API_KEY")
        self.assertRegex(said, r"✗ mcp +files needs `no-such-server`")

    def test_a_browser_that_does_not_start_is_a_fault(self):
        self.write("broken", "#!/bin/sh\necho 'libnss3.so is missing' >&2\nexit 127\n").chmod(0o755)
        self.assertRegex(self.hag("doctor", "--browser", "./broken", status=3).stdout, r"(?s)✗ browser.*libnss3.so is missing")

    def test_no_model_is_no_fault_and_a_remote_browser_is_left_alone(self):
        site = self.serve()
        said = self.hag("doctor", "--cdp-url", f"{site.url}/{KEY}?token={KEY}").stdout
        self.assertRegex(said, r"✓ browser +the one at http://[\w.]+:\d+ \(not contacted\)")
        self.assertRegex(said, r"- model +none is set.*\n += set one of OPENAI_API_KEY")
        self.assertEqual(site.requests, [])
