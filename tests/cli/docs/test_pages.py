"""The scripts in the docs pass `hag check`, and the links lead somewhere."""

import re
import textwrap
from urllib.parse import unquote

from support import ROOT, HagTest

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ +(.*)$", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Pages(HagTest):
    def test_scripts_pass_the_checker(self):
        scripts = [(page, block) for page in PAGES for block in FENCE.finditer(page.read_text(encoding="utf-8"))
                   if block[1] == "hag"]
        self.assertTrue(scripts)
        for page, block in scripts:
            with self.subTest(page=page.name, line=block.string.count("\n", 0, block.start()) + 1):
                self.hag("check", self.write("block.hag", textwrap.dedent(block[2])))

    def test_the_lock_that_is_shown_is_one_that_a_model_wrote(self):
        for page, lock in ("README.md", "first.hag.lock"), ("docs/reference/bodies.md", "raise.hag.lock"):
            lines = (ROOT / "tests/workflows/locks" / lock).read_text().splitlines(keepends=True)[3:]
            self.assertIn("".join(line for line in lines if "@element" not in line), (ROOT / page).read_text())

    def test_relative_links_resolve(self):
        links = [(page, link) for page in PAGES
                 for link in re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))]
        self.assertTrue(links)
        for page, link in links:
            with self.subTest(page=page.name, link=link):
                path, _, anchor = unquote(link).partition("#")
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor and target.suffix == ".md":
                    self.assertIn(anchor, anchors(target))
