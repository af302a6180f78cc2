"""Scores healing on a folder of cases, by calling the page script: `python3 -m browser.healing.score FOLDER…`.

Each case records an element on one snapshot and looks for it on another, with its old path as the locator.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from browser.aria.browser import Browser, bundle

Case = dict[str, Any]

# " >> " enters a shadow root.
AT = """globalThis.at = path => path.split(' >> ').reduce((host, part) => part.split('/').slice(1).reduce((node, step) => {
    const [, tag, rank] = /(.*)\\[(\\d+)\\]/.exec(step);
    return [...node?.children ?? []].filter(child => child.localName === tag)[rank - 1];
}, host === document ? host : host?.shadowRoot), document);"""

REPLAY = """(({fingerprint, old, new: successor, also}) => {
    const agreeing = hag.agreeing([at(old)].filter(one => one && hag.isVisible(one)), fingerprint);
    const {element, candidates} = agreeing.length ? {element: agreeing[0], candidates: () => []} : hag.findAgain(fingerprint);
    const accepted = successor ? [successor, ...also].map(at) : [];
    const box = element?.getBoundingClientRect();
    const isRight = one => hag.contains(one, element) || (hag.contains(element, one) && (({left, right, top, bottom}) =>
        left <= box.x + box.width / 2 && box.x + box.width / 2 <= right && top <= box.y + box.height / 2 && box.y + box.height / 2 <= bottom
    )(one.getBoundingClientRect()));
    const show = one => one.outerHTML.replace(/\\s+/g, ' ').slice(0, 330);
    return {result: element ? (accepted.some(isRight) ? 'found' : 'wrong') : successor ? 'refused' : 'gone',
            details: [JSON.stringify(fingerprint), ...accepted.slice(0, 1).map(one => 'wanted ' + show(one)),
                      ...element ? ['took ' + show(element)] : candidates().slice(0, 2).map(one =>
                          (one.element === accepted[0] ? 'it' : show(one.element).slice(0, 100)) + ': ' + one.objection)]};
})"""


def outcomes(browser: Browser, folder: Path, only: str) -> Iterator[tuple[str, Case, Case]]:
    for pair in json.loads((folder / "cases.json").read_text())["pairs"]:
        if only not in pair["id"]:
            continue
        browser.open((folder / pair["old_page"]).resolve().as_uri())
        cases = browser.evaluate(f"{json.dumps(pair['cases'])}.map(one => ({{...one, fingerprint: hag.fingerprintOf(at(one.old))}}))")
        browser.open((folder / pair["new_page"]).resolve().as_uri())
        for case, outcome in zip(cases, browser.evaluate(f"{json.dumps(cases)}.map({REPLAY})")):
            yield pair["app"], case, outcome


def summary(counts: Counter[str], present: int) -> str:
    return f"found {counts['found']} of {present}; {counts['wrong']} wrong in {counts.total()} cases"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--only", default="", help="pairs whose id holds this text")
    parser.add_argument("--explain", action="store_true", help="show each case that is refused or wrong")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = {}
    present: Counter[str] = Counter()
    browser = Browser(bundle("heal/index", "dom") + AT)
    try:
        for folder in options.folders:
            for app, case, outcome in outcomes(browser, folder, options.only):
                counts.setdefault(app, Counter())[outcome["result"]] += 1
                present[app] += case["new"] is not None
                if options.explain and outcome["result"] in ("refused", "wrong"):
                    print(f"{outcome['result']}: {case['id']}: {case['note']}", *outcome["details"], sep="\n    ")
    finally:
        browser.close()
    for app, count in counts.items():
        print(f"{app}: {summary(count, present[app])}")
    total = sum(counts.values(), Counter[str]())
    print(f"all: {summary(total, present.total())}")
    sys.exit(total["wrong"] > 0)


if __name__ == "__main__":
    main()
