"""Runs recordings in their own tools beside their conversions, and compares what the pages saw."""

import json
import shutil
from pathlib import Path

from codegen.formats.lab import Lab
from external.peers.test_playwright import PlaywrightTest

# Each is a test, with whether Playwright passes it.
EDGES = [
    ("await expect(page.locator('.tip').first()).toBeHidden()", True),
    ("await expect(page.locator('.tip').first()).toBeVisible({ timeout: 300 })", False),
    ("await expect(page.locator('.tip').last()).toHaveText('Later')", True),
    ("expect(await page.locator('.tip').first().textContent()).toBe('Save')", True),
    ("expect(await page.locator('.none').first().isVisible()).toBe(false)", True),
    ("await page.locator('.none').last().waitFor({ state: 'detached' })", True),
    ("await page.getByText('saved ok', { exact: true }).click()", True),
    ("await expect(page.getByText('saved ok', { exact: true })).toBeHidden({ timeout: 300 })", False),
    ("await page.getByLabel('Town').pressSequentially('X')", True),
    ("page.once('dialog', d => d.accept()); await page.getByText('Ask').click()", True),
    ("await page.getByText('Load', { exact: true }).click(); await expect(page.locator('#late')).toBeVisible({ timeout: 300 })", False),
]


class Originals(PlaywrightTest):
    def assert_alike(self, lab, name):
        original = lab.seen()
        self.assertGreater(len(original), 5)
        self.assertEqual(lab.convert_and_run(name), original)

    def test_chromes_recorder(self):
        lab = Lab(self)
        player = Path(__file__).parent / "puppeteer_replay.mjs"
        self.execute("node", player, lab.copy("recorder-lab.json"), shutil.which("chromium-headless-shell"))
        self.assert_alike(lab, "recorder-lab.json")

    def test_playwright(self):
        lab = Lab(self)
        lab.copy("playwright-lab.spec.ts")
        self.play()
        self.assert_alike(lab, "playwright-lab.spec.ts")

    def test_playwrights_verdicts(self):
        lab = Lab(self)
        tests = (f"test('{at}', async ({{ page }}) => {{ await page.goto('{lab.site.url}/edges.html'); {code} }});\n"
                 for at, (code, _) in enumerate(EDGES))
        self.write("edges.spec.ts", "import { test, expect } from '@playwright/test';\n" + "".join(tests))
        expected = [passes for _, passes in EDGES]
        self.assertEqual([result["status"] == "passed" for result in self.play(status=1)[0]], expected)
        original = lab.seen()
        self.assertEqual(original, ["saved", "XLeeds", "name "])
        self.assertNotIn("the script fails there", self.hag("gen", "edges.spec.ts", "-o", "edges.hag").stderr)
        self.hag("run", "edges.hag", "--jobs", "1", "--json", "edges.json", status=1)
        report = json.loads((self.folder / "edges.json").read_text(encoding="utf-8"))
        self.assertEqual([test["status"] == "passed" for test in report["tests"]], expected)
        self.assertEqual(lab.seen(), original)
