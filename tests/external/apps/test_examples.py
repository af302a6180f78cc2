"""The example scripts for real applications, against those applications."""

import json

from codegen.targets.common import TargetTest, program
from support import ROOT, apps


class Applications(TargetTest):
    def test_dokuwiki(self):
        with apps.dokuwiki() as base:
            done = self.hag("run", ROOT / "examples" / "dokuwiki.hag", "--param", f"base={base}",
                            env={"HAG_SECRET_PASSWORD": apps.WIKI_PASSWORD})
        self.assertEqual(json.loads(done.stdout), [{"summary": "– Say which patterns", "user": "ada"},
                                                   {"summary": "– First draft", "user": "ada"}])
        with apps.dokuwiki() as base:
            built = self.execute(*program("examples/dokuwiki"), env={"HAG_PARAM_BASE": base, "HAG_SECRET_PASSWORD": apps.WIKI_PASSWORD})
        self.assertEqual(built.stdout, done.stdout)

    def test_swagger_ui(self):
        with apps.swagger_ui() as base:
            done = self.hag("run", ROOT / "examples" / "swagger-ui.hag", "--param", f"base={base}")
            self.assertEqual(self.execute(*program("examples/swagger-ui"), env={"HAG_PARAM_BASE": base}).stdout, done.stdout)
        self.assertEqual([book["title"] for book in json.loads(done.stdout)], ["Frankenstein", "The Last Man"])
