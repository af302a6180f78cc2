"""A page that has not changed is not read again, and one that has changed is."""

import unittest

from ai.agent.common import AgentTest
from browser.aria.browser import Browser, bundle

YES = {"reason": "it is there", "answer": True}
COUNT_STYLES = """
    var asked = 0, styleOf = getComputedStyle;
    getComputedStyle = (...given) => (asked++, styleOf(...given));
    var read = () => (asked = 0, hag.snapshot(document, {}), asked);"""


def table(rows):
    return "<table>" + "<tr><td>Ada<td><a href=#x>open</a><td><button>Delete</button>" * rows + "</table>"


class Work(unittest.TestCase):
    """Work is counted in the computed styles that are asked for."""

    def setUp(self):
        self.browser = Browser(bundle("snapshot/walk"))
        self.addCleanup(self.browser.close)

    def read(self, html):
        self.browser.show(html)
        return self.browser.evaluate(COUNT_STYLES + "read()")

    def test_an_unchanged_page_is_not_read_again(self):
        self.assertGreater(self.read(table(10)), 0)
        self.assertEqual(self.browser.evaluate("read()"), 0)
        self.assertGreater(self.browser.evaluate("document.querySelector('td').append('!'), read()"), 0)

    def test_each_element_of_a_table_costs_little(self):
        rows, elements_in_row = 500, 6
        self.assertLess(self.read(table(rows)), 2 * elements_in_row * rows)


class Changes(AgentTest):
    def test_changes_that_leave_the_markup_alone_are_seen_by_the_next_step(self):
        html = """<style>#rule { display: none } #menu:not(:hover) a { display: none }
            @media (min-width: 700px) { #narrow { display: none } }</style>
            <p id=rule>Ruled</p><div id=menu>Menu <a href=#a>Hovered</a></div><input id=narrow aria-label=Narrow>
            <button>Focused</button><input type=checkbox aria-label=Box><div id=host></div>
            <div id=panel style="height:50px;overflow:auto"><p style="height:500px">Tall</div>"""
        changes = {
            "js \"document.styleSheets[0].cssRules[0].style.display = 'block'\"": '"Ruled"',
            'hover css "#menu"': '"Hovered"',
            "viewport 600, 600": '"Narrow"',
            "js \"document.querySelector('button').focus()\"": " focused",
            "js \"document.querySelector('[type=checkbox]').indeterminate = true\"": " mixed",
            "js \"panel.scrollTop = 9999\"": 'scrolled="100%"',
            "js \"host.attachShadow({mode: 'open'}).innerHTML = '<input aria-label=Shadow>'\"": '"Shadow"',
            "js \"host.shadowRoot.firstChild.ariaLabel = 'Renamed'\"": '"Renamed"',
        }
        look = '\nexpect ask "anything"\n'
        self.play(html, look + look.join(changes) + look, YES)
        for before, after, (step, sign) in zip(self.requests[:-1], self.requests[1:], changes.items(), strict=True):
            with self.subTest(step):
                self.assertNotIn(sign, before.text.partition("# Page\n")[2])
                self.assertIn(sign, after.text.partition("# Page\n")[2])

    def test_generated_text_is_found_however_its_rule_is_written(self):
        self.write("more.css", "p::before { content: 'Extra ' }")
        styles = {"plain": "<style>p:before { content: 'Extra ' }</style>",
                  "bare": "<style>@media screen { body ::before { content: 'Extra ' } }</style>",
                  "nested": "<style>p { &::before { content: attr(data-x) } }</style>",
                  "imported": "<style>@import 'more.css';</style>",
                  "foreign": f"<link rel=stylesheet href='{self.site.other_url}/more.css'>"}
        for name, style in styles.items():
            self.write(f"{name}.html", style + "<p data-x='Extra '>text</p><script></script>")
        self.play("", "".join(f'open "{self.site.url}/{name}.html"\nexpect ask "anything"\n' for name in styles), YES)
        self.assertEqual([self.page(at).text for at in range(len(styles))], ["Extra text"] * len(styles))

    def test_hidden_generated_text_is_left_out(self):
        self.write("hidden.html", "<style>p::before { content: 'text'; visibility: hidden }</style><p>text</p><script></script>")
        self.play("", f'open "{self.site.url}/hidden.html"\nexpect ask "anything"\n', YES)
        self.assertEqual(self.page(0).text, "text")
