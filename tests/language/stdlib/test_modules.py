"""Runs the tests in each NAME.hag here, which use std/NAME on the pages in pages/."""

from pathlib import Path

from support import HagTest
from support.site import Site

HERE = Path(__file__).parent


class Modules(HagTest):
    def passes(self, name):
        script = HERE / f"{name}.hag"
        with Site(HERE / "pages") as site:
            done = self.hag("run", script, "--base-url", site.url, "--jobs", "3", "--timeout", "20s", timeout=300)
        self.assertRegex(done.stderr, r"\n\d+ passed in ")

    def test_forms(self):
        self.passes("forms")

    def test_tables(self):
        self.passes("tables")

    def test_paging(self):
        self.passes("paging")

    def test_consent(self):
        self.passes("consent")

    def test_a_module_keeps_its_helpers_to_itself(self):
        self.assertIn("_as_list", self.run_script('import "std/forms"\nprint _as_list(1)', status=2).stderr)
        self.run_script('import "std/consent"\nimport "std/forms"\nimport "std/paging"\nimport "std/tables"\nprint 1')
