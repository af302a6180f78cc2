"""Runs recordings in their own tools beside their conversions, and compares what the pages saw."""

import json
import shutil
from pathlib import Path

from codegen.formats.lab import Lab
from codegen.formats.test_lab import PLAYWRIGHT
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
    # A second match is an error, though it be hidden.
    ("await expect(page.locator('.twin')).toBeVisible({ timeout: 300 })", False),
    ("await expect(page.locator('.tip[hidden]')).toBeHidden({ timeout: 300 })", False),
    ("await expect(page.locator('.twin')).toBeAttached({ timeout: 300 })", False),
    ("await expect(page.locator('.twin')).toHaveText('Keep', { timeout: 300 })", False),
    ("await page.getByText('Keep').click()", False),
    ("await page.getByText('Keep').first().click({ timeout: 300 })", False),
    ("await page.getByRole('button', { name: 'keep' }).click(); await page.locator('.twin:visible').click()", True),
    ("await expect(page.locator('.twin').filter({ visible: true })).toHaveCount(1)", True),
    ("await expect(page.frameLocator('iframe').getByText('Pay')).toBeVisible({ timeout: 300 })", False),
    ("await expect(page.locator('iframe').nth(1).contentFrame().getByText('Card')).toBeVisible({ timeout: 300 })", False),
    ("await page.locator('iframe').nth(1).contentFrame().getByText('Card').nth(1).click()", True),
    # Text is that of the markup.
    ("await expect(page.getByText('Sum: 59')).toBeHidden({ timeout: 300 })", False),
    ("await expect(page.locator('p').filter({ hasText: '59' })).not.toBeVisible({ timeout: 300 })", False),
    ("await expect(page.getByText('Sum: 5', { exact: true })).toBeVisible({ timeout: 300 })", False),
    ("await expect(page.getByText('SAVED OK', { exact: true })).toBeVisible({ timeout: 300 })", False),
    ("await expect(page.locator('#sum')).toHaveText('Sum: 59'); await expect(page.locator('text=\"Sum: 5\"')).toBeVisible()", True),
    ("await expect(page.locator('#spaced')).toHaveText(/^Two lines/, { timeout: 300 })", False),
    ("await expect(page.getByText(/Two lines/)).toHaveCount(1); await expect(page.locator('li')).toHaveText(['One', 'Two', 'Three'])", True),
    ("await expect(page.locator('#spaced').getByText(await page.locator('#word').innerText())).toBeHidden({ timeout: 300 })", False),
    ("await expect(page.getByText(await page.locator('#whole').innerText(), { exact: true })).toHaveCount(2)", True),
    ("await expect(page.getByText(await page.locator('#word').innerText(), { exact: true })).toHaveCount(1)", True),
    # The clock and the wheel.
    ("await page.clock.install({ time: new Date('2020-02-02T10:00:00Z') }); await page.reload(); await page.locator('#go').click();"
     "await page.clock.fastForward('01:00:00'); await expect(page.locator('#go')).toHaveText('Gone', { timeout: 1000 });"
     "await expect(page.locator('#go')).toHaveAttribute('title', /^2020-02-02T11:0/)", True),
    ("await page.locator('#sum').hover(); await page.mouse.wheel(0, 5000); await expect(page.locator('#far')).toBeInViewport()", True),
    # What hag would find a way to do.
    ("await page.locator('#styled').check({ timeout: 300 })", False),
    ("await expect(page.getByText('Asleep')).toBeDisabled({ timeout: 300 })", False),
    ("await page.locator('#go').click(); expect(await page.locator('#go').textContent()).toBe('Gone')", False),
    ("page.on('dialog', d => d.accept()); await page.getByText('Twice').click()", True),
    ("await expect(page.locator('#sum')).toBeEditable({ timeout: 300 })", False),
    ("await expect(page.locator('ul').locator('body b')).toBeVisible({ timeout: 300 })", False),
    ("await expect(page.locator('ul').locator('li b, li[hidden]')).toHaveCount(2); await expect(page.getByLabel('Town')).toBeEditable()", True),
    # Filters, states, styles and properties.
    ("await expect(page.locator('#sum').filter({ hasNotText: '59' })).toBeVisible({ timeout: 300 })", False),
    ("await expect(page.locator('li').filter({ hasNot: page.locator('b') }).filter({ hasNotText: 'one' })).toHaveText('Two')", True),
    ("await expect(page.locator('ul').filter({ hasNot: page.getByText('Two') })).toBeVisible({ timeout: 300 })", False),
    ("await page.getByRole('tab', { selected: false }).click(); await page.getByRole('checkbox', { checked: true }).uncheck()", True),
    ("await expect(page.getByRole('button', { pressed: true, expanded: false, disabled: true })).toHaveText('Bold')", True),
    ("await expect(page.getByRole('button', { name: 'Ask', expanded: false })).toBeVisible({ timeout: 300 })", False),
    ("await expect(page.getByTitle('far AW')).toBeInViewport({ timeout: 300 })", False),
    ("const far = page.locator('#far'); await far.scrollIntoViewIfNeeded(); await expect(far).toBeInViewport();"
     "await expect(far).toHaveCSS('color', 'rgb(255, 0, 0)'); await expect(far).toHaveJSProperty('style.color', 'red')", True),
]


class Originals(PlaywrightTest):
    def assert_alike(self, lab, name):
        original = lab.seen()
        self.assertGreater(len(original), 5)
        self.assertEqual(lab.convert_and_run(name), original)

    def assert_verdicts(self, results):
        self.assertEqual([code for (code, passes), result in zip(EDGES, results, strict=True) if passes != (result["status"] == "passed")], [])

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
        self.assert_verdicts(self.play(status=1)[0])
        original = lab.seen()
        self.assertEqual(original, ["saved", "XLeeds", "name ", "kept", "kept", "true true", "right"])
        self.assertNotIn("the script fails there", self.hag("gen", "edges.spec.ts", "-o", "edges.hag").stderr)
        self.hag("run", "edges.hag", "--jobs", "1", "--json", "edges.json", status=1)
        report = json.loads((self.folder / "edges.json").read_text(encoding="utf-8"))
        self.assert_verdicts(report["tests"])
        self.assertEqual(lab.seen(), original)

    def test_a_converted_test_goes_back_to_playwright(self):
        lab = Lab(self)
        self.hag("gen", lab.copy("playwright-lab.spec.ts"), "-o", "lab.hag")
        self.hag("gen", "lab.hag", "-o", "back.spec.ts")
        self.play(only="back")
        self.assertEqual(lab.seen(), PLAYWRIGHT)
