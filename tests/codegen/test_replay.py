"""Converted recordings, run in a browser. RECORDINGS names another folder with runnable/ and site/ to use."""

import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

from codegen import texts
from support import HAG, HagTest, environment
from support.site import Site

HERE = Path(__file__).parent
OTHER = os.environ.get("RECORDINGS")
RECORDINGS = Path(OTHER, "runnable") if OTHER else HERE / "recordings"
SITE = Path(OTHER, "site") if OTHER else HERE / "site"
PASSWORD = "demo-pass-1"
RECEIPT = ("Order placed for demo: Lamp 17 at $26; search lamp; shipping Express; gift wrap yes; newsletter no; "
           'note Ring "twice" – café; policy seen yes; city Springfield')

# A compiled program prints nothing, so the page tells the server what it shows.
REPORT_RECEIPT = """<script>
const report = new XMLHttpRequest();
report.open('GET', '/_/delay?report=' + encodeURIComponent(byId('summary').textContent), false);
report.send();
</script>"""


class Replay(HagTest):
    def setUp(self):
        super().setUp()
        pages = self.folder / "site"
        pages.mkdir()
        for page in [HERE / "site" / "field.html", *SITE.iterdir()]:
            shutil.copyfile(page, pages / page.name)
        with (pages / "confirm.html").open("a") as confirm:
            confirm.write(REPORT_RECEIPT)
        self.site = self.enterContext(Site(pages))
        self.settings = {"HAG_PARAM_BASE": self.site.url, "HAG_SECRET_PASSWORD": PASSWORD}

    def reports(self):
        return [unquote(request.split("?report=")[1]) for request in self.site.requests if "?report=" in request]

    def replay(self, name, *arguments, then="", status=0):
        script = self.hag("gen", RECORDINGS / f"hyperagent-{name}.json", *arguments).stdout
        self.assertNotIn(PASSWORD, script)
        return self.run_script(script + then, "--frozen", env=self.settings, status=status)

    def run_program(self, name, status=0):
        done = subprocess.run([Path(HAG).parent / "tests" / "codegen" / f"converted_{name}"], cwd=self.folder,
                              env=environment(**self.settings), capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def assert_each_text_was_entered(self):
        # Chromium fires an input event for each line of a text.
        self.assertEqual([text for text, _ in itertools.groupby(self.reports())], texts.texts())

    def test_checkout_as_a_script(self):
        self.replay("checkout")
        self.assertEqual(self.reports(), [RECEIPT])

    def test_checkout_as_a_program(self):
        self.run_program("checkout")
        self.assertEqual(self.reports(), [RECEIPT])

    def test_a_program_names_the_secret_that_it_lacks(self):
        del self.settings["HAG_SECRET_PASSWORD"]
        self.assertIn("HAG_SECRET_PASSWORD is not set", self.run_program("checkout", status=2).stderr)

    def test_every_method_runs_and_only_extract_needs_a_model(self):
        done = self.replay("all-methods", status=1)
        self.assertEqual(self.reports(), [RECEIPT])
        self.assertIn("output extract", done.stderr)

    def test_a_failed_attempt_is_passed_over(self):
        self.replay("failed-step")
        self.assertEqual(self.reports(), [RECEIPT])

    def test_a_start_page_can_be_given(self):
        self.replay("no-start-url", "--url", "http://127.0.0.1:18100/index.html")
        self.assertEqual(self.reports(), [RECEIPT])

    def test_a_late_button_is_waited_for(self):
        self.replay("checkout", "--url", "http://127.0.0.1:18100/index.html?drift=late")
        self.assertEqual(self.reports(), [RECEIPT])

    def test_a_task_that_gave_up_ends_where_it_did(self):
        self.settings["HAG_SECRET_PASSWORD"] = "wrong-pass"
        self.assertEqual(self.replay("gave-up", then='print text of css "#error"').stdout,
                         "Wrong username or password\n")

    def test_a_placeholder_is_filled_in(self):
        self.assertEqual(self.replay("variable", then="print page.url").stdout, f"{self.site.url}/catalog.html\n")

    def test_any_text_survives_as_a_script(self):
        self.hag("gen", self.write("texts.json", json.dumps(texts.recording())), "-o", "texts.hag")
        self.hag("run", "texts.hag", env=self.settings)
        self.assert_each_text_was_entered()

    def test_any_text_survives_as_a_program(self):
        self.run_program("texts")
        self.assert_each_text_was_entered()
