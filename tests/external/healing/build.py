"""Builds healing cases from two versions of real npm packages: `python3 -m external.healing.build SET FOLDER`.

apps.json names each application's set, packages and files. apps/NAME.js renders it, and labels its controls by what
they do. Each version is rendered as it is ("a"), and with items removed, reordered or replaced by look-alikes ("b").
"""

import argparse
import hashlib
import json
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from browser.aria.browser import Browser
from support import ROOT

HERE = Path(__file__).resolve().parent
PACKAGES = ROOT / "build" / "healing-packages"
MOST_SURVIVING = 24
MOST_GONE = 12

Json = dict[str, Any]


def unpacked(package: str) -> Path:
    folder = PACKAGES / package.replace("/", "+")
    if not folder.exists():
        PACKAGES.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=PACKAGES) as scratch:
            subprocess.run(["npm", "pack", "--silent", "--ignore-scripts", package], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                archive.extractall(Path(scratch, "out"), filter="data")
            next(Path(scratch, "out").iterdir()).rename(folder)
    return folder


def snapshot(browser: Browser, name: str, app: Json, version: str, variant: str) -> Json:
    """The page with no scripts, and the paths of its controls by their labels."""
    files = [unpacked(package) / file for package, names in app[version].items() for file in names]
    styles = "".join(f"<style>{file.read_text('utf-8-sig')}</style>" for file in files if file.suffix == ".css")
    scripts = [*(file for file in files if file.suffix == ".js"), HERE / "snapshot.js", HERE / "apps" / f"{name}.js"]
    with tempfile.NamedTemporaryFile("w", suffix=".html", encoding="utf-8") as page:
        page.write(f"<!doctype html><html lang={app['language']}><meta charset=utf-8>"
                   "<meta http-equiv=Content-Security-Policy content=\"default-src file: data: blob: 'unsafe-inline' 'unsafe-eval'\">"
                   f"{styles}<body><div id=app></div>" + "".join(f'<script src="{script.as_uri()}"></script>' for script in scripts))
        page.flush()
        browser.open(Path(page.name).as_uri())
        arguments = json.dumps({"isNew": version == "new", "isChanged": variant == "b"})
        taken: Json = browser.call("Runtime.evaluate", expression=f"takeSnapshot({arguments})", awaitPromise=True, returnByValue=True)
    page_and_controls: Json = taken["result"]["value"]
    return page_and_controls


def sample(labels: set[str], salt: str, most: int) -> list[str]:
    return sorted(sorted(labels, key=lambda label: hashlib.sha256((salt + label).encode()).digest())[:most])


def pairs_of(name: str, controls: dict[str, Json]) -> list[Json]:
    """A label that one version lacks may be a gap in the labelling, so only what "b" takes away counts as gone."""
    pairs = []
    for old, new in ("old-a", "new-a"), ("old-a", "new-b"), ("new-a", "new-b"):
        known = controls[old].keys() & controls["new-a"].keys()
        surviving = known & controls[new].keys() if old == "old-a" else set()
        labels = sample(surviving, new, MOST_SURVIVING) + sample(known - controls[new].keys(), old, MOST_GONE)
        cases = [{"id": f"{name}-{old}__{new}#{number}", "old": controls[old][label][0], "new": controls[new].get(label, [None])[0],
                  "also": controls[new].get(label, [])[1:], "label": "model", "note": label} for number, label in enumerate(labels, 1)]
        pairs.append({"id": f"{name}-{old}__{new}", "app": name, "old_page": f"pages/{name}-{old}.html",
                      "new_page": f"pages/{name}-{new}.html", "cases": cases})
    return [pair for pair in pairs if pair["cases"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", help="a set, or one application")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    apps = {name: app for name, app in json.loads((HERE / "apps.json").read_text()).items() if options.set in (name, app["set"])}
    if not apps:
        parser.error(f"apps.json has no set or application {options.set}")
    (options.folder / "pages").mkdir(parents=True, exist_ok=True)
    pairs = []
    browser = Browser("")
    try:
        for name, app in apps.items():
            controls = {}
            for version, variant in ("old", "a"), ("new", "a"), ("new", "b"):
                taken = snapshot(browser, name, app, version, variant)
                (options.folder / "pages" / f"{name}-{version}-{variant}.html").write_text(taken["html"], encoding="utf-8")
                controls[f"{version}-{variant}"] = taken["controls"]
            pairs += pairs_of(name, controls)
            print(name, *(f"{page}: {len(labels)} controls," for page, labels in controls.items()),
                  f"{len(controls['old-a'].keys() & controls['new-a'].keys())} in both versions")
    finally:
        browser.close()
    (options.folder / "cases.json").write_text(json.dumps({"viewport": {"width": 1280, "height": 900}, "pairs": pairs}, indent=1))


if __name__ == "__main__":
    main()
