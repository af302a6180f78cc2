"""Commands, flags, environment variables and exit statuses stay as they are."""

import re
import signal
import subprocess

from compat.common import HERE
from cli.shell.common import ShellTest
from support import HAG, HagTest, environment


def promised():
    """Each command's words, and its flags."""
    groups = {}
    for head, listed in re.findall(r"(?m)^(\w.*?):(?= |$)(.*(?:\n .*)*)", (HERE / "commands.txt").read_text()):
        flags = [flag for word in listed.split() for flag in groups.get(word, [word])]
        if head.isupper():
            groups[head] = flags
        else:
            yield head.split(), flags


class Flags(ShellTest):
    def test_each_command_takes_its_operands_and_flags(self):
        """Each line ends in a mistake, so that nothing runs. It must be the first that hag finds."""
        commands = list(promised())
        self.assertGreater(len(commands), 60)
        for words, flags in commands:
            with self.subTest(" ".join(words)):
                # Were its flag to stop taking a value, `--value` would be the first mistake.
                given = [word for flag in flags for word in ([flag[:-1], "--value"] if flag.endswith("=") else [flag])]
                if "--session=" in flags:
                    done = self.hag(*words, *given, "--session", "no/name", status=2)
                    self.assertIn("cannot name a session", done.stdout + done.stderr)
                else:
                    self.assertIn("unknown option `--mistake`", self.hag(*words, *given, "--mistake", status=2).stderr)

    def test_a_verb_answers_in_json(self):
        self.open(env={"HAG_SESSION": "named"})
        self.assertEqual(self.data("get", "url", "--session", "named"), {"url": f"{self.site.url}/index.html"})


class Statuses(HagTest):
    def test_each(self):
        self.assertRegex(self.hag("--version").stdout, r"^hag \d+\.\d+\.\d+\n")
        self.assertIn("run", self.hag("--help").stdout)
        self.assertEqual(self.run_script('print "a"\noutput "b"').stdout, 'a\n"b"\n')
        self.run_script('fail "a step failed"', status=1)
        self.run_script("print unknown", status=2)
        self.hag("check", "script.hag", status=2)
        self.hag("run", "missing.hag", status=2)
        self.hag("no-such-command", status=2)
        self.run_script('open "about:blank"', "--browser", "./missing", status=3)
        self.run_script('test "a" { fail "1" }\ntest "b" { open "about:blank" }', "--browser", "./missing", status=3)

    def test_interrupted(self):
        with subprocess.Popen([HAG, "run", "--quiet", self.write("script.hag", "print 1\nwait 10m")], cwd=self.folder,
                              env=environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(60), 130)


class Variables(HagTest):
    def test_each_is_read(self):
        """hag names the variable, or its value, when it cannot use it."""
        for name in "HAG_TIMEOUT HAG_ENGINE HAG_HEADERS HAG_HTTP_AUTH HDR_HEADLESS SELENIUM_REMOTE_CAPABILITIES".split():
            with self.subTest(name):
                self.assertIn(name, self.run_script("", env={name: "wrong"}, status=2).stderr)
        self.assertIn("./missing", self.run_script('open "about:blank"', env={"HAG_BROWSER": "./missing"}, status=3).stderr)
        for name in "HAG_MODEL", "HDR_AGENT_PROVIDER":
            self.assertIn("nobody", self.run_script('ai "look"', env={name: "nobody"}, status=2).stderr)
        self.run_script('ai "look"', env={"CI": "true"}, status=1)
