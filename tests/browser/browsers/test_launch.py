"""How a browser is launched, and what outlasts it."""

import fcntl
import json
import os

from browser.browsers.common import ISOLATED, SiteTest

SIGNS = '''<pre></pre><script>
    navigator.userAgentData.getHighEntropyValues(["fullVersionList"]).then(hints => document.querySelector("pre").append(JSON.stringify({
      webdriver: navigator.webdriver, agent: /Headless/.test(navigator.userAgent), hints: /Headless/.test(JSON.stringify(hints)),
      bare: !window.chrome || navigator.plugins.length == 0})))
</script>'''
# With Runtime on, the browser describes what is logged, and so reads an error's stack.
RUNTIME_PROBE = '''js 'let seen = false; Error.prepareStackTrace = () => { seen = true }; console.debug(new Error()); seen' '''


class Stealth(SiteTest):
    def signs(self, *arguments):
        self.write("signs.html", SIGNS)
        self.write("index.html", f'<iframe src="{self.site.other_url}/signs.html"></iframe><a target=_blank href="/signs.html">Pop</a>')
        self.site.seen.clear()
        done = self.run_on_site(f'''
            open site
            print {RUNTIME_PROBE}
            wait until text of css "pre" in css "iframe" != ""
            print text of css "pre" in css "iframe"
            click link "Pop"
            switch tab 2
            wait until text of css "pre" != ""
            print text of css "pre"
        ''', ISOLATED, "--html", "report.html", *arguments)
        runtime, in_frame, in_popup = map(json.loads, done.stdout.splitlines())
        self.assertEqual(in_frame, in_popup)
        return in_frame | {"runtime": runtime, "headers": any("Headless" in str(headers) for _, headers in self.site.seen)}

    def test_each_sign_shows_without_it_and_none_with_it(self):
        plain = self.signs()
        self.assertEqual(plain, dict.fromkeys(plain, True))
        self.assertEqual(self.signs("--stealth"), dict.fromkeys(plain, False))

    def test_a_script_that_asks_for_errors_gets_exceptions_too(self):
        self.write("index.html", "<script>console.error('logged'); throw 'thrown'</script>")
        self.assertEqual(self.outputs("open site\noutput console_errors()", "--stealth"), [["logged", "Uncaught thrown"]])


class Launching(SiteTest):
    def test_a_window_size_is_the_viewport_unless_that_is_given(self):
        look = "open site\noutput js '[innerWidth, innerHeight]'"
        self.assertEqual(self.outputs(look, "--window-size", "900,500"), [[900, 500]])
        self.assertEqual(self.outputs(look, "--window-size", "900x500", "--viewport", "640x480"), [[640, 480]])

    def test_arguments_reach_the_browser_and_keep_hags_own_features(self):
        self.write("wrapper", '#!/bin/sh\nprintf "%s\\n" "$@" > arguments\nexec chromium-headless-shell "$@"\n').chmod(0o755)
        found = self.outputs("open site\noutput js 'typeof gc'", "--browser", "./wrapper",
                             "--browser-arg", "--js-flags=--expose-gc", "--browser-arg=--disable-features=Mine")
        self.assertEqual(found, ["function"])
        [features] = [line for line in (self.folder / "arguments").read_text().splitlines() if line.startswith("--disable-features")]
        self.assertRegex(features, "Translate.*,Mine$")

    def test_a_user_data_dir_keeps_cookies_and_storage_between_runs(self):
        self.write("index.html", '<a target=_blank href="/_/echo">Pop</a><a href="/_/download?name=a.txt&text=hi">Get</a>')
        for browser in "chromium-headless-shell", "chromium":
            with self.subTest(browser):
                flags = ["--user-data-dir", f"profiles/{browser}", "--browser", browser]
                self.run_on_site('''
                    test "sets" {
                      open site
                      js 'document.cookie = "id=7; max-age=600"; localStorage.theme = "dark"'
                    }
                    test "has tabs of its own" {
                      open site
                      expect read_text((download { click link "Get" }).path) == "hi"
                      click link "Pop"
                      switch tab 2
                      expect text of css "#cookies" == "id=7"
                      save session "state.json"
                    }
                ''', *flags)
                self.assertEqual(self.outputs("open site\noutput js '[document.cookie, localStorage.theme]'", *flags), [["id=7", "dark"]])
                self.assertEqual((self.folder / "profiles" / browser).stat().st_mode & 0o777, 0o700)

    def test_a_user_data_dir_serves_one_browser_at_a_time(self):
        (self.folder / "profile").mkdir()
        held = os.open(self.folder / "profile", os.O_RDONLY)
        self.addCleanup(os.close, held)
        fcntl.flock(held, fcntl.LOCK_EX)
        self.assertIn("another browser is using profile", self.run_on_site("open site", "--user-data-dir", "profile", status=3).stderr)

    def test_wrong_settings_are_refused_before_anything_starts(self):
        nowhere = self.site.url
        for arguments, message in [(["--window-size", "big"], "--window-size needs a width and a height"),
                                   (["--engine", "gecko"], "--engine needs chromium or lightpanda"),
                                   (["--header", "X-A"], "--header needs 'NAME: VALUE'"),
                                   (["--http-auth", "hunter2"], "--http-auth needs USER:PASSWORD"),
                                   (["--proxy", f"socks5://a:hunter2@127.0.0.1:{self.site.server_port}"], "SOCKS"),
                                   (["--user-data-dir", "a", "--jobs", "2"], "one browser at a time"),
                                   (["--user-data-dir", "a", "--grid", nowhere], "for a browser that hag launches"),
                                   (["--cdp-url", nowhere, "--grid", nowhere], "only one of them"),
                                   (["--engine", "lightpanda", "--stealth"], "Lightpanda goes with none")]:
            with self.subTest(arguments):
                said = self.run_script('print "ran"', *arguments, status=2).stderr
                self.assertIn(message, said)
                self.assertNotIn("hunter2", said)
        self.write("hag.json", '{\n  "color_scheme": "blue"}')
        self.assertIn("hag.json:2:3: `color_scheme` needs light or dark", self.run_script('print "ran"', status=2).stderr)


class Sessions(SiteTest):
    def test_session_storage_is_there_before_the_page_runs_and_is_not_put_back(self):
        self.write("index.html", "<script>document.write(`<p>${sessionStorage.user} ${localStorage.theme}</p>`)</script>")
        self.run_on_site('''open site
            js 'sessionStorage.user = "ada"; localStorage.theme = "dark"'
            save session "state.json"
        ''')
        self.assertEqual((self.folder / "state.json").stat().st_mode & 0o777, 0o600)
        self.run_on_site('''
            test "before opening" {
              load session "state.json"
              open other
              expect text of css "p" == "undefined undefined"
              open site + "/_/late-body?file=index.html"
              expect text of css "p" == "ada dark"
              js 'sessionStorage.clear()'
              reload
              expect text of css "p" == "undefined dark"
            }
            test "on the page" {
              open site
              load session "state.json"
              reload
              expect text of css "p" == "ada dark"
            }
        ''')

    def test_a_file_that_others_could_read_is_replaced_by_one_that_they_cannot(self):
        self.write("state.json", "{}").chmod(0o644)
        self.run_script('save session "state.json"')
        self.assertEqual((self.folder / "state.json").stat().st_mode & 0o777, 0o600)
