"""`looks_like` in a generated Playwright test, on the baselines that the script uses."""

import shutil

from codegen.targets.common import HERE
from external.peers.test_playwright import MODULES, PlaywrightTest


class Looks(PlaywrightTest):
    def error(self):
        return self.play(status=1)[0][0]["error"]["message"]

    def test_each_accepts_the_others_baselines_and_the_verdicts_are_hags(self):
        shutil.copy(HERE / "looks.hag", self.folder)
        self.write("index.html", "<title>Shop</title>")
        self.serve(self.folder)
        self.hag("gen", "looks.hag", "-o", "looks.spec.ts")
        self.assertIn("there is no baseline", self.error())
        self.assertFalse((self.folder / "screenshots").exists())

        self.hag("run", "looks.hag", "--update-screenshots", env=self.settings)
        self.settings["HAG_SECRET_PASSWORD"] = "another-one"
        self.assertEqual(self.play()[1], "alike\n")
        self.settings["HAG_PARAM_PRICE"] = "13.00"
        self.assertIn("does not look like screenshots/price.png", self.error())

        self.execute(MODULES / ".bin/playwright", "test", "looks.spec.ts", "--update-snapshots", env=self.settings)
        self.hag("run", "looks.hag", env=self.settings)
        self.write("screenshots/page.png", "version https://git-lfs.github.com/spec/v1\n")
        self.assertIn("Git LFS", self.error())
