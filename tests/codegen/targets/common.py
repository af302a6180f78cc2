"""What the tests of the writers share: the shop, and the tour that every target must print alike."""

import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

from codegen.test_replay import PASSWORD, RECORDINGS, REPORT_RECEIPT, SITE
from support import HagTest, environment
from support.site import Site

HERE = Path(__file__).parent
CHECKOUT = RECORDINGS / "hyperagent-checkout.json"
LANGUAGE_CASES = [HERE.parents[2] / line for line in (HERE / "scripts.txt").read_text().splitlines() if "/cases/" in line]


def outcome_of(case):
    """What a case of the language prints, and its status."""
    printed, _, rest = case.with_suffix(".out").read_text(encoding="utf-8").partition("--- status ")
    return printed, int(rest.split()[0]) if rest else 0


def values_in(output):
    return [json.loads(line) for line in output.split("\n") if line]


class TargetTest(HagTest):
    def open_shop(self):
        pages = self.folder / "site"
        shutil.copytree(SITE, pages, copy_function=shutil.copyfile)
        with (pages / "confirm.html").open("a") as confirm:
            confirm.write(REPORT_RECEIPT)
        self.serve(pages)

    def open_tour(self, script="tour.hag"):
        """Gives what the script itself prints."""
        shutil.copytree(HERE / "tour", self.folder, dirs_exist_ok=True)
        self.serve(self.folder)
        return self.hag("run", script, "--frozen", "--jobs", "1", env=self.settings).stdout

    def serve(self, pages):
        self.site = self.enterContext(Site(pages))
        self.settings = {"HAG_PARAM_BASE": self.site.url, "HAG_SECRET_PASSWORD": PASSWORD}

    def drift(self, name):
        """From now on the shop's checkout page has that change."""
        source = (SITE / "checkout.html").read_text(encoding="utf-8")
        # Only a name that says the same may heal, and each shop has its own idea of a rename.
        renaming = "(document.getElementById('place').textContent = 'Place the order')"
        changed = source.replace("applyDrift(order.read().drift)", renaming if name == "rename" else f"applyDrift({name!r})")
        self.assertNotEqual(changed, source)
        (self.folder / "site/checkout.html").write_text(changed, encoding="utf-8")

    def receipts(self):
        """Those since the last call."""
        found = [unquote(request.split("?report=")[1]) for request in self.site.requests if "?report=" in request]
        self.site.requests.clear()
        return found

    def execute(self, *command, status=0, env=None):
        done = subprocess.run(command, cwd=self.folder, env=environment(**(env or {})), capture_output=True, timeout=600)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, f"\n{done.stdout}\n{done.stderr}")
        return done
