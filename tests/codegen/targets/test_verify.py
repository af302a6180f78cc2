"""`hag gen --verify`."""

import json

from codegen.test_replay import PASSWORD, RECEIPT
from ai.lock.common import CLICKS
from codegen.targets.common import CHECKOUT, TargetTest

AS_RECORDED = ' using {keys: true, by: "value"}'


def cache(*steps):
    start = {"actionType": "goToUrl", "arguments": ["http://shop.test/index.html"]}
    return json.dumps({"taskId": "1", "steps": [step | {"stepIndex": index} for index, step in enumerate([start, *steps])]})


def click(xpath, sentence):
    return {"actionType": "actElement", "method": "click", "xpath": xpath, "instruction": sentence}


class Verify(TargetTest):
    def test_the_checkout_survives_each_drift_with_no_model(self):
        self.open_shop()
        # The recording has the password, so only the later runs need it.
        done = self.hag("gen", CHECKOUT, "--verify", "-o", "checkout.hag", "--param", f"base={self.site.url}")
        self.assertEqual(self.receipts(), [RECEIPT])
        script, lock = ((self.folder / name).read_text() for name in ("checkout.hag", "checkout.hag.lock"))
        self.assertNotIn(PASSWORD, script + lock + done.stderr)
        self.assertNotIn("xpath", script)
        self.assertIn('fill label "Password" with password\n', script)
        self.assertLess(len(script.splitlines()), 40)
        for name in "sibling", "field", "late", "rename", "wrap":
            with self.subTest(name):
                self.drift(name)
                self.hag("run", "checkout.hag", "--frozen", env=self.settings)
                self.assertEqual(self.receipts(), [RECEIPT])
        self.drift("removed")
        done = self.hag("run", "checkout.hag", "--frozen", "--timeout", "5s", env=self.settings, status=1)
        self.assertIn('nothing matches button "Place order"', done.stderr)
        self.assertEqual(self.receipts(), [])

    def verify(self, *steps, arguments=("-o", "out.hag"), status=0):
        self.write("index.html", f"<!doctype html>{CLICKS}<button data-does=one>One</button><button data-does=two>Two</button>")
        self.serve(self.folder)
        self.write("cache.json", cache(*steps))
        return self.hag("gen", "cache.json", "--verify", "--timeout", "2s", *arguments, env=self.settings, status=status)

    def test_a_step_that_fails_is_reported_and_the_rest_stay_as_recorded(self):
        done = self.verify(click("//button[1]", "Click One"), click("//button[3]", "Third"), click("//button[2]", "Click Two"), status=1)
        self.assertIn("step 2 failed: Third\nverified 1 step; 1 step not reached, and left as recorded\n", done.stderr)
        self.assertEqual([line.partition("  #")[0] for line in (self.folder / "out.hag").read_text().splitlines()[-3:]],
                         ['click button "One"', 'click xpath "//button[3]"', 'click xpath "//button[2]"'])

    def test_standard_output_has_the_script_alone(self):
        done = self.verify(click("//button[2]", "Click Two"), arguments=())
        self.assertIn('\nclick button "Two"', done.stdout)
        self.assertIn("its fingerprints need a lock", done.stderr)
        self.hag("check", self.write("out.hag", done.stdout))

    def test_cpp_carries_the_fingerprints(self):
        source = self.verify(click("//button[2]", "Click Two"), arguments=("--to", "cpp")).stdout
        self.assertIn('page.click(hag::role("button", "Two"), {.fingerprints = {seen::two_button}})', source)
        self.assertIn('"names": ["Two"]', source)

    def test_nothing_is_written_if_the_run_cannot_start(self):
        self.verify(click("//button[1]", "Click One"), arguments=("-o", "out.hag", "--browser", "./missing"), status=3)
        self.assertFalse((self.folder / "out.hag").exists())

    def test_an_earlier_script_and_its_lock_are_kept(self):
        self.verify(click("//button[1]", "Click One"))
        earlier = [(self.folder / name).read_text() for name in ("out.hag", "out.hag.lock")]
        self.assertNotIn(".bak", self.verify(click("//button[1]", "Click One")).stderr)
        self.assertIn("the earlier script is now out.hag.bak", self.hag("gen", "cache.json", "-o", "out.hag").stderr)
        self.assertEqual([(self.folder / name).read_text() for name in ("out.hag.bak", "out.hag.lock.bak")], earlier)


class WhatOnlyThePageKnows(TargetTest):
    def verified(self, page, *steps):
        self.write("index.html", "<!doctype html>" + page)
        self.serve(self.folder)
        self.write("flow.json", json.dumps({"title": "Flow", "steps": [{"type": "navigate", "url": "http://shop.test/index.html"}, *steps]}))
        done = self.hag("gen", "flow.json", "--verify", "-o", "out.hag", env=self.settings)
        return (self.folder / "out.hag").read_text(), done.stderr

    def test_a_password_field_with_another_name(self):
        script, log = self.verified("<label>Access code <input id=k type=password></label>",
                                    {"type": "change", "value": "hunter2-xyz", "selectors": [["aria/Access code"], ["#k"]]})
        self.assertIn('secret password\n', script)
        self.assertIn(f'fill label "Access code" with password{AS_RECORDED}\n', script)
        self.assertIn("is now `secret password`", log)
        replayed = self.hag("replay", "flow.json", env=self.settings).stderr
        self.assertNotIn("hunter2", script + log + replayed + (self.folder / "out.hag.lock").read_text())

    def test_a_short_password_and_one_that_is_typed_after_a_tab(self):
        keys = [{"type": kind, "key": key} for key in ["Tab", *"zebra9"] for kind in ("keyDown", "keyUp")]
        self.write("out.hag", 'type "zebra9"\n')
        script, log = self.verified("<label>Word <input id=k type=password></label><input type=password>",
                                    {"type": "change", "value": "qzx", "selectors": [["aria/Word"], ["#k"]]}, *keys)
        self.assertIn(f'fill label "Word" with password{AS_RECORDED}\npress "Tab"\ntype password_2\n', script)
        self.assertNotRegex(script + log + (self.folder / "out.hag.bak").read_text(), "qzx|zebra")

    def test_the_boxes_of_a_pin(self):
        script, log = self.verified("".join(f"<label>Digit {n} <input type=password></label>" for n in (1, 2)),
                                    *({"type": "change", "value": "1", "selectors": [[f"aria/Digit {n}"]]} for n in (1, 2)))
        self.assertIn(f'fill label "Digit 1" with password{AS_RECORDED}\nfill label "Digit 2" with password_2 ', script)
        self.assertNotIn('with "1"', log)

    def test_a_user_with_the_passwords_name_is_noted(self):
        _, log = self.verified("<label>User <input></label><label>Word <input type=password></label>",
                               *({"type": "change", "value": "admin", "selectors": [[f"aria/{name}"]]} for name in ("User", "Word")))
        self.assertEqual(log.count("has a secret's value in it"), 1, log)

    def test_a_name_that_was_taken_for_a_label(self):
        script, _ = self.verified('<input id=n placeholder="New note">',
                                  {"type": "change", "value": "Milk", "selectors": [["aria/New note"], ["#n"]]})
        self.assertIn(f'fill placeholder "New note" with "Milk"{AS_RECORDED}\n', script)
        self.assertNotIn("healed", self.hag("run", "out.hag", env=self.settings).stderr)

    def test_a_position_in_a_list(self):
        script, _ = self.verified("<ul><li>Milk <button>Delete</button><li>Eggs <button>Delete</button></ul>",
                                  {"type": "click", "selectors": [["li:nth-of-type(2) > button"]], "offsetX": 5, "offsetY": 5})
        self.assertIn('click button "Delete" in css "li" containing "Eggs"\n', script)
