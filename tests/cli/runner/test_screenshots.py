"""`expect looks_like(…)` and `--update-screenshots`. Each test writes its own baselines, so no font matters."""

import json

from cli.runner.common import REPORT, RunnerTest
from support import png
from support.site import Site

UPDATE = "--update-screenshots"
CART = """<!doctype html><h1>Cart</h1><p id=total style="font-size: 11px; color: #aaa; width: 200px"></p>
    <script>total.textContent = "Total: $" + location.search.slice(1)</script>"""
RESTLESS = """<!doctype html><style>@keyframes turn { to { rotate: 1turn } }</style>
    <p id=spinner style="animation: turn 1s linear infinite; width: 50px">spinner</p><p id=slow>slow</p><input autofocus><div id=host></div>
    <p><span id=clock></span><script>
      slow.animate({marginLeft: "200px"}, {duration: 60000, fill: "both"});
      host.attachShadow({mode: "open"}).innerHTML = "<p>shadow</p>";
      host.shadowRoot.firstChild.animate({opacity: [1, 0]}, {duration: 900, iterations: Infinity});
      setInterval(() => clock.textContent = Math.random(), 5);
    </script>"""


class Screenshots(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("site/cart.html", CART)
        self.site = self.enterContext(Site(self.folder / "site"))
        self.write("hag.json", json.dumps({"base_url": self.site.url, "viewport": "400x300"}))
        self.baselines = self.folder / "screenshots"

    def test_one_digit_fails_and_the_report_shows_it(self):
        source = """
            param price = "18.00"
            open "/cart.html?${price}"
            expect looks_like("total.png", css "#total") using {soft: true} within 1s
            expect looks_like("cart.png", {tolerance: 60})
            expect looks_like("cart.png") using {soft: true} within 1s
        """
        self.assertIn("written: screenshots/cart.png", self.run_script(source, UPDATE).stderr)
        self.assertEqual((png.size_of(self.baselines / "cart.png"), png.size_of(self.baselines / "total.png")[0]), ((400, 300), 200))
        self.assertNotIn("written", self.run_script(source, UPDATE).stderr)
        failed = self.run_script(source, "--param", "price=18.08", "--html", "report.html", status=1).stderr
        self.assertRegex(failed, r"✓ expect looks_like\(\"cart.png\", \{tolerance")
        self.assertRegex(failed, r'css "#total" does not look like screenshots/total.png: \d\d? pixels changed')
        self.assertEqual(png.size_of(self.folder / "hag-results/script/cart-difference.png"), (400, 300))
        self.assertEqual(self.lines(f"""
            open "{(self.folder / 'report.html').as_uri()}"
            let card = role region containing "screenshots/total.png" containing "Difference"
            print all (css "img" in card) map attr "alt" of it
            print len(unique(all (css "img" in card) map attr "src" of it))
        """), ['["Expected", "Actual", "Difference"]', "3"])

    def test_a_missing_baseline_never_passes(self):
        done = self.run_script("""
            open "/cart.html"
            try { retry 2 { expect looks_like("cart.png") using {soft: true} } } catch {}
        """, "--retries", "1", status=2)
        self.assertIn("there is no baseline screenshots/cart.png", done.stderr)
        self.assertFalse(self.baselines.exists())
        self.assertTrue((self.folder / "hag-results/script/cart-actual.png").exists())

    def test_mistakes_are_found_before_the_run(self):
        for source, complaint in [
            ('expect not looks_like("a.png")', "can only be the condition"),
            ('expect looks_like("a.png") or true', "can only be the condition"),
            ('if looks_like("a.png") { print 1 }', "can only be the condition"),
            ('looks_like("a.png")', "can only be the condition"),
            ('expect looks_like("a.jpg")', "must end in .png"),
            ('expect looks_like("a.png", {masks: css "p"})', "did you mean `mask`?"),
            ('expect looks_like("a.png", css "p", {mask: "p"})', "a locator or a list"),
            ('expect looks_like("a.png", {tolerance: 0.1})', "a count of pixels"),
        ]:
            self.write("script.hag", source)
            self.assertIn(complaint, self.hag("check", "script.hag", status=2).stderr, source)
        self.assertEqual(self.lines("fn looks_like(x) { return false }\nprint not looks_like(1)"), ["true"])

    def test_a_restless_page_is_held_still_and_let_go(self):
        self.write("site/inner.html", RESTLESS.replace("autofocus", ""))
        self.write("site/restless.html", RESTLESS + f'<iframe src="{self.site.other_url}/inner.html" height=250></iframe>')
        source = """
            open "/restless.html"
            expect looks_like("page.png", {full_page: true, mask: [css "#clock", css "#clock" in css "iframe", css "#absent"]})
            expect looks_like("spinner.png", css "#spinner")
            expect js "spinner.getAnimations()[0].playbackRate + getComputedStyle(clock).opacity" == "11"
        """
        self.run_script(source, UPDATE)
        self.assertGreater(png.size_of(self.baselines / "page.png")[1], 400)
        self.run_script(source, "--repeat", "2")
        failed = self.run_script('open "/inner.html"\nexpect looks_like("moving.png") within 1s', UPDATE, status=1)
        self.assertIn("does not hold still", failed.stderr)
        self.assertFalse((self.baselines / "moving.png").exists())

    def test_it_waits_for_a_lazy_image_and_for_a_match_that_comes_late(self):
        (self.folder / "site/grey.png").write_bytes(png.grey_png([[90] * 40] * 40, png.GREY))
        page = '<div style="height: 9000px"></div><img width=40 height=40 {}>'
        self.write("site/slow.html", page.format('loading=lazy src="/_/delay?ms=1200&file=grey.png"'))
        self.write("site/late.html", page.format("src=grey.png") + "<script>document.body.style.background = 'red';"
                   "setInterval(() => document.body.style.background = '', 2000)</script>")
        self.run_script('open "/slow.html"\nexpect looks_like("page.png", {full_page: true})', UPDATE)
        self.run_script('open "/late.html"\nexpect looks_like("page.png", {full_page: true}) within 30s')

    def test_each_folder_and_project_has_its_own_and_none_is_written_twice(self):
        self.write("hag.json", json.dumps({"base_url": self.site.url, "projects": {"s": {"viewport": "300x200"}, "m": {"viewport": "400x200"}}}))
        self.write("lib.hag", 'fn show(price, name) {\nopen "/cart.html?${price}"\nexpect looks_like(name) within 2s\n}')
        self.write("a/t.hag", 'import "../lib.hag"\ntest "${n}" for n in [1, 2] { show(1, "cart.png") }')
        self.write("b/t.hag", 'import "../lib.hag"\nparallel for n in [2] { show(n, "cart.png") }')
        self.hag("run", "a", "b", UPDATE)
        written = {str(path.relative_to(self.folder)): png.size_of(path)[0] for path in self.folder.rglob("*.png")}
        self.assertEqual(written, {f"{folder}/screenshots/{name}/cart.png": width for folder in "ab" for name, width in [("s", 300), ("m", 400)]})

        first = (self.folder / "a/screenshots/s/cart.png").read_bytes()
        self.write("a/u.hag", 'import "../lib.hag"\nshow(3, "cart.png")')
        self.assertIn("two pictures for the baseline a/screenshots/s/cart.png", self.hag("run", "a", "--project", "s", UPDATE, status=2).stderr)
        self.assertEqual((self.folder / "a/screenshots/s/cart.png").read_bytes(), first)
        shared = self.run_script('import "lib.hag"\nshow(1, "../shared.png")', UPDATE, status=2)
        self.assertIn("400 × 200 pixels in place of 300 × 200", shared.stderr)

    def test_a_baseline_shows_no_secret(self):
        self.write("site/form.html", "<p id=echo>&nbsp;</p><input oninput='echo.textContent = value'>")
        source = 'secret key\nopen "/form.html"\nfill css "input" with key\nexpect looks_like("form.png")\n'
        self.run_script(source, UPDATE, env={"HAG_SECRET_KEY": "first-secret"})
        done = self.run_script(source + 'expect looks_like("${key}.png")', env={"HAG_SECRET_KEY": "WHOLLY-OTHER"}, status=2)
        self.assertIn("name cannot hold a secret", done.stderr)

    def test_the_forms_of_png_and_files_that_are_none(self):
        self.write("site/greys.html", '<body style="margin: 0"><div style="width: 10px; border-left: 10px solid #404040; height: 9px; background: #c0c0c0">')
        rows = [[0x40] * 10 + [0xc0] * 10] * 9
        good = {f"{kind}-{depth}-{laced}": png.grey_png(rows, kind, depth, laced) for laced in (False, True)
                for kind, depth in [(png.GREY, 8), (png.GREY, 16), (png.PALETTE, 8), (png.RGB, 16), (png.RGBA, 8), (png.RGBA, 16)]}
        whole = png.grey_png(rows, png.RGB)
        bad = {"is damaged": whole[:-25], "is not a PNG": b"\xff\xd8\xff\xe0JFIF", "is a Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\n",
               "has 90000": png.grey_png(rows, png.RGB, size=(90000, 90000))}
        self.baselines.mkdir()
        for name, content in (good | bad).items():
            (self.baselines / f"{name}.png").write_bytes(content)
        source = f"""
            test "good" {{
              open "/greys.html"
              for name in {json.dumps(list(good))} {{ expect looks_like("${{name}}.png", css "div", {{color_tolerance: 0}}) }}
            }}
            test "${{name}}" for name in {json.dumps(list(bad))} {{
              open "/greys.html"
              expect looks_like("${{name}}.png", css "div")
            }}
        """
        done = self.run_script(source, *REPORT, status=2)
        self.assertEqual(self.statuses(), {"good": "passed"} | dict.fromkeys(bad, "failed"), done.stderr)
        for name in bad:
            self.assertIn(f"the baseline screenshots/{name}.png {name}", done.stderr)
        self.assertEqual(self.run_script(source, UPDATE, "--grep-invert", "good").stderr.count("written: "), len(bad))
