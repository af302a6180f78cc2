"""What a report keeps of a real page, and the HTML report in a real browser, driven by hag."""

import base64
import json
from pathlib import Path

from ai.lock.common import LockTest, does
from cli.reports.common import AWKWARD

HERE = Path(__file__).parent
SECRET = "hunter2&more"


class Evidence(LockTest):
    def attempts(self):
        report = json.loads((self.folder / "report.json").read_text())
        return {test["name"]: test["attempts"][-1] for test in report["tests"]}

    def shop(self, label):
        self.page(f"""<h1>Shop</h1><form><button type="button" id="order">{label}</button></form><a href="#">Help</a>
            <p id="quote"></p><script>
            quote.textContent = {json.dumps(AWKWARD).replace("<", chr(92) + "u003c")};
            console.error(quote.textContent);
            fetch("/missing").then(() => (document.title = "Ready"));</script>""")

    def test_the_html_report(self):
        self.shop("Place order")
        self.write("script.hag", 'test "heals" {\n  open "/"\n  click button "Place order"\n}')
        self.go("--heal", timeout="20s")
        self.shop("Place the order")
        self.write("script.hag", """
            test "heals" {
              open "/"
              click button "Place order"
            }
            test "asks" using {tags: ["paid"]} {
              open "/"
              task "help" { perform "open the help" }
              screenshot "help.png"
            }
            test "fails" {
              open "/"
              wait until page.title == "Ready"
              fail text of css "#quote"
            }
        """)
        self.pay(does("click", "Help"), arguments=("--heal", "--html", "report.html"), timeout="20s", status=1)
        self.site.requests.clear()
        self.hag("run", HERE / "viewer.hag", "--param", f"report={(self.folder / 'report.html').as_uri()}", "--timeout", "20s")
        self.assertEqual(self.site.requests, [])

    def test_a_secret_is_in_no_format_and_no_picture(self):
        self.page("""<style>input, p { font: 20px monospace; caret-color: transparent }</style>
            <label>Key <input oninput="shown.textContent = hushed.textContent = this.value; console.log(this.value);
              fetch('/key?' + encodeURIComponent(this.value))"></label><p id="shown"></p><p id="hushed" aria-hidden="true"></p>""")
        self.script(f"""
            secret key
            # It is {SECRET}.
            fill label "Key" with key
            screenshot "mine.png"
            print text of css "#shown"
            fail "saw " + text of css "#shown"
        """)
        pictures = set()
        for secret in SECRET[::-1], SECRET:
            done = self.go("--json", "report.json", "--html", "report.html", "--junit", "junit.xml", "--github",
                           env={"HAG_SECRET_KEY": secret}, timeout="20s", status=1)
            attempt = self.attempts()[""]
            saved = base64.b64encode((self.folder / attempt["screenshot"]).read_bytes()).decode()
            self.assertEqual(attempt["image"], "data:image/png;base64," + saved)
            pictures.add((attempt["image"], attempt["timeline"][3]["image"]))
        self.assertEqual(len(pictures), 1, "the pictures depend on the secret")
        self.assertIn("***", [message["text"] for message in attempt["console"]])
        self.assertIn(self.site.url + "/key?***", [request["url"] for request in attempt["network"]])
        self.assertIn(f"[[ATTACHMENT|{attempt['screenshot']}]]", (self.folder / "junit.xml").read_text())
        for text in done.stdout, done.stderr, *((self.folder / name).read_text() for name in ("report.json", "report.html", "junit.xml")):
            self.assertNotIn("hunter2", text)

    def test_model_calls_at_the_top_level_count(self):
        self.shop("Buy")
        self.script('perform "open the help"\ntest "a" { }')
        self.pay(does("click", "Help"), arguments=("--json", "report.json"), timeout="20s")
        self.assertRegex(self.hag("report", "report.json").stderr, r"^1 passed in .*; 1 model call, \d+ tokens in")
