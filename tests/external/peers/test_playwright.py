"""What `hag gen --to playwright` writes, checked by TypeScript and run by Playwright Test with Debian's Chromium."""

import json
import random
import shutil
from pathlib import Path

from codegen.test_replay import RECEIPT, RECORDINGS
from codegen.targets import hostile
from codegen.targets.common import CASES, CHECKOUT, HERE, USERS_MISTAKES, TargetTest, values_in

MODULES = Path(__file__).parent / "node_modules"


def specs_in(suite):
    return suite["specs"] + [spec for inner in suite.get("suites", []) for spec in specs_in(inner)]


def says(text):
    return f'\nexpect text of css "#said" == "{text}" within 1s'


# A check that repeated its steps would pass the second time.
PRESSED = 'fn pressed() {\nlet before = text of css "#said"\nclick button "SAVE"\nreturn before\n}'
VERDICTS = [
    ('expect text "error" is hidden within 300ms', False),
    ('expect count of heading "Error" == 0 within 300ms', False),
    ('click button "Save"' + says("Save") + '\nclick button "SAVE"' + says("SAVE"), True),
    ('expect count of button "save" == 2 and count of css "li" containing "Ada" == 1', True),
    ('upload "books.csv" into button "attach"' + says("books.csv"), True),
    ('fill css ".shown" with "555" using {keys: true}' + says("555"), True),
    ('select "1" from label "Size"' + says("1") + '\nfill label "Size" with "1" using {by: "value"}' + says("2"), True),
    ('check label "Styled"' + says("styled"), True),
    ('click button "Load" | button "Save"\nwait until text "Late" is visible' + says("nothing"), True),
    ('try { click button "Absent" within 200ms } catch {}\nexpect value of css "#twin" == ""', True),
    ('expect text of css "#said" matches /^n.th.ng$/ and count of button /^.ave$|\'>>/ == 1', True),
    ('let reply = response "**/verd*.html" { reload }\nexpect reply.status == 200\nswitch tab "**/*.HTML"', True),
    ('expect js "[new Set([1]), new Map([[1, 2]]), new Date(0)]" == [[1], [[1, 2]], "1970-01-01T00:00:00.000Z"]', True),
    ('expect parse_json("1") != "1"', False),
    ('try { print 1 + parse_json(\'"1"\') } catch {}', False),
    ('print 1 / len([])', False),
    ('fill css ".shown" with parse_json("null")', False),
    ('expect pressed() == "SAVE" within 2s', False),
    ('expect number("SKU-5") == 5 and url_encode("a(1)") == "a%281%29"', True),
]


class PlaywrightTest(TargetTest):
    def play(self, status=0, only="*"):
        """Runs the tests in the folder's files, and gives their results and what they printed."""
        specs = sorted(path.name for path in self.folder.glob(f"{only}.spec.ts"))
        (self.folder / "node_modules").unlink(missing_ok=True)
        (self.folder / "node_modules").symlink_to(MODULES)
        use = {"launchOptions": {"executablePath": shutil.which("chromium-headless-shell")}}
        config = {"use": use, "workers": 1, "timeout": 120_000, "reporter": [["line"], ["json", {"outputFile": "report.json"}]]}
        self.write("playwright.config.js", f"module.exports = {json.dumps(config)};")
        self.execute(MODULES / ".bin/tsc", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2022", "--module",
                     "nodenext", "--types", "node", *specs)
        self.execute(MODULES / ".bin/playwright", "test", *specs, status=status, env=getattr(self, "settings", {}))
        files = json.loads((self.folder / "report.json").read_text())["suites"]
        results = [spec["tests"][0]["results"][0] | {"file": file["title"]} for file in files for spec in sorted(specs_in(file), key=lambda spec: spec["line"])]
        if status is not None:
            self.assertEqual(all(result["status"] in ("passed", "skipped") for result in results), status == 0, results)
        return results, "".join(part["text"] for result in results for part in result["stdout"])


class Playwright(PlaywrightTest):
    def test_the_checkout_in_each_format_and_verified(self):
        self.open_shop()
        recordings = [CHECKOUT, RECORDINGS / "recorder-checkout.json", RECORDINGS / "selenium-checkout.side"]
        for recording in recordings:
            self.hag("gen", recording, "-o", f"{recording.stem}.spec.ts")
        self.hag("gen", CHECKOUT, "--verify", "-o", "verified.spec.ts", env=self.settings)
        self.receipts()
        self.play()
        self.assertEqual(self.receipts(), [RECEIPT] * 4)

    def test_a_path_is_held_to_its_recording(self):
        self.write("page.html", "<button id=save>Delete account</button>")
        steps = [('xpath "//button" using {said: "Click Delete account"}', "passed"), ('xpath "//button" using {said: "Click Save"}', "failed"),
                 ('css "#save" | button "Save" using {recorded: true}', "failed")]
        self.write("held.hag", "".join(f'test "{at}" {{\nopen "page.html"\nclick {step}{" within 500ms" * (status == "failed")}\n}}\n'
                                       for at, (step, status) in enumerate(steps)))
        self.hag("gen", "held.hag", "-o", "held.spec.ts")
        self.assertEqual([result["status"] for result in self.play(status=1)[0]], [status for _, status in steps])

    def test_a_test_prints_what_its_script_does(self):
        printed = self.open_tour()
        self.hag("gen", "tour.hag", "-o", "tour.spec.ts")
        self.assertEqual(self.play()[1], printed)

    def test_users_fixtures_and_tests_in_order(self):
        self.open_tour("users.hag")
        self.hag("gen", "users.hag", "-o", "users.spec.ts")
        for mistake, status in USERS_MISTAKES:
            with self.subTest(mistake):
                self.settings["HAG_PARAM_MISTAKE"] = mistake
                self.assertEqual(self.play(status=min(status, 1))[1],
                                 self.hag("run", "users.hag", env=self.settings, status=status).stdout)

    def test_what_is_refused_of_users_and_order(self):
        self.write("a.hag", 'tests in order\ntest "a" using {retries: 1} { context "bob" { dialog accept } }')
        refusal = self.hag("gen", "a.hag", "-o", "a.spec.ts", status=2).stderr
        self.assertIn("`context` in a script that uses dialogs", refusal)
        self.assertIn("`retries` among `tests in order`", refusal)

    def test_clean_up_follows_a_time_limit(self):
        self.write("slow.hag", 'after each { print 2 }\ntest "slow" within 3s {\nclean up { print 3 }\ntry { wait 1m } finally { print 1 }\n}')
        self.hag("gen", "slow.hag", "-o", "slow.spec.ts")
        self.assertEqual(self.play(status=1)[1], "1\n2\n3\n")

    def test_tables_optional_steps_and_a_whole_suite(self):
        printed = self.open_tour("lists.hag")
        for name in "rows", "suite":
            printed += self.hag("run", f"{name}.hag", "--jobs", "1", env=self.settings).stdout
        for name in "lists", "rows", "suite":
            self.hag("gen", f"{name}.hag", "-o", f"{name}.spec.ts")
        self.assertEqual(self.play()[1], printed)

    def test_each_verdict_is_hags(self):
        self.serve(HERE / "tour")
        shutil.copy(HERE / "tour/books.csv", self.folder)
        tests = [f'test "{index}" {{\nopen "{self.site.url}/verdicts.html"\n{steps}\n}}' for index, (steps, _) in enumerate(VERDICTS)]
        self.write("verdicts.hag", "\n".join([PRESSED, *tests]))
        self.hag("run", "verdicts.hag", "--json", "verdicts.json", "--timeout", "2s", status=2)
        ours = [test["status"] == "passed" for test in json.loads((self.folder / "verdicts.json").read_text())["tests"]]
        self.hag("gen", "verdicts.hag", "-o", "verdicts.spec.ts")
        theirs = [result["status"] == "passed" for result in self.play(status=1)[0]]
        for (steps, passes), *verdicts in zip(VERDICTS, ours, theirs, strict=True):
            self.assertEqual(verdicts, [passes, passes], steps)

    def test_any_text_survives(self):
        (self.folder / "hostile.hag").write_text(hostile.script(), encoding="utf-8")
        self.hag("gen", "hostile.hag", "-o", "hostile.spec.ts")
        self.assertEqual(values_in(self.play()[1]), hostile.output())

    def test_number_reads_what_the_language_does(self):
        pieces = [*"0 1 12 299 500 , , . . - − – ' ’ $ € USD R$ Rs k bn m e e3 ５ ．".split(), " ", "\u00a0", "\n"]
        generator = random.Random(1)
        texts = ["".join(generator.choices(pieces, k=generator.randint(1, 6))) for _ in range(3000)]
        listed = ",\n".join(f'"{hostile.inside_quotes(text)}"' for text in texts)
        self.write("number.hag", (CASES / "functions/number.hag").read_text(encoding="utf-8") +
                   f"for text in [{listed}] {{\n  try {{ output [text, number(text)] }} catch {{ output [text] }}\n}}")
        printed = self.hag("run", "number.hag").stdout
        self.assertIn("SKU-5 -> 5\n", printed)
        self.hag("gen", "number.hag", "-o", "number.spec.ts")
        written, mixed = zip(*(output.split("\n3\n") for output in (printed, self.play()[1])))
        self.assertEqual(*written)
        # The two print very large numbers differently.
        for ours, theirs in zip(*([json.loads(line, parse_int=float) for line in output.split("\n") if line]
                                  for output in mixed), strict=True):
            self.assertEqual(ours, theirs)

    def test_checks_can_fail(self):
        self.write("page.html", "<p>one</p>")
        conditions = ['text of css "p" == "two"', 'css "p" is hidden', 'len(text of css "p") > 3', "1 > 2"]
        self.write("checks.hag", "".join(f"""
            test "{index}" {{
              open "page.html"
              expect {condition} using {{soft: {str(index == 0).lower()}}} within 500ms
              print {index}
            }}""" for index, condition in enumerate(conditions)))
        self.hag("gen", "checks.hag", "-o", "checks.spec.ts")
        results, printed = self.play(status=1)
        self.assertEqual(([result["status"] for result in results], printed), (["failed"] * 4, "0\n"))
