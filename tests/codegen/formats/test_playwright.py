"""Playwright's tests and programs: what their lines become."""

from codegen.formats.common import ReaderTest
from codegen.formats.lab import SAMPLES

HEAD = "import { test, expect } from '@playwright/test';\n"


def in_test(*lines):
    return HEAD + "test('test', async ({ page }) => {\n  await page.goto('http://shop.test/');\n" + "\n".join(lines) + "\n});\n"


class Lines(ReaderTest):
    def convert(self, source, status=0):
        (self.folder / "file.ts").write_text(source, encoding="utf-8")
        done = self.hag("gen", "file.ts", status=status)
        if status == 0:
            (self.folder / "out.hag").write_text(done.stdout, encoding="utf-8")
            self.hag("check", "out.hag")
        return done

    def test_each_keeps_its_meaning(self):
        cases = {
            "page.getByRole('button', { name: 'Pay (2)' }).click()": 'click playwright(button "Pay (2)")',
            "page.getByText('Pay', { exact: true }).first().dblclick()": r"doubleclick playwright(text /^\s*Pay\s*$/ first)",
            "page.getByRole('row').nth(2).click({ button: 'right' })": "rightclick playwright(role row nth 3)",
            "page.frameLocator('#pay').getByTestId('card').fill('4\\u0032')": 'fill playwright(testid "card" in css "#pay") with "42"',
            "page.locator('nav >> text=Docs').press('ControlOrMeta+a')": 'press "Control+a" on playwright(text "Docs" in css "nav")',
            "page.getByLabel('Size').selectOption({ label: 'M' })": 'select "M" from playwright(label "Size") using {by: "label"}',
            "page.click('#a', { timeout: 20_000 })": 'click playwright(css "#a" first) within 20s',
            "expect.soft(page.locator('#a')).not.toHaveValue(/x/g)": 'expect not (value of playwright(css "#a") matches /x/) using {soft: true}',
            "expect(page.locator('#a')).toBeChecked({ checked: false })": 'expect playwright(css "#a") is not checked',
            "page.waitForURL('**/done')": r"wait until page.url matches /^.*\/done$/",
        }
        script = self.convert(in_test(*(f"await {line};" for line in cases))).stdout
        self.assertEqual(script.splitlines()[-len(cases):], list(cases.values()))

    def test_a_response_is_known_by_its_whole_address(self):
        for wanted, pattern in ("'/api/cart'", r"/^\w+:\/\/[^\/]+\/api\/cart$/"), ("'**/cart'", r"/^.*\/cart$/"), ("/cart/", "/cart/"):
            script = self.convert(in_test(f"const reply = page.waitForResponse({wanted});", "await page.reload();", "await reply;")).stdout
            self.assertIn(f"response {pattern} {{", script)

    def test_a_listener_answers_only_in_its_own_tab(self):
        script = self.convert(in_test("page.on('dialog', (dialog) => dialog.accept());", "const opened = page.waitForEvent('popup');",
                                      "await page.click('a');", "const popup = await opened;", "await popup.click('b');", "await page.click('i');")).stdout
        self.assertRegex(script, r"switch tab 2\ndialog dismiss using {always: true}\nclick .*\nswitch tab 1\ndialog accept \"\" using {always: true}\n")

    def test_pythons_assert_looks_once(self):
        cases = {'page.title() == "Shop", "why"': 'page.title == "Shop"',
                 '"/cart" not in page.url': 'not (page.url contains "/cart")',
                 'page.locator("li").count() >= 2': 'count of playwright(css "li") >= 2',
                 'not page.locator("li").is_visible()': 'playwright(css "li") is hidden',
                 'page.locator("a").get_attribute("href") is not None': 'attr "href" of playwright(css "a") != null'}
        refused = ['page.url == "a" or page.url == "b"', 'page.url == "a" and False', '1 < page.locator("li").count() < 3', '(page.url, "why")']
        source = "from playwright.sync_api import Page\ndef test_it(page):\n" + "".join(f"    assert {line}\n" for line in [*cases, *refused])
        lines = self.convert(source).stdout.splitlines()[-len(cases) - len(refused):]
        self.assertEqual(lines[:len(cases)], [f"expect {line} using {{once: true}}" for line in cases.values()])
        self.assertEqual([line[:5] for line in lines[len(cases):]], ["fail "] * len(refused))

    def test_a_serial_group_and_what_follows_all(self):
        tests = "".join(f"test('{name}', async ({{ page }}) => {{ await page.reload() }});\n" for name in "ab")
        last = "test.afterAll(async ({ browser }) => { const page = await browser.newPage(); await page.goto('about:blank') });"
        for source in f"test.describe.serial('', () => {{ {tests} }});", "test.describe.configure({ mode: 'serial' });" + tests:
            self.assertRegex(self.convert(HEAD + source + last).stdout, r'(?s)\ntests in order\n.*test "b".*after all {\n  open "about:blank"\n}')

    def test_only_skips_the_others(self):
        script = self.convert(HEAD + "test('a', async ({ page }) => { await page.reload() });\n"
                              "test.only('b', async ({ page }) => { await page.reload() })").stdout
        self.assertRegex(script, r'(?s)test "a" {\n  skip .*test "b" {\n  reload\n}')

    def test_any_other_line_fails_when_it_is_reached_and_shows_no_text(self):
        lines = ["await login.as('hunter-2');", "if (await page.isVisible('a')) {\n await page.click('a');\n}",
                 "await page.getByRole('tab', { includeHidden: true }).click();", "await page.locator('a').click({ trial: true });",
                 "expect(page.locator('a')).toBeVisible;", "await page.locator('a:near(b)').click();",
                 "page.on('dialog', d => { expect(d.message()).toBe('hunter-2'); d.accept(); });"]
        done = self.convert(in_test(*lines, "// await page.fill('#a', 'hunter-2')", "await page.reload();"))
        self.assertEqual([line.split(" of ")[0] for line in done.stdout.splitlines()[4:]],
                         [*(f'fail "line {number}' for number in (4, 5, 8, 9, 10, 11, 12)), "reload"])
        self.assertIn("line 4: in `login.as(…)`, hag has no equivalent, so the script fails there", done.stderr)
        self.assertNotIn("hunter", done.stdout + done.stderr)

    def test_tests_that_cannot_be_made_do_not_sink_the_others(self):
        script = self.convert(HEAD + "for (const a of all) { test(a, () => {}) }\ntest.skip('later', async () => {});\n"
                              "test('now', async ({ page }) => { await page.reload() })").stdout
        self.assertRegex(script, r'(?s)test "line 2" {\n  fail .*test "later" {\n  skip .*test "now" {\n  reload\n}')

    def test_the_environment_gives_inputs(self):
        script = self.convert(in_test("await page.getByLabel('Word').fill(process.env.ADMIN_PASSWORD ?? 'hunter-2');")).stdout
        self.assertRegex(script, r"(?s)secret admin_password\n.*with admin_password\n")

    def test_a_password_for_a_prompt_or_in_a_check(self):
        done = self.convert(in_test("page.once('dialog', d => d.accept('hunter-2'));", "await page.getByText('Enter password').click();",
                                    "page.once('dialog', d => d.accept('Ada'));", "await page.getByText('Rename').click();",
                                    "await page.getByText('Change password').click();",
                                    "await expect(page.getByLabel('Password')).toHaveValue('hunter-3');"))
        self.assertNotIn("hunter", done.stdout + done.stderr)
        self.assertIn('dialog accept "Ada"', done.stdout)
        self.assertRegex(done.stderr, "kept what is typed here.*line 6")

    def test_an_unknown_option_of_the_browser_costs_one_line(self):
        done = self.convert("const { chromium } = require('playwright');\n(async () => {\n"
                            "const browser = await chromium.launch({ executablePath: '/a', firefoxUserPrefs: {} });\n"
                            "const page = await browser.newPage();\nawait page.reload();\n})();")
        self.assertEqual(done.stdout.splitlines()[-2:], ['fail "line 3 of the recording: its option `firefoxUserPrefs` has no equivalent"', "reload"])

    def test_a_file_that_was_saved_again_gives_the_same(self):
        for sample in SAMPLES.glob("playwright-*"):
            text = sample.read_text(encoding="utf-8")
            for edited in ("\ufeff" + text.replace("\n", "\r\n")).encode(), text.encode("utf-16"), text.replace("    ", "\t").encode():
                (self.folder / "edited").write_bytes(edited)
                self.assertEqual(self.hag("gen", "edited").stdout, self.hag("gen", sample).stdout)

    def test_limits(self):
        doubling = "".join(f"function f{n}() {{ f{n + 1}(); f{n + 1}(); f{n + 1}(); }}\n" for n in range(18))
        for source, message in [(in_test("f(" * 50 + ")" * 50), "line 4: brackets are nested more than 40 deep"),
                                (in_test("f("), "line 5: `}` closes nothing"),
                                (in_test("function f() { f() }", "f()"), "calls are nested more than 20 deep"),
                                (in_test(doubling, "function f18() {}", "f0()"), "more than 1000000 expressions")]:
            self.assertIn(message, self.convert(source, status=2).stderr)


class OtherFiles(ReaderTest):
    def test_they_get_the_list_of_formats(self):
        for content in [b"", b"\x89PNG\r\n\x1a\n\0\0", b"<html></html>", b"name,price\n", b"[section]\na = 1", b'{"name": "x"}',
                        b'{"title": "Soup", "steps": [{"type": "boil"}]}', b'{"commands": ["ls"]}',
                        b"const puppeteer = require('puppeteer');\nawait page.goto('a');", b"import com.microsoft.playwright.*;"]:
            with self.subTest(content):
                (self.folder / "other").write_bytes(content)
                self.assertRegex(self.hag("gen", "other", status=2).stderr, "(?s)not a recording in a known format.*Playwright.*Stagehand")
