"""What the tests of the readers share."""

import json
from pathlib import Path

from support import HagTest
from support.site import Site

HERE = Path(__file__).parent


class ReaderTest(HagTest):
    def gen(self, recording, *arguments, status=0):
        (self.folder / "recording.json").write_text(json.dumps(recording), encoding="utf-8")
        done = self.hag("gen", "recording.json", *arguments, status=status)
        if status == 0 and not arguments:
            (self.folder / "out.hag").write_text(done.stdout, encoding="utf-8")
            self.hag("check", "out.hag")
            self.hag("fmt", "--check", "out.hag")
        return done

    def body(self, recording):
        """The lines after the one that opens the start page."""
        return self.gen(recording).stdout.split("\n\n", 1)[1].splitlines()[1:]

    def play(self, recording, *flags, status=0, **env):
        """Runs it against the pages here, which take the place of its origin."""
        site = self.enterContext(Site(HERE / "pages"))
        self.gen(recording, "-o", "played.hag")
        return self.hag("run", "played.hag", "--frozen", "--param", f"base={site.url}", *flags, status=status, env=env)
