"""The Debian package, unpacked far from the checkout and used by someone who is not root."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from support import HAG, HagTest

NOBODY = 65534


class DebianPackage(HagTest):
    def succeed(self, *command, **options):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=600, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_it_runs_an_example_and_converts_a_recording(self):
        self.succeed("cpack", "--config", Path(HAG).with_name("CPackConfig.cmake"), "-B", "made")
        [package] = self.folder.glob("made/hag_*.deb")
        needs = self.succeed("dpkg-deb", "--field", package, "Depends")
        for name in "chromium-headless-shell", "libssl3", "libre2", "tzdata":
            self.assertIn(name, needs)

        self.succeed("dpkg-deb", "--extract", package, "root")
        usr = self.folder / "root/usr"
        self.assertTrue(list(usr.glob("share/man/man1/hag.1*")))
        user = {"env": {"PATH": "/usr/bin:/bin", "HOME": str(self.folder)}}
        if os.geteuid() == 0:
            shutil.chown(self.folder, NOBODY)
            user |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        examples = usr / "share/doc/hag/examples"
        lamps = json.loads(self.succeed(usr / "bin/hag", "run", examples / "shop.hag", **user))
        self.assertEqual([lamp["price"] for lamp in lamps], [24.5, 39, 48])
        self.assertIn('click button "Request return"', self.succeed(usr / "bin/hag", "gen", examples / "recording.json", **user))
