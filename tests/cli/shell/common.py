"""What the tests of shell verbs share."""

import contextlib
import json
import os
import re
import subprocess
from pathlib import Path

from support import HAG, HagTest, environment, wait_for
from support.site import Site

SITE = Path(__file__).parent / "site"


class ShellTest(HagTest):
    """Its sessions have their sockets and their browsers' folders in the scratch folder."""

    site_folder = SITE

    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(self.site_folder))
        self.sockets = self.folder / f"hag-sessions-{os.geteuid()}"
        self.addCleanup(self.close_all)

    def close_all(self):
        for socket in self.sockets.glob("*.sock"):
            self.hag("close", "--session", socket.stem)
        wait_for(lambda: not self.processes())

    def hag(self, *arguments, env=None, **options):
        return super().hag(*arguments, env={"TMPDIR": str(self.folder)} | (env or {}), **options)

    def start(self, *arguments):
        process = subprocess.Popen([HAG, *arguments], cwd=self.folder, env=environment(TMPDIR=str(self.folder)),
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        return self.enterContext(process)

    def out(self, *arguments, **options):
        return self.hag(*arguments, **options).stdout.removesuffix("\n")

    def data(self, *arguments, **options):
        reply = json.loads(self.out(*arguments, "--json", **options))
        self.assertEqual((reply["success"], reply["error"]), (True, None))
        return reply["data"]

    def open(self, page="index.html", *flags, **options):
        return self.out("open", f"{self.site.url}/{page}", *flags, **options)

    def refs(self, label):
        """Of the controls that a new snapshot shows so."""
        return ["@" + ref for ref in re.findall(rf"(?m)^- {re.escape(label)} \[ref=(e\d+)\]", self.out("snapshot", "-i"))]

    def processes(self, word=""):
        """The ids of this test's daemons and browsers whose command line has `word`."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                line = (entry / "cmdline").read_bytes()
                if os.fsencode(self.folder) in (entry / "environ").read_bytes() + line and word.encode() in line:
                    found.append(int(entry.name))
        return found
