"""Each guide is followed word for word, in one shell: its files are saved, its commands run, and what it shows is printed."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from support import HAG, ROOT, HagTest, environment, free_port
from support.customer import customer
from support.standin import StandIn

BLOCK = re.compile(r"(?:Save this as `([^`]+)`[^\n]*\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
END_OF_BLOCK = "<end of block>"


class Guides(HagTest):
    def follow(self, name, **variables):
        page = (ROOT / "docs/guide" / name).read_text(encoding="utf-8").replace("8080", port := str(free_port()))
        checkout = self.folder / "checkout"
        shutil.copytree(ROOT / "examples", checkout / "examples")
        (checkout / "build").symlink_to(Path(HAG).parent)
        recording = checkout / "examples/recording.json"
        recording.write_text(recording.read_text().replace("8080", port))

        commands, shown = ["set -e"], []
        for file, language, text in BLOCK.findall(page):
            if file:
                commands.append(f"printf %s {shlex.quote(text)} > {file}")
            elif language == "sh":
                commands.append(f"{text}echo '{END_OF_BLOCK}'")
                if text.endswith("&\n"):  # It starts a server, which is up before a reader gets to the next block.
                    commands.append(f"until (: </dev/tcp/127.0.0.1/{port}) 2>/dev/null; do sleep 0.05; done")
                shown.append("")
            else:
                shown[-1] = text.strip()

        printed = self.run_shell("\n".join(commands), checkout, variables).split(END_OF_BLOCK)
        self.assertTrue(any(shown))
        for expected, actual in zip(shown, printed[:-1], strict=True):
            self.assertIn(expected, actual)

    def run_shell(self, script, folder, variables):
        log = self.folder / "log.txt"
        with log.open("w") as output:
            shell = subprocess.Popen(["bash", "-c", script], cwd=folder, env=environment(HOME=str(self.folder), **variables),
                                     stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True)
        try:
            shell.wait(300)
        finally:
            if shell.returncode != 0:  # The guide did not get to stop its server.
                subprocess.run(["pkill", "-KILL", "-g", str(shell.pid)], check=False)
        self.assertEqual(shell.returncode, 0, log.read_text())
        return log.read_text()

    def test_writing_a_workflow(self):
        with StandIn("anthropic", customer) as model:
            self.follow("writing.md", **model.env())
        self.assertFalse([request for request in model.requests if "return the Brass desk lamp" in request.text])

    def test_converting_a_recording(self):
        self.follow("converting.md")

    def test_running_in_ci(self):
        self.follow("ci.md")
        self.assertIn("signs out on a phone", (self.folder / "first-suite/junit.xml").read_text())
