"""The forms that version 2 of hag's own recording adds."""

import json

from codegen.targets.common import HERE, TargetTest


def operation(operator, *operands):
    return {"operator": operator, "operands": list(operands)}


def button(name):
    return {"locator": "role", "role": "button", "text": name}


IT = {"variable": "it"}
ROW = {"locator": "role", "role": "row"}
TITLE = {"read": "text", "of": {"locator": "inside", "parts": [{"locator": "column", "text": "Title"}, {"locator": "element", "text": IT}]}}
PAGES = operation("every page", ROW, button("Next"), {"object": {"max_pages": 5}})
SHORT = operation("map", operation("where", IT, operation("<", {"call": "len", "arguments": [TITLE]}, 5)), TITLE)
STEPS = [{"verb": "open", "operands": ["/books.html"]},
         {"verb": "click", "operands": [button("Absent")], "optional": True},
         {"verb": "click", "operands": [button("Accept")], "clues": [{"fallbacks": [button("Agree")]}]},
         {"verb": "output", "operands": [operation("map", PAGES, SHORT)]}]


class Version2(TargetTest):
    def recording(self, steps):
        return self.write("flow.json", json.dumps({"format": "hag recording", "version": 2, "steps": steps}))

    def test_it_makes_a_script_whose_lock_is_about_the_right_steps(self):
        self.hag("gen", self.recording(STEPS), "-o", "flow.hag")
        self.assertEqual((self.folder / "flow.hag").read_text().splitlines()[1:], [
            'optional click button "Absent"', 'click button "Accept"',
            'output every page of role row by button "Next" using {max_pages: 5} map '
            '(it where len(text of column "Title" in it) < 5 map text of column "Title" in it)'])
        self.assertRegex((self.folder / "flow.hag.lock").read_text(), r'click button "Accept"\n(  @\w+\n)*  @or button "Agree"')

    def test_it_replays(self):
        self.serve(HERE / "tour")
        done = self.hag("replay", self.recording(STEPS), "--base-url", self.site.url)
        self.assertEqual(json.loads(done.stdout), [["Dune"], ["Emma"], []])

    def test_a_step_with_no_element_cannot_be_optional(self):
        said = self.hag("gen", self.recording([{"verb": "back", "optional": True}]), status=2).stderr
        self.assertIn("step 1: this `back` has no element, so it cannot be optional", said)
