"""Small pages in Chromium, on which the element under test has the attribute `it`."""

import json
import unittest

from browser.aria.browser import Browser, bundle

IT = "hag.locate({kind: 'css', text: '[it]'})[0]"


def table(*rows, it=None):
    """A row's cells are split at "|". The button of the row that starts with `it` is the one under test."""
    def row(text):
        cells = "".join(f"<td>{cell}</td>" for cell in text.split("|"))
        return f"<tr>{cells}<td><button {'it' * (text.split('|')[0] == it)}>Delete</button></td></tr>"
    return f"<table>{''.join(map(row, rows))}</table>"


def cards(*titles, it=None):
    return "<div>" + "".join(f"<div class=tile><p>{title}</p><button {'it' * (title == it)}>Add</button></div>" for title in titles) + "</div>"


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser(bundle("locate/generate", "heal/index", "locate/locate", "locate/source"))
        cls.addClassCleanup(cls.browser.close)


class HealingTest(PageTest):
    def record(self, html, variables=()):
        self.browser.show(html)
        fingerprint = self.browser.evaluate(f"hag.fingerprintOf({IT}, {json.dumps(variables)})")
        self.assertEqual(self.replay(html, fingerprint), (["it"], "it"), fingerprint)
        return fingerprint

    def replay(self, html, fingerprint):
        """The elements that agree with the fingerprint, and the one that is found by it."""
        self.browser.show(html)
        return tuple(self.browser.evaluate(f"""(fingerprint => {{
            const show = e => e && (e.hasAttribute('it') ? 'it' : e.outerHTML);
            const all = hag.visibleMatches({{kind: 'css', text: 'a,button,input,[it]'}});
            return [hag.agreeing(all, fingerprint).map(show), show(hag.findAgain(fingerprint).element)];
        }})({json.dumps(fingerprint)})"""))

    def agrees(self, old, new):
        fingerprint = self.record(old)
        self.assertEqual(self.replay(new, fingerprint), (["it"], "it"), fingerprint)

    def heals(self, old, new):
        fingerprint = self.record(old)
        agreeing, found = self.replay(new, fingerprint)
        self.assertEqual((set(agreeing) - {"it"}, found), (set(), "it"), fingerprint)

    def refuses(self, old, new):
        fingerprint = self.record(old)
        self.assertEqual(self.replay(new, fingerprint), ([], None), fingerprint)
