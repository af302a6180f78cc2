"""What pages are told of the device, the language, the time and the place."""

import json

from browser.browsers.common import ISOLATED, SiteTest

# It looks as its first script runs, so a setting that comes late is seen.
REPORTER = '''<meta name=viewport content="width=device-width"><pre id=told></pre><script>
    const media = query => matchMedia(query).matches
    const told = {language: navigator.language, number: (1234.5).toLocaleString(), hour: new Date(0).getHours(),
                  dark: media("(prefers-color-scheme: dark)"), android: /Android.*Pixel 7/.test(navigator.userAgent),
                  scale: devicePixelRatio, touch: navigator.maxTouchPoints > 0}
    const show = place => document.querySelector("#told").append(JSON.stringify({...told, place}))
    navigator.geolocation.getCurrentPosition(({coords}) => show([coords.latitude, coords.longitude]), () => show(null))
</script>'''
EMULATED = {"language": "de-DE", "number": "1.234,5", "hour": 9, "dark": True, "android": True, "scale": 2.625,
            "touch": True, "place": [-33.9, 151.2]}
SETTINGS = {"device": "Pixel 7", "locale": "de-DE", "time_zone": "Asia/Tokyo", "color_scheme": "dark", "geolocation": [-33.9, 151.2]}


class Emulation(SiteTest):
    def check_everywhere(self, source, *arguments):
        self.write("told.html", REPORTER)
        self.write("index.html", f'''<meta name=viewport content="width=device-width"><a target=_blank href="/told.html?link">Link</a>
            <button onclick="window.open('/told.html?script')">Script</button>
            <iframe allow=geolocation src="{self.site.other_url}/told.html"></iframe>''')
        done = self.run_on_site(source + '''
            fn report(where) {
              wait until text of where != ""
              print text of where
            }
            open site + "/told.html"
            report(css "#told")
            open site
            report(css "#told" in css "iframe")
            click link "Link"
            switch tab "?link"
            report(css "#told")
            close tab
            click button "Script"
            switch tab "?script"
            report(css "#told")
            new tab other + "/told.html"
            report(css "#told")
        ''', ISOLATED, *arguments)
        # Chromium gives a frame in another process the real scale.
        self.assertEqual([json.loads(line) for line in done.stdout.splitlines()], [EMULATED, EMULATED | {"scale": 1}, *[EMULATED] * 3])
        self.assertEqual({(headers["Accept-Language"], "Pixel 7" in headers["User-Agent"])
                          for url, headers in self.site.seen if "favicon" not in url}, {("de-DE,de;q=0.9", True)})

    def test_a_function_holds_in_frames_popups_and_new_tabs(self):
        self.check_everywhere(f"emulate({json.dumps(SETTINGS)})")

    def test_flags_hold_in_full_chromium(self):
        self.check_everywhere("", "--browser", "chromium", "--device", "pixel-7", "--locale", "de_DE", "--time-zone", "Asia/Tokyo",
                              "--color-scheme", "Dark", "--geolocation", "-33.9, 151.2")

    def test_the_file_is_for_every_test_and_a_function_for_its_own(self):
        self.write("hag.json", json.dumps({"viewport": "800x600", "user_agent": "Robot/1", "time_zone": "Asia/Tokyo", "locale": "fr"}))
        found = self.outputs('''
            fn look() { output js '[innerWidth, innerHeight, navigator.userAgent, new Date(0).getHours(), (0.5).toLocaleString()]' }
            test "changed" {
              open site
              emulate({viewport: [500, 400], time_zone: "UTC", locale: "en-GB"})
              look()
            }
            test "next" {
              open site
              look()
            }
        ''')
        self.assertEqual(found, [[500, 400, "Robot/1", 0, "0.5"], [800, 600, "Robot/1", 9, "0,5"]])

    def test_a_phone_has_its_screen_and_takes_clicks_on_a_page_made_for_desktops(self):
        self.write("index.html", '<button style="margin: 2000px 0 0 1100px" onclick="this.append(1)">Go</button>')
        found = self.outputs('''
            open site
            click role button
            output text of role button
            output js '[screen.width, screen.height, matchMedia("(pointer: coarse)").matches, navigator.platform]'
        ''', "--device", "iPhone 15 landscape")
        self.assertEqual(found, ["Go1", [852, 393, True, "iPhone"]])

    def test_mistakes_are_named(self):
        for settings, message in [('{timezone: "UTC"}', "did you mean `time_zone`"), ('{time_zone: "Mars/Olympus"}', 'no time zone "Mars/Olympus"'),
                                  ('{device: "Brick"}', "the devices are"), ("{geolocation: [91, 0]}", "latitude from -90 to 90")]:
            with self.subTest(settings):
                self.assertIn(message, self.run_script(f"emulate({settings})", status=2).stderr)
