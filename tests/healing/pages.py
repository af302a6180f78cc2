"""Small pages in Chromium, on which the element under test has the attribute `it`."""

import unittest

from aria.browser import Browser, bundle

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
        cls.browser = Browser(bundle("generate", "heal/index", "locate", "source"))
        cls.addClassCleanup(cls.browser.close)
