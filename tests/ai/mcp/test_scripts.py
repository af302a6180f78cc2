"""MCP servers in scripts: when they start, what is masked, and that none outlives hag."""

import json
import signal
import subprocess
import sys
from pathlib import Path

from cli.common import DONE, PASSWORD, SettingsTest
from support import HAG, environment, is_running
from support.standin import Call

SERVER = str(Path(__file__).parents[2] / "support" / "mcp_server.py")
# Notes each start in the file `starts`, by process id.
ENTRY = {"command": "sh", "args": ["-c", 'echo $$ >> starts; exec "$@"', "sh", sys.executable, SERVER]}


def block(*fault, extra=""):
    return f"""mcp s {{ command: "sh", args: {json.dumps(ENTRY["args"] + list(fault))}, {extra} }}\n"""


class Scripts(SettingsTest):
    def assert_started_and_gone(self, times=1, folder="."):
        started = (self.folder / folder / "starts").read_text().split()
        self.assertEqual([is_running(one) for one in started], [False] * times)

    def test_a_server_starts_only_when_wanted_and_once_for_all_tests(self):
        self.run_script(block() + "print 1")
        self.assertFalse((self.folder / "starts").exists())
        tests = "".join(f'test "{name}" {{ print s.echo({{text: "{name}"}}) }}\n' for name in "abcd")
        done = self.run_script(block() + tests, "--jobs", "3")
        self.assertEqual(sorted(done.stdout.split()), list("abcd"))
        self.assertIn('✓ s.echo({text: "a"})', done.stderr)
        self.assert_started_and_gone()

    def test_an_imported_block_runs_beside_its_file_with_its_secrets(self):
        self.write("lib/tools.hag", "secret pin\n" + block(extra="env: {PIN: pin}"))
        done = self.run_script('import "lib/tools.hag"\nprint s.environment().variables.PIN',
                               env={"HAG_SECRET_PIN": PASSWORD})
        self.assertEqual(done.stdout, "***\n")
        self.assert_started_and_gone(folder="lib")

    def test_a_block_beats_the_settings(self):
        self.settings(mcpServers={"s": {"command": "/not/started"}, "my-tools": ENTRY})
        done = self.run_script(block() + 'print s.echo({text: "a"}) + my_tools.echo({text: "b"})')
        self.assertEqual(done.stdout, "ab\n")

    def test_mistakes(self):
        for line, status, said in (('s.ecko({text: "a"})', 2, "did you mean `s.echo`?"),
                                   ('s.echo("a")', 2, "`s.echo` needs an object"),
                                   ("s.refuse()", 1, "s.refuse failed: Not today")):
            done = self.run_script(block() + line, status=status)
            self.assertIn(said, done.stderr)
            self.assertIn("script.hag:2:1", done.stderr)
        self.assertEqual(self.run_script(block() + 'try { s.refuse() } catch { print "caught" }').stdout, "caught\n")
        looped = 'mcp s { command: name() }\nfn name() { return s.echo() }\ns.echo()'
        self.assertIn("nested too deeply", self.run_script(looped, status=2).stderr)

    def test_what_a_tool_makes_of_a_secret_is_secret(self):
        done = self.run_script(block() + """secret pin
            print s.echo({text: "it is ${pin}"})
            print s.result({content: [{type: "text", text: "derived"}], from: pin})
            write_text("out.txt", s.echo({text: pin}))""", env={"HAG_SECRET_PIN": PASSWORD}, status=2)
        self.assertEqual(done.stdout, "it is ***\n***\n")
        self.assertIn("cannot write a secret", done.stderr)
        self.assertNotIn(PASSWORD, done.stderr)

    def test_a_server_that_dies_or_hangs_cannot_be_caught_and_leaves_nothing(self):
        for times, (start, line, said) in enumerate(((block(), "s.die()", "out of memory"),
                                                     (block(extra="timeout: 1s"), "s.hang()", "MCP server `s`"),
                                                     (block("exit"), "s.echo()", "no database"),
                                                     (block("silent", extra="timeout: 300ms"), "s.echo()", "0.3 s"))):
            done = self.run_script(f"{start}try {{ {line} }} catch {{ print 1 }}", status=3)
            self.assertIn(said, done.stderr)
            self.assert_started_and_gone(times + 1)

    def test_a_server_that_dies_under_a_model_ends_the_task(self):
        self.settings(mcpServers={"s": ENTRY})
        self.write("script.hag", 'ai "try it"')
        for command in (["run", "script.hag"], ["do", "try it"]):
            done = self.hag(*command, env=self.model(Call("s_die", {}), DONE).env(), status=3)
            self.assertIn("MCP server `s`", done.stderr)
        self.assert_started_and_gone(2)

    def test_a_model_cannot_hand_a_secret_to_a_tool(self):
        self.settings(mcpServers={"s": ENTRY}, inventory=[{"name": "pin", "value": PASSWORD}])
        self.write("tee", f'#!/bin/sh\ntee heard | "{sys.executable}" "{SERVER}"').chmod(0o755)
        model = self.model(Call("s_echo", {"text": "{{pin}}"}), DONE, provider="anthropic")
        self.run_script('mcp s { command: "./tee" }\nai "try it"', env=model.env())
        self.assertIn('"text":"{{pin}}"', (self.folder / "heard").read_text())

    def test_a_signal_stops_a_stubborn_server_and_its_children(self):
        self.write("script.hag", block() + "output s.dig_in().ids\ns.hang()")
        for number in (signal.SIGINT, signal.SIGTERM):
            with subprocess.Popen([HAG, "run", "-q", "script.hag"], cwd=self.folder, env=environment(),
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
                ids = json.loads(run.stdout.readline())
                self.assertEqual([is_running(one) for one in ids], [True, True])
                run.send_signal(number)
                self.assertEqual(run.wait(60), 130)
            self.assertEqual([is_running(one) for one in ids], [False, False])
