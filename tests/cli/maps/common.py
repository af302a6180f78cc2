"""What the tests of state maps share."""

import json

from support import ROOT, HagTest
from support.site import Site

PASSWORD = "demo-pass-1"
RECEIPT = ("Order placed for demo: Lamp 17 at $26; search lamp; shipping Express; gift wrap yes; newsletter no; "
           'note Ring "twice" – café; policy seen yes; city Springfield')


class MapTest(HagTest):
    def shop(self):
        return self.enterContext(Site(ROOT / "tests" / "codegen" / "site"))

    def pages(self, **pages):
        for name, html in pages.items():
            self.write(f"site/{name}.html", f"<!doctype html><meta charset=utf-8>{html}")
        return self.enterContext(Site(self.folder / "site"))

    def read(self, name="map.json"):
        return json.loads((self.folder / name).read_text())

    def map_of(self, script, site, name="map.json", **options):
        self.run_script(script, "--base-url", site.url, "--map", name, **options)
        return self.read(name)

    def replay(self, *flags, then):
        """Runs the script that map.json gives, and then one more line."""
        script = self.hag("gen", "map.json", *flags).stdout
        return self.run_script(f"{script}\n{then}", "--frozen", env={"HAG_SECRET_PASSWORD": PASSWORD}).stdout.strip()

    def write_map(self, name, *nodes, edges=()):
        """A map as the mapper writes it, of (id, url, snapshot) and (from, to, name of a link)."""
        return self.write(name, json.dumps({
            "site": "shop", "tasks": [],
            "nodes": {id: {"id": id, "url": url, "title": id, "snapshot": snapshot} for id, url, snapshot in nodes},
            "edges": [{"from": start, "to": end, "action_type": "click",
                       "selector": {"raw": "@e1", "role": "link", "name": link}} for start, end, link in edges]}))
