"""The tutorial and the guides are followed word for word, each in one shell.

A block after "Save this as `NAME`" is saved. An `sh` block is run, and must succeed unless a line ends in "# exits with N".
A `text` block straight after an `sh` block is what that prints, apart from timings and the lines that "…" stands for.
Any other block is an illustration, such as a `console` block for a command that needs a person.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from cli.mcp.client import Client
from support import HAG, ROOT, HagTest, environment, free_port
from support.customer import customer
from support.standin import Call, StandIn

BLOCK = re.compile(r"(?:Save this as `([^`]+)`[^\n]*\n\n)?^```(\w+)\n(.*?)^```$(?:\n\n```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)
FAILING = re.compile(r"(?m)^(.*?) +# exits with (\d+)$")
TIMING = re.compile(r" +(\d+ms|\d+\.\d+s)\b")
END_OF_BLOCK = "<end of block>"
GREETING = """
fill label "Your name" with name
click button "Greet"
expect text of role status == "Hello, ${name}!"
"""


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def without_section(page, heading):
    shorter, count = re.subn(rf"(?ms)^### {heading}\n.*?(?=^##)", "", page)
    assert count == 1, heading
    return shorter


def greeter(_request):
    return [Call("run", {"code": GREETING}), Call("done", {"answer": "Greeted.", "body": GREETING})]


class Guides(HagTest):
    def follow(self, page, **variables):
        page = page.replace("8080", port := str(free_port()))
        checkout = self.folder / "checkout"
        shutil.copytree(ROOT / "examples", checkout / "examples")
        (checkout / "build").symlink_to(Path(HAG).parent)
        shutil.copy(ROOT / "action.yml", checkout)
        recording = checkout / "examples/recording.json"
        recording.write_text(recording.read_text().replace("8080", port))

        commands, shown = ["set -e"], []
        for file, language, text, output in BLOCK.findall(page):
            if file:
                commands.append(f"printf %s {shlex.quote(text)} > {file}")
            elif language == "sh":
                commands.append(FAILING.sub(r"status=0; \1 || status=$?; test $status = \2", text) + f"echo '{END_OF_BLOCK}'")
                if text.endswith("&\n"):  # It starts a server, which is up before a reader gets to the next block.
                    commands.append(f"until (: </dev/tcp/127.0.0.1/{port}) 2>/dev/null; do sleep 0.05; done")
                shown.append(output)
            else:
                self.assertNotEqual(language, "text", f"no command comes straight before this output:\n{text}")

        variables["PATH"] = f"{checkout / 'build'}{os.pathsep}{os.environ['PATH']}"
        printed = self.run_shell("\n".join(commands), checkout, variables).split(END_OF_BLOCK)
        self.assertTrue(any(shown))
        for expected, actual in zip(shown, printed[:-1], strict=True):
            parts = [re.escape(part.strip()) for part in re.split(r"(?m)^…$", TIMING.sub("", expected))]
            with self.subTest(shown=expected[:40]):
                self.assertTrue(re.search("(?s)" + ".*".join(parts), TIMING.sub("", actual)), f"shown:\n{expected}\nprinted:{actual}")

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

    def test_tutorial_with_an_api_key(self):
        with StandIn("anthropic", greeter) as model:
            self.follow(without_section(read("tutorial.md"), "Without an API key"), **model.env())
        self.assertEqual(len(model.requests), 1)
        self.assertIn((self.folder / "hello-hag/tests/greet.hag.lock").read_text(), read("tutorial.md"))

    def test_tutorial_without_an_api_key(self):
        self.follow(without_section(read("tutorial.md"), "With an API key"))

    def test_writing_a_script(self):
        self.follow(read("guide/writing.md"))

    def test_using_ai_steps(self):
        with StandIn("anthropic", customer) as model:
            self.follow(read("guide/ai.md"), **model.env())
        self.assertFalse([request for request in model.requests if "return the Brass desk lamp" in request.text])

    def test_working_with_a_coding_agent(self):
        self.follow(page := read("guide/agents.md"))
        agent = Client(self.folder / "with-an-agent", env={"HAG_SECRET_PASSWORD": "open-sesame"})
        self.addCleanup(agent.close)
        agent.run(re.search(r"(?s)```hag\n(.*?)```", page)[1])
        agent.call("save", file="tests/sign-in.hag", test="signs in")
        self.assertEqual(agent.call("test", path="tests"), "1 passed.")
        self.assertIn("Task\nreturn the Stoneware vase", agent.call("test", path="return.hag", update=True))
        agent.call("answer", stop=True)
        agent.run("reload")  # The shop is still served at the session's address.

    def test_writing_tests(self):
        self.follow(read("guide/testing.md"))

    def test_comparing_screenshots(self):
        self.follow(read("guide/screenshots.md"))

    def test_scraping(self):
        self.follow(read("guide/scraping.md"))

    def test_debugging(self):
        self.follow(read("guide/debugging.md"))

    def test_formatting_and_checking(self):
        self.follow(read("guide/checking.md"))

    def test_mapping_a_site(self):
        self.follow(read("guide/maps.md"))

    def test_converting_a_recording(self):
        self.follow(read("guide/converting.md"))

    def test_exporting(self):
        self.follow(read("guide/exporting.md"))

    def test_running_in_ci(self):
        self.follow(read("guide/ci.md"))
        self.assertIn("signs out on a phone", (self.folder / "first-suite/junit.xml").read_text())
