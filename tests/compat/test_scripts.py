"""Scripts and programs that worked once still print the same."""

import subprocess
from pathlib import Path

from compat.common import HERE, PASSWORD, CompatTest
from support import HAG, environment, mcp_server
from support.talking_site import TalkingSite


class Scripts(CompatTest):
    def prints_as_before(self, name, *arguments):
        done = self.hag("run", f"scripts/{name}.hag", "--frozen", "--base-url", self.site.url, *arguments,
                        env=PASSWORD | {"HAG_PARAM_USER": "ada", "HAG_PARAM_BASE": self.site.url})
        self.assertEqual(done.stdout, (HERE / f"scripts/{name}.out").read_text(encoding="utf-8"))

    def test_language(self):
        self.prints_as_before("language", "--param", "pages=5", "--param", 'sizes=["m", "l"]', "--param", f"server={mcp_server.__file__}")

    def test_functions(self):
        self.prints_as_before("functions")

    def test_lists(self):
        self.prints_as_before("lists")

    def test_pages(self):
        self.prints_as_before("pages")

    def test_surroundings(self):
        self.prints_as_before("surroundings")

    def test_states(self):
        self.prints_as_before("states")

    def test_fixtures(self):
        self.prints_as_before("fixtures")

    def test_controls(self):
        self.prints_as_before("controls", "--param", f"socket={self.enterContext(TalkingSite(HERE / 'site')).url}")


class Programs(CompatTest):
    def execute(self, name, *arguments):
        done = subprocess.run([Path(HAG).parent / "tests/compat" / name, *arguments], cwd=self.folder, capture_output=True,
                              encoding="utf-8", timeout=300, env=environment(HAG_PARAM_BASE=self.site.url, **PASSWORD))
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_written_by_hand(self):
        self.assertEqual(self.execute("compat_program", self.site.url, mcp_server.__file__),
                         (HERE / "cpp/program.out").read_text(encoding="utf-8"))

    def test_builtins(self):
        self.assertEqual(self.execute("compat_builtins", self.site.url), (HERE / "cpp/builtins.out").read_text(encoding="utf-8"))

    def test_generated(self):
        self.execute("compat_generated")
        self.assertEqual(self.deeds(), ["order,Oslo,hunter2", "Grace", "drop"])
