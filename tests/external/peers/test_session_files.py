"""Session files, to and from the real Playwright and agent-browser."""

import platform
import shutil
import subprocess
from pathlib import Path

from support import HagTest, environment
from support.site import Site

HERE = Path(__file__).resolve().parent
BROWSER = shutil.which("chromium-headless-shell")
AGENT_BROWSER = HERE / "node_modules/agent-browser/bin" / f"agent-browser-linux-{'x64' if platform.machine() == 'x86_64' else 'arm64'}"
SIGN_IN = """<h1>In</h1><script>
    for (const cookie of ["a=1", "b=2; max-age=600; samesite=strict", "c=3; secure; samesite=none"]) document.cookie = cookie
    localStorage.name = "Zoë"; sessionStorage.token = "t"</script>"""
WHO = """<h1></h1><script>document.querySelector("h1").append(
    [...document.cookie.split("; ").sort(), localStorage.name, sessionStorage.token ?? "-"].join(" "))</script>"""


class Interchange(HagTest):
    def setUp(self):
        super().setUp()
        self.write("in.html", SIGN_IN)
        self.write("who.html", WHO)
        site = Site(self.folder)
        self.addCleanup(site.close)
        self.sign_in, self.who = f"{site.url}/in.html", f"{site.url}/who.html"
        self.run_script(f'open "{self.sign_in}"\nsave session "ours.json"')

    def peer(self, *command, **variables):
        done = subprocess.run(command, cwd=self.folder, env=environment(**variables), capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def loaded(self):
        return self.run_script(f'load session "theirs.json"\nopen "{self.who}"\nprint text of css "h1"').stdout

    def test_playwright(self):
        playwright = ["node", HERE / "storage_state.mjs", BROWSER]
        self.assertEqual(self.peer(*playwright, self.who, "load", "ours.json"), "a=1 b=2 c=3 Zoë -\n")
        self.peer(*playwright, self.sign_in, "save", "theirs.json")
        self.assertEqual(self.loaded(), "a=1 b=2 c=3 Zoë -\n")

    def test_agent_browser(self):
        def agent_browser(*words):
            return self.peer(AGENT_BROWSER, *words, HOME=str(self.folder), AGENT_BROWSER_ARGS="--no-sandbox",
                             AGENT_BROWSER_EXECUTABLE_PATH=BROWSER)

        AGENT_BROWSER.chmod(0o755)  # Its install script, which is not run, would do this.
        self.addCleanup(agent_browser, "close")
        agent_browser("state", "load", self.folder / "ours.json")
        agent_browser("open", self.who)
        self.assertEqual(agent_browser("get", "text", "h1"), "a=1 b=2 c=3 Zoë t\n")
        agent_browser("open", self.sign_in)
        agent_browser("state", "save", self.folder / "theirs.json")
        self.assertEqual(self.loaded(), "a=1 b=2 c=3 Zoë t\n")
