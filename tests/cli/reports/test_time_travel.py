"""Time travel: what is recorded of each step, and the HTML report that shows it."""

import base64
import json
from pathlib import Path

from cli.reports.common import ReportTest
from support.site import Site

PAGES = Path(__file__).with_name("travel")

SHOPPING = """
    open "/"
    fill label "Name" with "Ada"
    check label "Gift"
    select "M" from label "Size"
    fill label "Card holder" in css "#pay" with "A. Lovelace"
    click button "Far down"
    click button "Order"
    expect role alert is visible
    press "Escape"
    expect text "Thank you" is visible within 300ms
"""


def snapshots_of(attempt):
    return [json.loads(snapshot["json"]) for snapshot in attempt["travel"]["snapshots"]]


class TimeTravel(ReportTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(PAGES))

    def go(self, source, *arguments, status=1, **options):
        return self.run_script(source, "--base-url", self.site.url, "--timeout", "20s", *arguments, status=status, **options)

    def attempt(self):
        return self.json()["tests"][0]["attempts"][-1]

    def test_the_report_of_merged_shards_shows_each_step_and_loads_nothing(self):
        self.go(SHOPPING, "--json", "report.json")
        self.hag("report", "report.json", "--html", "report.html")
        self.assertRegex((self.folder / "hag-results/script/failure.txt").read_text(),
                         r'(?s)FAILED script.hag:10 .*"Out of stock" \(gone at .*200 POST \S+/_/echo\n +sent: who=Ada.*warning: no lamps.*button "Order"')
        self.site.requests.clear()
        self.hag("run", PAGES / "viewer.hag", "--param", f"report={(self.folder / 'report.html').as_uri()}", "--timeout", "20s")
        self.assertEqual(self.site.requests, [])

    def test_no_secret_is_in_it(self):
        key = "qZ7&wX9 jK"
        self.go("""
            secret key
            open "/secrets.html"
            let issued = text of css "#issued"
            type key into label "Key"
            click button "Send"
            fill label "Password" with issued
            fail "on purpose"
        """, "--json", "report.json", "--html", "report.html", env={"HAG_SECRET_KEY": key})
        forms = [key[:3], key[4:7], base64.b64encode(key.encode()).decode()[:8], "late-comer", "undeclared-", '"Z"', '"Z\\"']
        for name in "report.json", "report.html", "hag-results/script/failure.txt":
            # Base64 and the viewer's own code hold short texts by chance.
            text = (self.folder / name).read_text().replace(self.attempt()["image"], "").split("</script>")[0]
            self.assertEqual([form for form in forms if form in text], [], name)
        nodes = [node for snapshot in snapshots_of(self.attempt()) for node in snapshot["nodes"]]
        self.assertEqual({text for node in nodes if node[1] == "div" for text in node[3]}, {"***", " "})
        self.assertEqual({node[4]["pixels"] for node in nodes if node[1] == "canvas"}, {""})
        self.assertIn("Saved ***", [notice["text"] for notice in self.attempt()["travel"]["notices"]])
        self.assertIn({"note": "***", "refresh_token": "***", "kept": "in sight"},
                      [json.loads(request["sent"]["body"]) for request in self.attempt()["network"] if request["status"] == 400])

    def test_a_password_of_a_later_test_is_masked_in_an_earlier_one(self):
        done = self.go("""
            test "shows it" {
              open "/secrets.html"
              js "const it = document.querySelector('#issued').innerText; console.log(it); fetch('/_/echo', {method: 'POST', body: it}).then(() => {})"
              expect text of css "#issued" == "other" within 100ms
            }
            test "does not show it" {
              open "/pay.html"
              fail "on purpose"
            }
            test "types it" {
              open "/secrets.html"
              fill label "Password" with text of css "#issued"
            }
        """, "--jobs", "1", "--json", "report.json", "--html", "report.html", "--junit", "report.xml")
        texts = sorted(self.folder.glob("hag-results/**/failure.txt"))
        self.assertEqual(len(texts), 2)
        for file in [*self.folder.glob("report.*"), *texts]:
            self.assertFalse("late-comer" in file.read_text(), file)
        shown, other = (test["attempts"][0] for test in self.json()["tests"][:2])
        self.assertIn("***", [message["text"] for message in shown["console"]])
        self.assertEqual([(bool(one["image"]), bool(one["travel"]["snapshots"])) for one in (shown, other)], [(False, True), (True, True)])
        self.assertEqual([text.with_suffix(".png").exists() for text in texts], [True, False])
        self.assertRegex(done.stderr, r"removed \S+shows-it/failure.png")

    def test_it_is_kept_for_each_failed_attempt_unless_told_otherwise(self):
        suite = """
            test "passes" { open "/pay.html" }
            test "fails ${n}" for n in range(2) {
              open "/pay.html"
              fill label "Card holder" with "holder ${n}"
              fail "on purpose"
            }
        """
        for flags, expected in ((), [0, 2, 2]), (("--time-travel", "always"), [1, 2, 2]), (("--time-travel", "never"), [0, 0, 0]):
            self.go(suite, "--json", "report.json", "--jobs", "2", "--retries", "1", *flags)
            tests = self.json()["tests"]
            self.assertEqual([sum("travel" in attempt for attempt in test["attempts"]) for test in tests], expected)
            if not flags:
                self.assertNotIn("holder 0", json.dumps(tests[2]))
                self.assertIn("holder 1", json.dumps(tests[2]["attempts"][1]["travel"]))
        self.assertIn("needs failures, always or never", self.go(suite, "--time-travel", "on", status=2).stderr)

    def test_a_failure_has_its_text_file_with_no_report(self):
        self.go('open "/pay.html"\nfail "on purpose"')
        self.assertRegex((self.folder / "hag-results/script/failure.txt").read_text(), r'(?s)on purpose.*ok +script.hag:1 +open.*"Card holder"')

    def test_a_junit_report_alone_gives_the_file_its_evidence(self):
        self.go(SHOPPING, "--junit", "report.xml")
        self.assertIn('"Out of stock" (gone at', (self.folder / "hag-results/script/failure.txt").read_text())

    def test_a_long_test_loses_its_start_and_a_huge_page_its_end(self):
        self.go("""
            open "/pay.html"
            for n in range(12) {
              js 'document.body.dataset.filler = String(n).repeat(3e6).slice(0, 3e6); 0' using {n: n}
              fill label "Card holder" with "holder ${n}"
            }
            js 'delete document.body.dataset.filler; document.body.insertAdjacentHTML("beforeend", "<i></i>".repeat(60000) + "<button>Last</button>")'
            click css "button"
            fail "on purpose"
        """, "--json", "report.json")
        attempt = self.attempt()
        self.assertIn("the earliest snapshots of time travel", attempt["left_out"])
        self.assertLess((self.folder / "report.json").stat().st_size, 40 << 20)
        snapshots = snapshots_of(attempt)
        first, last = attempt["timeline"][0]["stop"], attempt["timeline"][-1]["stop"]
        self.assertEqual(first["after"], -1)
        self.assertTrue(snapshots[0]["isWhole"] and snapshots[-1]["isCut"])
        nodes = {node[0]: node for snapshot in snapshots[:last["before"] + 1] for node in snapshot["nodes"]}
        self.assertEqual([nodes[target][3] for target in snapshots[last["target"]]["targets"]], [["Last"]])
