"""Files that hag once wrote are still read, and what it writes now still has their fields."""

import json
import re
import xml.etree.ElementTree as xml

from compat.common import PASSWORD, CompatTest, lacks
from cli.shell.common import ShellTest
from support import HAG, environment
from support.terminal import Terminal

ORDER = ["order,Oslo,hunter2", "Grace", "drop"]


class Formats(CompatTest):
    def go(self, *arguments, env=PASSWORD, **options):
        return self.hag(*arguments, env={"HAG_PARAM_BASE": self.site.url, "HAG_BASE_URL": self.site.url} | env,
                        cwd=self.folder / "formats", **options)

    def stored(self, name):
        """With the site's address in place of the one that it had then."""
        path = self.folder / "formats" / name
        path.write_text(path.read_text(encoding="utf-8").replace("http://127.0.0.1:8080", self.site.url), encoding="utf-8")
        return json.loads(path.read_text(encoding="utf-8"))

    def assert_has_fields(self, old, new):
        self.assertEqual(lacks(self.stored(old), self.stored(new)), [])

    def test_a_lock_replays_once_accepted_heals_and_is_left_as_it_is(self):
        lock = self.folder / "formats/locked.hag.lock"
        old = lock.read_text().splitlines()
        self.go("lock", "accept", "locked.hag")
        self.assertEqual([line for line in old if line not in lock.read_text().splitlines()], ["version 1"])
        before = lock.read_bytes()
        done = self.go("run", "locked.hag", "--frozen", "--heal", "--grep-invert", "needs a model", "--param", "city=Lima",
                       "--param", "page=/shop.html?renamed,rebuilt")
        self.assertEqual(done.stdout.splitlines(), ['[{"name":"Lamp","price":26},{"name":"Vase","price":12}]', '"Lamp"', "true"])
        self.assertEqual(self.deeds(), "order,Lima,hunter2 save save print print print Ada Grace save save help".split())
        self.assertIn("no way to read", self.go("run", "locked.hag", "--frozen", "--grep", "needs a model", status=1).stderr)
        self.go("lock", "prune", "locked.hag")
        self.assertEqual(lock.read_bytes(), before)

    def test_the_lock_of_a_converted_recording(self):
        self.go("run", "converted.hag", "--frozen")
        self.assertEqual(self.deeds(), ["order,,", "save", "Ada", "Grace"])

    def test_a_recording_and_a_map(self):
        for name in "recording.json", "map.json":
            self.go("replay", name)
            self.assertEqual(self.deeds(), ORDER, name)
        self.go("run", "order.hag", "--record", "new-recording.json", "--map", "new-map.json")
        self.assert_has_fields("recording.json", "new-recording.json")
        self.assert_has_fields("map.json", "new-map.json")
        self.go("map", "diff", "map.json", "new-map.json")
        self.assertIn("Elsewhere", self.go("map", "show", "map.json", "--to", "dot").stdout)

    def test_reports(self):
        def outline(name):
            return [(node.tag, set(node.attrib), node.get("name")) for node in xml.parse(self.folder / "formats" / name).iter()]

        self.go("report", "report.json", "--junit", "converted.xml", "--html", "converted.html")
        self.go("run", "tests.hag", "--json", "new.json", "--junit", "new.xml", status=1)
        self.assert_has_fields("report.json", "new.json")
        for name in "converted.xml", "new.xml":
            self.assertEqual(outline(name), outline("junit.xml"))

    def test_a_checkpoint(self):
        done = self.hag("run", "resume.hag", cwd=self.folder / "formats")
        self.assertEqual(done.stdout, '3\n[10,20,30]\n[{"n":1},{"n":2},{"n":3}]\n')

    def test_a_session(self):
        self.stored("session.json")
        self.write("formats/script.hag", """
            open "/other.html"
            load session "session.json"
            reload
            output [cookies()[0].value, cookies()[0].http_only, js "[localStorage.theme, sessionStorage.step]"]
            save session "new.json"
        """)
        self.assertEqual(self.go("run", "script.hag").stdout, '["ada",true,["dark","2"]]\n')
        self.assert_has_fields("session.json", "new.json")

    def test_settings_and_secrets(self):
        self.write("formats/script.hag", """
            secret password
            secret pin
            secret token
            expect [password, pin, token] == ["hunter2", "4712", "a=b"]
            open "/page.html"
            output js "[innerWidth, navigator.userAgent, navigator.language, matchMedia('(prefers-color-scheme: dark)').matches]"
        """)
        self.write("formats/page.html", "<title>Page</title>")
        done = self.hag("run", "formats/script.hag", "--config", "formats/settings.json", "--secrets-file", "formats/secrets.env")
        self.assertEqual(done.stdout, '[800,"compat","de-DE",true]\n')

    def test_the_other_keys_of_settings_are_known(self):
        keys = """base_url browser cdp_url grid grid_capabilities hyperbrowser hyperbrowser_options user_data_dir proxy proxy_bypass
                  ca_file start wait_for start_timeout agentProvider agentModel agentApiKey agentEndpoint maxIterations hdrApiKey"""
        self.write("hag.json", json.dumps(dict.fromkeys(keys.split())))
        self.run_script("")

    def test_the_findings_of_check(self):
        self.write("formats/weak.hag", "wait 1s\n")
        self.write("formats/wrong.hag", "print totl\n")
        self.write("formats/new.json", self.go("check", "--json", "weak.hag", "wrong.hag", status=2).stdout)
        self.assert_has_fields("check.json", "new.json")

    def test_the_history_of_the_prompt(self):
        self.write("state/hag/history.json", json.dumps(self.stored("history.json")))
        terminal = Terminal([HAG, "repl"], self.folder, environment(XDG_STATE_HOME=str(self.folder / "state")))
        self.addCleanup(terminal.close)
        terminal.expect("hag> ")
        terminal.type("\x1b[A\r")
        self.assertIn("6 * 7", terminal.expect("42\n"))

    def test_a_newer_version_of_each_is_refused(self):
        self.write("formats/session.hag", 'load session "session.json"')
        for name, command, status in [
            ("locked.hag.lock", ["check", "locked.hag"], 2), ("recording.json", ["gen", "recording.json"], 2),
            ("map.json", ["gen", "map.json"], 2), ("map.json", ["map", "show", "map.json"], 2),
            ("report.json", ["report", "report.json"], 2), ("session.json", ["run", "session.hag"], 1),
            ("settings.json", ["check", "order.hag", "--config", "settings.json"], 2),
        ]:
            with self.subTest(name):
                path = self.folder / "formats" / name
                path.write_text(re.sub(r'(version"?:? )1', r"\g<1>999", path.read_text(encoding="utf-8"), count=1), encoding="utf-8")
                self.assertRegex(self.go(*command, status=status).stderr, "newer|version 999")


class Trace(ShellTest, CompatTest):
    def test_a_trace(self):
        self.open()
        self.hag("trace", "--bodies")
        self.hag("reload")
        self.hag("trace", "stop", "new.har")
        old, new = (json.loads((self.folder / name).read_text()) for name in ("formats/trace.har", "new.har"))
        self.assertEqual((lacks(old, new), new["log"]["version"]), ([], "1.2"))
