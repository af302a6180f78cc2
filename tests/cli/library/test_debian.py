"""The Debian package, unpacked far from the checkout and used by someone who is not root."""

from pathlib import Path

from support import HAG
from support.installed import InstallTest


class DebianPackage(InstallTest):
    def test_it_runs_an_example_and_converts_a_recording(self):
        self.run_command("cpack", "--config", Path(HAG).with_name("CPackConfig.cmake"), "-B", "made")
        [package] = self.folder.glob("made/hag_*.deb")
        needs = self.run_command("dpkg-deb", "--field", package, "Depends")
        for name in "chromium-headless-shell", "libssl3", "libre2", "tzdata":
            self.assertIn(name, needs)
        self.assertEqual(self.run_command("dpkg-deb", "--field", package, "Recommends"), "chromium-sandbox, chromium\n")

        self.run_command("dpkg-deb", "--extract", package, "root")
        usr = self.folder / "root/usr"
        self.assertTrue(list(usr.glob("share/man/man1/hag.1*")))
        self.check_examples(self.as_user, [usr / "bin/hag"], usr)
