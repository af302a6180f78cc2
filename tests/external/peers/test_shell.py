"""Shell verbs beside agent-browser's, and `hag trace` against the HAR schema."""

import json
import platform
import shutil
import subprocess
from pathlib import Path

from cli.shell import test_watching
from cli.shell.common import ShellTest
from support import environment

HERE = Path(__file__).parent
PEER = HERE / "node_modules/agent-browser/bin" / f"agent-browser-linux-{'x64' if platform.machine() == 'x86_64' else 'arm64'}"
VALIDATE = """require("har-validator").har(JSON.parse(require("fs").readFileSync(0, "utf8")))
  .then(() => console.log("valid"), (error) => console.log(JSON.stringify(error.errors)))"""


class Peers(ShellTest):
    def validate(self, text):
        return subprocess.run(["node", "-e", VALIDATE], cwd=HERE, input=text, capture_output=True, text=True,
                              timeout=120, check=True).stdout.strip()

    def test_a_trace_passes_the_har_schema(self):
        text = test_watching.trace_calls(self, "--bodies").read_text()
        self.assertEqual(self.validate(text), "valid")
        self.assertIn("headersSize", self.validate(text.replace("headersSize", "size")))

    def peer(self, *arguments):
        settings = environment(HOME=str(self.folder), AGENT_BROWSER_ARGS="--no-sandbox",
                               AGENT_BROWSER_EXECUTABLE_PATH=shutil.which("chromium-headless-shell"))
        done = subprocess.run([PEER, *arguments, "--json"], env=settings, capture_output=True, text=True, timeout=120)
        reply = json.loads(done.stdout)
        self.assertTrue(reply["success"], reply)
        return reply["data"]

    def test_the_same_commands_give_what_agent_browser_gives(self):
        # Its install script, which is not run, would do this.
        PEER.chmod(0o755)
        self.addCleanup(self.peer, "close")
        log = ["get", "text", "#log"]
        for command in (["open", f"{self.site.url}/index.html"], ["get", "title"], ["get", "url"], ["get", "html", "#panel"],
                        ["get", "count", "a"], ["get", "attr", "#agree", "type"], ["fill", "#name", "Ada"],
                        ["type", "#name", " L"], ["get", "value", "#name"], ["press", "Enter"], log,
                        ["click", "[data-kind]"], log, ["hover", "#spinner"], log, ["select", "#colours", "r", "b"], log,
                        ["scroll", "down", "300"], ["wait", "--text", "page 300"], log):
            with self.subTest(command):
                ours, theirs = self.data(*command), self.peer(*command)
                self.assertEqual(ours, {name: theirs.get(name) for name in ours})
                self.assertTrue(ours or command[0] != "get")
        ours, theirs = ({(one["role"], one["name"].strip()) for one in ask("snapshot", "-i")["refs"].values()
                         if one["role"] in ("link", "textbox", "checkbox")} for ask in (self.data, self.peer))
        self.assertEqual(ours, theirs)
        self.assertEqual(len(ours), 4)
