#!/usr/bin/env python3
"""Compares hag's roles and names with Chromium's accessibility tree. Fails if too few elements agree.

Run it in tests/: python3 -m browser.aria.compare FOLDER_OR_FILE_OR_URL...
"""

import argparse
import contextlib
import sys
from dataclasses import dataclass
from pathlib import Path

from browser.aria.browser import Browser, bundle

INTERACTIVE = set("""button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio
                     searchbox slider spinbutton switch tab textbox treeitem""".split())

# Chromium's own words for what ARIA 1.2 has no role for, or names otherwise.
RENAMED = {"DisclosureTriangle": "button", "DisclosureTriangleGrouped": "button", "Date": "textbox", "DateTime": "textbox",
           "InputTime": "textbox", "ColorWell": "textbox", "image": "img", "doc-noteref": "link", "doc-backlink": "link",
           "SvgRoot": "img", "LayoutTable": "table", "LayoutTableCell": "cell"}

DESCRIBE = """function () {
  if (!(this instanceof Element)) return null;
  // Parts of native controls are in a shadow root that no script can enter.
  for (let root = hag.rootOf(this); root !== document; root = hag.rootOf(root.host))
    if (!root.host || hag.shadowOf(root.host) !== root) return null;
  const role = hag.roleOf(this), name = hag.nameOf(this);
  return {role, name, selected: role === null || hag.matches(this, hag.selectorForRole(role)),
          passes: hag.whileStill(() => hag.mayBeNamed(this, name.toLowerCase())), html: this.cloneNode().outerHTML};
}"""


@dataclass
class Element:
    """Role and name from both sides, and whether the two quick filters let the element through."""

    html: str
    chromium: tuple[str, str]
    hag: tuple[str, str]
    selected: bool
    passes: bool

    @property
    def agrees(self):
        return self.chromium == self.hag and self.selected

    def __str__(self):
        return f"Chromium {self.chromium}, hag {self.hag}: {self.html[:200]}"


def launch():
    return Browser(bundle("dom", "aria/roles", "aria/names", "aria/states", "still"))


def compare(browser, roles=INTERACTIVE):
    """The elements in the tree of the open page to which either side gives one of `roles`."""
    elements = []
    for node in browser.call("Accessibility.getFullAXTree")["nodes"]:
        role = node["role"]["value"]
        if node["ignored"] or "backendDOMNodeId" not in node or role in ("StaticText", "InlineTextBox", "ListMarker"):
            continue
        handle = browser.call("DOM.resolveNode", backendNodeId=node["backendDOMNodeId"], executionContextId=browser.world)
        ours = browser.call("Runtime.callFunctionOn", objectId=handle["object"]["objectId"], functionDeclaration=DESCRIBE,
                            returnByValue=True)["result"].get("value")
        role = RENAMED.get(role, role)
        if ours and (role in roles or ours["role"] in roles):
            name = " ".join(node.get("name", {}).get("value", "").replace("\u200b", "").replace("\xad", "").split())
            elements.append(Element(ours["html"], (role, name), (ours["role"], ours["name"]), ours["selected"], ours["passes"]))
    return elements


def urls_of(place):
    if "://" in place:
        return [place]
    path = Path(place).resolve()
    return [page.as_uri() for page in (sorted(path.glob("*.html")) if path.is_dir() else [path])]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("places", nargs="+", help="pages, folders of pages, or URLs")
    parser.add_argument("--least", type=float, default=0.99, help="the share that must agree")
    options = parser.parse_args()
    agreed = total = 0
    with contextlib.closing(launch()) as browser:
        for url in (url for place in options.places for url in urls_of(place)):
            browser.open(url)
            for element in compare(browser):
                total += 1
                agreed += element.agrees
                if not element.agrees:
                    print(f"{url.rsplit('/', 1)[-1]}: {element}")
    print(f"{agreed} of {total} interactive elements agree in role and name")
    sys.exit(total == 0 or agreed < options.least * total)


if __name__ == "__main__":
    main()
