"""Roles, names and states, against Chromium's own accessibility tree."""

import unittest
from pathlib import Path

from browser.aria.compare import INTERACTIVE, compare, launch

STRUCTURE = set("""alert article banner cell columnheader complementary contentinfo dialog form gridcell heading img list
                   listitem main menu meter navigation progressbar region rowheader separator table tabpanel""".split())


class TreeTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = launch()
        cls.addClassCleanup(cls.browser.close)

    def each(self, html, expression):
        self.browser.show(html)
        return self.browser.evaluate(f"[...document.querySelectorAll('.t')].map(e => {expression})")

    def test_roles_and_names_agree_with_chromium(self):
        self.browser.open(Path(__file__).with_name("controls.html").resolve().as_uri())
        elements = compare(self.browser, INTERACTIVE | STRUCTURE)
        self.assertGreater(len(elements), 200)
        self.assertEqual([str(element) for element in elements if not element.agrees], [])
        # The quick test may miss only text that CSS generates.
        generated = ('class="before"', 'class="after"', 'class="block"', 'class="alt"', 'class="attr"')
        missed = [element for element in elements if not element.passes and not any(mark in element.html for mark in generated)]
        self.assertEqual([element.hag[1] for element in missed], ["Star"])

    def test_svg_text_names_a_control(self):
        # Not in controls.html, since Chromium's answer depends on its version: 156 agrees, and 150 gives no name.
        self.assertEqual(self.each('<button class=t><svg><text y="9">T</text></svg></button>', "hag.nameOf(e)"), ["T"])

    def test_the_quick_test_rules_out_other_names(self):
        html = """<button class=t>Ship order 60</button><button class=t>Ship order 61</button>
                  <button class=t>Ship <i hidden>the </i>order <img alt=60></button><button class=t aria-label=Cancel></button>"""
        self.assertEqual(self.each(html, "hag.mayBeNamed(e, 'ship order 60')"), [True, False, True, False])

    def test_labels_leave_out_the_control_itself(self):
        html = """<label>Size <select class=t><option>Small</select></label>
                  <b id=b>Town</b><label for=i hidden>City</label><input id=i class=t aria-labelledby=b aria-label=Place>"""
        self.assertEqual(self.each(html, "hag.labelsOf(e)"), [["Size"], ["City", "Town", "Place"]])

    def test_a_name_never_holds_a_password(self):
        self.assertEqual(self.each("<div role=button class=t>Key <input type=password value=hunter2></div>", "hag.nameOf(e)"), ["Key"])

    def test_a_hidden_control_has_the_name_it_would_show(self):
        self.assertEqual(self.each("<div hidden><button class=t><b>Save</b></button></div>", "hag.nameOf(e)"), ["Save"])

    def test_disabled(self):
        html = """<fieldset disabled><legend><input class=t></legend><input class=t></fieldset>
                  <div aria-disabled=true><button class=t>A</button><button class=t aria-disabled=false>B</button></div>
                  <button disabled><i class=t>C</i></button>"""
        self.assertEqual(self.each(html, "hag.isDisabled(e)"), [False, True, True, False, True])

    def test_checked(self):
        html = """<input class=t type=checkbox checked><input class=t type=radio><p class=t role=checkbox aria-checked=mixed>
                  <p class=t role=switch aria-checked=true><button class=t aria-checked=true>"""
        self.assertEqual(self.each(html, "hag.checkedState(e)"), [True, False, "mixed", True, None])

    def test_read_only_hidden_and_interactive(self):
        html = "<input class=t readonly><div aria-hidden=true><a class=t>A</a></div><div class=t contenteditable></div>"
        self.assertEqual(self.each(html, "[hag.isReadOnly(e), hag.isAriaHidden(e), hag.isInteractive(e)]"),
                         [[True, False, True], [False, True, False], [False, False, True]])
