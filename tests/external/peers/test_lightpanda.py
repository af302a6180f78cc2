"""--engine lightpanda, against the real one from PyPI."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from support import HAG, ROOT, HagTest, environment
from support.network import closed_port
from support.site import Site
from support.standin import StandIn

PACKAGE = ROOT / "build" / "lightpanda"
PROGRAM = PACKAGE / "lightpanda" / "lightpanda"
SHOP = """<!doctype html><title>Shop</title><link rel=stylesheet href=shop.css><h1>Shop</h1>
    <ul><li><b>Lamp</b> <i>$5</i><li><b>Desk</b> <i>$50</i></ul>
    <button class=hidden>Add</button><button onclick="setTimeout(() => cart.append(1), 50)">Add</button><p id=cart></p>
    <div style="height: 3000px">""" + "<p>Filler</p>" * 500 + """</div>
    <form action="/_/echo" method=post><label>Name <input name=name value=old></label><textarea aria-label=Note name=note></textarea>
      <label><input type=checkbox name=gift> Gift</label><label>Size <select name=size><option>S<option>L</select></label>
      <button>Order</button><button disabled>Cancel</button></form><a href="/_/delay?ms=200&file=about.html">About</a>"""


def setUpModule():
    if not PROGRAM.is_file():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", PACKAGE]
        subprocess.run([*pip, "--requirement", Path(__file__).with_name("lightpanda-requirements.txt")], check=True)


class Lightpanda(HagTest):
    def setUp(self):
        super().setUp()
        self.write("index.html", SHOP)
        self.write("shop.css", ".hidden { display: none }")
        self.write("about.html", "<title>About</title><h1>About</h1>")
        self.site = Site(self.folder)
        self.addCleanup(self.site.close)
        self.flags = ["--engine", "lightpanda", "--base-url", self.site.url]
        self.env = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "HOME": str(self.folder)}

    def run_there(self, source, *arguments, env=None, **options):
        return self.run_script(source, *self.flags, *arguments, env=self.env | (env or {}), **options)

    def test_opening_reading_and_clicking(self):
        done = self.run_there('''
            open "/"
            expect js 'navigator.userAgent' contains "Lightpanda"
            expect count of button "Add" == 1
            output each css "li" { name: text of css "b", price: number(text of css "i") }
            click button "Add"
            expect text of css "#cart" == "1"
            doubleclick button "Add"
            expect text of css "#cart" == "111"
            click link "About"
            if page.title != "About" { fail "the click did not wait for its page" }
            back
            expect page.title == "Shop"
        ''', env={"HAG_BROWSER": "chromium"})
        self.assertEqual(json.loads(done.stdout), [{"name": "Lamp", "price": 5}, {"name": "Desk", "price": 50}])

    def test_filling_a_form(self):
        done = self.run_there('''
            open "/"
            fill label "Name" with "Zoë"
            type " B" into label "Name"
            fill label "Note" with "soon"
            check label "Gift"
            select "L" from label "Size"
            click button "Order"
            print text of css "#fields"
            open "/"
            fill label "Name" with ""
            press "Enter"
            print text of css "#fields"
        ''')
        self.assertEqual(done.stdout, "name=Zoë B; note=soon; gift=on; size=L\nname=; note=; size=S\n")
        self.assertIn("is disabled", self.run_there('open "/"\nclick button "Cancel" within 200ms', status=1).stderr)

    def test_extract_shows_a_model_the_page(self):
        lamps = [{"name": "Lamp", "price": 5}, {"name": "Desk", "price": 50}]
        source = 'open "/"\noutput extract [{name: string, price: number}] "every product"'
        body = 'return each css "li" {name: text of css "b", price: number(text of css "i")}'
        with StandIn("compatible", lambda request: {"answer": lamps, "found": True, "body": body}) as model:
            self.assertEqual(json.loads(self.run_there(source, env=model.env()).stdout), lamps)
        self.assertRegex(model.requests[0].text, r"Lamp.*\$5")
        self.assertEqual(model.requests[0].text.count('"Add" [e'), 1)
        self.assertEqual(json.loads(self.run_there(source, "--frozen").stdout), lamps)

    def test_steps_that_need_layout_say_so(self):
        for step in ['screenshot "a.png"', 'pdf "a.pdf"', 'hover css "h1"', 'drag css "h1" to css "ul"', "click at 1, 1",
                     "scroll down", "viewport 800, 600"]:
            with self.subTest(step):
                self.assertIn("needs layout, which Lightpanda does not have", self.run_there(f'open "/"\n{step}', status=2).stderr)
        self.assertIn("more than one tab", self.run_there("new tab", status=2).stderr)

    def test_tests_share_nothing_but_a_saved_session(self):
        look = """open "/"\nprint js '[document.cookie, localStorage.a ?? ""]'\n"""
        self.run_there('''open "/"\njs 'document.cookie = "id=7"; localStorage.a = "b"'\nsave session "state.json"''')
        done = self.run_there(f'{look}test "loads" {{ load session "state.json"\n{look}}}\ntest "fresh" {{ {look}}}')
        self.assertEqual(done.stdout.splitlines(), ['["", ""]', '["id=7", "b"]', '["", ""]'])

    def test_a_page_that_will_not_load_fails(self):
        with closed_port() as held:
            self.assertIn("cannot load", self.run_there(f'open "http://127.0.0.1:{held.getsockname()[1]}"', status=1).stderr)

    def test_it_runs_with_telemetry_off_and_ends_with_hag(self):
        self.write("wrapper", f'#!/bin/sh\necho "$$ $LIGHTPANDA_DISABLE_TELEMETRY" > started\nexec {PROGRAM} "$@"\n').chmod(0o755)
        self.write("script.hag", 'open "/"\nprint "ready"\nwait 5m')
        for victim, status in ("hag", 130), ("browser", 3):
            with subprocess.Popen([HAG, "run", "script.hag", *self.flags, "--browser", "./wrapper"], cwd=self.folder, text=True,
                                  env=environment(**self.env), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                self.assertEqual(process.stdout.readline(), "ready\n")
                browser, is_off = (self.folder / "started").read_text().split()
                os.kill(process.pid if victim == "hag" else int(browser), signal.SIGTERM if victim == "hag" else signal.SIGKILL)
                self.assertEqual((process.wait(30), is_off, Path("/proc", browser).exists()), (status, "true", False))

    def test_it_connects_to_one_that_is_running(self):
        with subprocess.Popen([PROGRAM, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True,
                              env=environment(LIGHTPANDA_DISABLE_TELEMETRY="true", **self.env)) as server:
            try:
                address = next(filter(None, (re.search(r"127\.0\.0\.1:\d+", line) for line in server.stderr)))[0]
                for scheme in "ws", "http":
                    self.assertEqual(self.run_there('open "/"\nprint page.title', "--cdp-url", f"{scheme}://{address}").stdout, "Shop\n")
            finally:
                server.kill()

    def test_a_missing_one_is_status_3(self):
        self.assertIn("pip install lightpanda", self.run_there('open "/"', "--browser", "./absent", status=3).stderr)
