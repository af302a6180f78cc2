"""The example scripts for real applications, against those applications."""

import json

from support import ROOT, HagTest, apps


class Applications(HagTest):
    def test_dokuwiki(self):
        with apps.dokuwiki() as base:
            done = self.hag("run", ROOT / "examples" / "dokuwiki.hag", "--param", f"base={base}",
                            env={"HAG_SECRET_PASSWORD": apps.WIKI_PASSWORD})
        self.assertEqual(json.loads(done.stdout), [{"summary": "– Say which patterns", "user": "ada"},
                                                   {"summary": "– First draft", "user": "ada"}])

    def test_swagger_ui(self):
        with apps.swagger_ui() as base:
            done = self.hag("run", ROOT / "examples" / "swagger-ui.hag", "--param", f"base={base}")
        self.assertEqual([book["title"] for book in json.loads(done.stdout)], ["Frankenstein", "The Last Man"])
