"""The example that opens the README."""

import json
import re
import shutil

from support import ROOT, HagTest
from support.snapshot import read_page
from support.standin import Call, StandIn

SHOP = ROOT / "examples" / "shop.hag"
LAMPS = [{"name": "Paper bedside lamp", "price": 24.5}, {"name": "Clay table lamp", "price": 39},
         {"name": "Brass desk lamp", "price": 48}]


def answer_from_the_page(request):
    page = read_page(request.text)
    if not request.tools:
        return {"answer": [{"name": card.one("heading").name, "price": float(card.text.rpartition("$")[2])}
                           for card in page.all("article")], "found": True}
    if "checked" not in (cheap := page.one("checkbox", "Under $50")).states:
        return Call("check", {"ref": cheap.ref, "checked": True})
    if "selected" not in page.one("option", "Lowest price").states:
        return Call("select", {"ref": page.one("combobox", "Sort by").ref, "options": ["Lowest price"]})
    return Call("done", {"answer": "filtered and sorted"})


class Shop(HagTest):
    def test_it_runs_with_no_model(self):
        self.assertEqual(json.loads(self.hag("run", SHOP, "--frozen").stdout), LAMPS)

    def test_a_model_does_the_steps_when_their_bodies_are_taken_out(self):
        script, bodies = re.subn(r" \{\n(  .*\n)+\}", "", SHOP.read_text())
        self.assertEqual(bodies, 2)
        shutil.copytree(SHOP.parent / "shop", self.folder / "shop")
        with StandIn("compatible", answer_from_the_page) as model:
            done = self.run_script(script, env=model.env())
        self.assertEqual(json.loads(done.stdout), LAMPS)

    def test_the_readme_shows_it_as_it_is(self):
        self.assertIn(f"```hag\n{SHOP.read_text()}```", (ROOT / "README.md").read_text())

    def test_every_example_is_run_by_some_test(self):
        tests = "".join(file.read_text() for file in (ROOT / "tests").rglob("test_*.py"))
        for example in SHOP.parent.rglob("*.hag"):
            self.assertTrue(f'{example.name}"' in tests, f"no test names {example.name}")
