"""The checkout flow in each format. RECORDINGS names another folder with runnable/ and site/ to use."""

import json
import os
from pathlib import Path

from codegen.formats.common import HERE, ReaderTest
from support.site import Site

OTHER = os.environ.get("RECORDINGS")
SAMPLES = Path(OTHER, "runnable") if OTHER else HERE.parent / "recordings"
SITE = Path(OTHER, "site") if OTHER else HERE.parent / "site"
MAP = SAMPLES / "mapper-checkout.json"
FULL = [SAMPLES / name for name in ("recorder-checkout.json", "selenium-checkout.side", "hyperagent-checkout.json")]
PASSWORD = "demo-pass-1"
ORDER = "Order placed for demo: Lamp 17 at $26; search lamp; shipping "
RECEIPT = ORDER + 'Express; gift wrap yes; newsletter no; note Ring "twice" – café; policy seen yes; city Springfield\n'
BARE_RECEIPT = ORDER + "Standard; gift wrap no; newsletter yes; note none; policy seen no; city none\n"


class Checkout(ReaderTest):
    def order(self, sample, *arguments, drift="", with_lock=True, status=0):
        site = self.enterContext(Site(SITE))
        arguments += ("--url", f"{site.url}/index.html?drift={drift}")
        script = self.folder / "order.hag"
        for old in self.folder.glob("order.*"):
            old.unlink()
        if with_lock:
            self.hag("gen", sample, *arguments, "-o", script)
        else:
            script.write_text(self.hag("gen", sample, *arguments).stdout)
        self.assertLess(len(script.read_text().splitlines()), 40)
        self.assertNotIn(PASSWORD, "".join(file.read_text() for file in self.folder.glob("order.*")))
        script.write_text(script.read_text() + 'print text of css "#summary"\n')
        settings = {"HAG_SECRET_PASSWORD": PASSWORD, "HAG_PARAM_USERNAME": "demo"}
        return self.hag("run", script, "--frozen", *(["--timeout", "3s"] if status else []), env=settings, status=status)

    def test_each_format_ends_on_the_receipt(self):
        for sample in FULL:
            with self.subTest(sample.name):
                self.assertEqual(self.order(sample).stdout, RECEIPT)

    def test_a_fallback_needs_a_name_that_says_the_same_in_the_lock_and_on_the_line(self):
        says_the_same = "Place the order" in (SITE / "shop.js").read_text(encoding="utf-8")
        for with_lock, line, stop in [(True, 'click text "Place order"\n', 'its likely successor is button "Buy now"'),
                                      (False, 'click text "Place order" | ', "not the name that was recorded")]:
            done = self.order(FULL[0], drift="rename", with_lock=with_lock, status=0 if says_the_same else 1)
            self.assertIn(*((RECEIPT, done.stdout) if says_the_same else (stop, done.stderr)))
            self.assertIn("\n" + line, (self.folder / "order.hag").read_text())

    def test_no_fallback_stands_in_for_a_button_that_is_gone(self):
        self.assertIn('nothing matches text "Place order"', self.order(FULL[0], drift="removed", status=1).stderr)

    def test_a_map_asks_for_what_it_never_stored(self):
        self.assertIn('param username\nsecret password\nparam search = "lamp"\n', self.hag("gen", MAP).stdout)
        for arguments in (), ("--task", "order_lamp"), ("--path", "79b7..confirm"):
            with self.subTest(arguments):
                self.assertEqual(self.order(MAP, *arguments).stdout, BARE_RECEIPT)
        self.assertNotIn("Find", self.hag("gen", MAP, "--task", "sign_in").stdout)

    def test_a_task_or_a_state_that_a_map_lacks_is_refused(self):
        for arguments, message in [(("--task", "pay"), "its tasks are: sign_in, order_lamp"),
                                   (("--path", "catalog..confirm"), "2 states fit"),
                                   (("--path", "confirm..index"), "no edges lead")]:
            self.assertIn(message, self.hag("gen", MAP, *arguments, status=2).stderr)

    def test_each_kind_of_edge(self):
        nodes = {id: {"url": f"http://shop.test/{id}", "snapshot": snapshot} for id, snapshot in [
            ("a", '- Iframe "Pay"\n  - button "Pay"'), ("b", '- combobox "Size" [expanded=false, ref=e1]: M')]}
        edges = [("navigate", {"raw": "navigation"}, 'open "${base}/b"'), ("back", {}, "back"),
                 ("select", {"role": "combobox", "name": "Size"}, 'select size from combobox "Size"'),
                 ("fill", {"raw": "#pwd"}, 'fill css "#pwd" with input'),
                 ("click", {"role": "button", "name": "Pay"}, 'click button "Pay" in css "iframe"'),
                 ("press", {"raw": "navigation"}, "press key"), ("click", {"raw": "@e9"}, "click css selector")]
        listed = [{"from": "ab"[at % 2], "to": "ba"[at % 2], "action_type": kind, "selector": selector}
                  for at, (kind, selector, _) in enumerate(edges)]
        self.assertEqual(self.body({"nodes": nodes, "edges": listed}), [line for *_, line in edges])


class Files(ReaderTest):
    def test_a_file_that_was_saved_again_gives_the_same(self):
        for sample in *FULL, MAP:
            text = sample.read_text(encoding="utf-8")
            clean = self.hag("gen", sample).stdout
            quoted = json.dumps(json.loads(text) | {"unknown": 1}).replace(": false", ': "False"').replace(": true", ': "true"')
            for edited in (("\ufeff// saved\r\n" + text.replace("\n", "\r\n")).encode(), text.encode("utf-16"),
                           quoted.encode(), (text.rstrip()[:-1] + ", /* end */ }").encode()):
                (self.folder / "edited.txt").write_bytes(edited)
                self.assertEqual(self.hag("gen", "edited.txt").stdout, clean)

    def test_an_error_shows_no_part_of_the_file(self):
        done = self.hag("gen", self.write("cut.json", '{"steps": [\n{"value": "hunter-2'), status=2)
        self.assertIn("line 2", done.stderr)
        self.assertNotIn("hunter", done.stderr)

    def test_a_hundred_thousand_steps(self):
        count = 100_000
        recordings = [
            [{"type": "click", "selectors": [f"aria/Item {n}", f"#item-{n % 900}"]} for n in range(count)],
            [{"command": "store", "target": "x", "value": f"v{n}"} if n % 2 else {"command": "click", "target": f"id=a{n}"}
             for n in range(count)]]
        for steps in recordings:
            self.assertGreater(self.gen(steps, "--url", "example.com").stdout.count("\n"), count)

    def test_hags_own_recording(self):
        button = {"locator": "role", "role": "button", "text": {"join": ["Add ", {"variable": "item"}]}}
        own = {"format": "hag recording", "version": 1, "inputs": [{"param": "items", "default": ["lamp"]}], "steps": [
            {"block": "for", "name": "item", "head": {"variable": "items"}, "steps": [
                {"verb": "click", "operands": [button], "within": 2000, "comment": "each one"}]},
            {"verb": "expect", "operands": [{"operator": "not", "operands": [{"read": "visible", "of": button | {"text": "Add"}}]}]}]}
        self.assertEqual(self.gen(own).stdout, 'param items = ["lamp"]\n\nfor item in items {\n'
                         '  click button "Add ${item}" within 2s  # each one\n}\nexpect button "Add" is hidden\n')
        for change, message in [({"version": 3}, "newer than this hag"),
                                ({"steps": [{"verb": "click"}]}, "step 1: `click` has the wrong number"),
                                ({"steps": [{"let": "a\nb", "value": 1}]}, "is not a name")]:
            self.assertIn(message, self.gen(own | change, status=2).stderr)
