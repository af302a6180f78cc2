"""pip builds and installs the last commit."""

from support import ROOT
from support.installed import InstallTest


class FromGit(InstallTest):
    def test_it_runs_an_example_and_converts_a_recording(self):
        venv = self.folder / "venv"
        self.run_command("/usr/bin/python3", "-m", "venv", venv)
        # As whoever runs the tests, who can read the checkout and has its compiler cache.
        self.run_command(venv / "bin/pip", "install", "--no-index", "--no-cache-dir", f"git+{ROOT.as_uri()}")
        self.check_examples(self.as_user, [venv / "bin/hag"], venv)
