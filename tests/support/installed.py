"""Installing and running hag as someone who is not root, far from the checkout."""

import json
import os
import shutil
import subprocess

from . import HagTest

NOBODY = 65534
IS_ROOT = os.geteuid() == 0
USER, GROUP = (NOBODY, NOBODY) if IS_ROOT else (os.geteuid(), os.getegid())


class InstallTest(HagTest):
    def setUp(self):
        super().setUp()
        shutil.chown(self.folder, USER, GROUP)
        self.variables = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(self.folder)}

    def run_command(self, *command, status=0, **options):
        done = subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                              timeout=870, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr if status else done.stdout

    def as_user(self, *command, **options):
        user = {"user": USER, "group": GROUP, "extra_groups": []} if IS_ROOT else {}
        return self.run_command(*command, env=self.variables, **user, **options)

    def check_examples(self, run, hag, prefix):
        """`hag` is the command, in words. It runs an example and converts a recording, both from the package."""
        examples = prefix / "share/doc/hag/examples"
        lamps = json.loads(run(*hag, "run", examples / "shop.hag"))
        self.assertEqual([lamp["price"] for lamp in lamps], [24.5, 39, 48])
        self.assertIn('click button "Request return"', run(*hag, "gen", examples / "recording.json"))
