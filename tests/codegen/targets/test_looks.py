"""`looks_like` in generated C++, on the baselines that the script uses."""

import shutil

from codegen.targets.common import HERE, TargetTest, program


class Looks(TargetTest):
    def test_a_program_writes_what_its_script_accepts_and_sees_a_change(self):
        shutil.copy(HERE / "looks.hag", self.folder)
        self.write("index.html", "<title>Shop</title>")
        self.serve(self.folder)
        looks = program("targets/looks")
        self.assertIn("there is no baseline", self.execute(*looks, status=2, env=self.settings).stderr)
        self.execute(*looks, env=self.settings | {"HAG_UPDATE_SCREENSHOTS": "1"})
        self.hag("run", "looks.hag", env=self.settings | {"HAG_SECRET_PASSWORD": "another-one"})
        self.assertIn("does not look like", self.execute(*looks, status=1, env=self.settings | {"HAG_PARAM_PRICE": "13.00"}).stderr)
