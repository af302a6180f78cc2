"""What `hag gen --to playwright` writes, checked by TypeScript and run by Playwright Test with Debian's Chromium."""

import json
import shutil
from pathlib import Path

from codegen.test_replay import RECEIPT, RECORDINGS
from codegen.targets import hostile
from codegen.targets.common import CHECKOUT, TargetTest, values_in

MODULES = Path(__file__).parent / "node_modules"


class Playwright(TargetTest):
    def play(self, status=0):
        """Runs every test in the folder, and gives their results and what they printed."""
        (self.folder / "node_modules").symlink_to(MODULES)
        use = {"launchOptions": {"executablePath": shutil.which("chromium-headless-shell")}}
        config = {"use": use, "workers": 1, "timeout": 120_000, "reporter": [["line"], ["json", {"outputFile": "report.json"}]]}
        self.write("playwright.config.js", f"module.exports = {json.dumps(config)};")
        self.execute(MODULES / ".bin/tsc", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2022", "--module",
                     "nodenext", "--types", "node", *self.folder.glob("*.spec.ts"))
        self.execute(MODULES / ".bin/playwright", "test", status=status, env=getattr(self, "settings", {}))
        files = json.loads((self.folder / "report.json").read_text())["suites"]
        results = [spec["tests"][0]["results"][0] for file in files for spec in file["specs"]]
        self.assertEqual(all(result["status"] == "passed" for result in results), status == 0, results)
        return results, "".join(part["text"] for result in results for part in result["stdout"])

    def test_the_checkout_in_each_format_and_verified(self):
        self.open_shop()
        recordings = [CHECKOUT, RECORDINGS / "recorder-checkout.json", RECORDINGS / "selenium-checkout.side"]
        for recording in recordings:
            self.hag("gen", recording, "-o", f"{recording.stem}.spec.ts")
        self.hag("gen", CHECKOUT, "--verify", "-o", "verified.spec.ts", env=self.settings)
        self.receipts()
        self.play()
        self.assertEqual(self.receipts(), [RECEIPT] * 4)

    def test_a_test_prints_what_its_script_does(self):
        printed = self.open_tour()
        self.hag("gen", "tour.hag", "-o", "tour.spec.ts")
        self.assertEqual(self.play()[1], printed)

    def test_any_text_survives(self):
        (self.folder / "hostile.hag").write_text(hostile.script(), encoding="utf-8")
        self.hag("gen", "hostile.hag", "-o", "hostile.spec.ts")
        self.assertEqual(values_in(self.play()[1]), hostile.output())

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
