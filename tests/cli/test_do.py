"""hag do."""

import json
import os
import pty
import signal
import subprocess

from cli.common import DONE, SettingsTest
from support import HAG, environment
from support.standin import Call


class Do(SettingsTest):
    def setUp(self):
        super().setUp()
        self.site = self.serve()

    def test_each_spelling(self):
        model = self.model()
        for spelling in ([], ["-c"], ["--command"], ["--objective"]):
            done = self.hag("do", *spelling, "look around", "--url", self.site.url, env=model.env() | {"CI": "true"})
            self.assertEqual(done.stdout, "finished\n")
            self.assertRegex(done.stderr, r"; 1 model call, \d+ tokens in")
            self.assertIn("look around", model.requests[-1].text)
            self.assertIn('button "Enter"', model.requests[-1].text)

    def test_a_schema_gives_checked_json(self):
        self.write("schema.json", json.dumps(
            {"type": "object", "properties": {"count": {"type": "integer", "minimum": 2}}, "required": ["count"]}))
        model = self.model(*(Call("done", {"answer": {"count": count}}) for count in (1, 2)))
        done = self.hag("do", "count", "--schema", "schema.json", "-q", env=model.env())
        self.assertEqual((json.loads(done.stdout), done.stderr), ({"count": 2}, ""))

    def test_failures(self):
        model = self.model(Call("fail", {"reason": "no such shop"}))
        done = self.hag("do", "buy", env=model.env(), status=1)
        self.assertEqual(done.stdout, "")
        self.assertIn("no such shop", done.stderr)
        model = self.model(Call("wait", {"seconds": 0.01}))
        done = self.hag("do", "buy", "--maxIterations", "1", env=model.env(), status=1)
        self.assertIn("allow more with --max-task-steps", done.stderr)
        self.assertIn("OPENAI_API_KEY", self.hag("do", "buy", status=3).stderr)

    def test_wrong_calls_cost_nothing(self):
        model = self.model()
        self.write("broken.json", "{")
        for arguments, said in (([], "no task is given"),
                                (["a", "-c", "b"], "more than one task"),
                                (["a", "--schema", "broken.json"], "broken.json is not JSON"),
                                (["a", "--schema", "none.json"], "none.json"),
                                (["a", "--within", "soon"], "--within needs a duration"),
                                (["a", "--url", "/cart"], "--base-url")):
            self.assertIn(said, self.hag("do", *arguments, env=model.env(), status=2).stderr)
        self.assertEqual(model.posts, 0)

    def on_a_terminal(self, model):
        """Gives the process, and a function that waits for a question and answers it."""
        keyboard, terminal = pty.openpty()
        process = subprocess.Popen([HAG, "do"], cwd=self.folder, env=environment(**model.env()), stdin=terminal,
                                   stderr=terminal, stdout=subprocess.PIPE, text=True)
        os.close(terminal)
        self.addCleanup(lambda: (process.kill(), process.communicate(), os.close(keyboard)))

        def answer(question, line):
            shown = b""
            while question.encode() not in shown:
                shown += os.read(keyboard, 4096)
            os.write(keyboard, line.encode())

        return process, answer

    def test_a_terminal_is_asked_for_what_is_missing(self):
        model = self.model(DONE)
        process, answer = self.on_a_terminal(model)
        answer("Task: ", "look around\n")
        answer("Start URL", self.site.url + "\n")
        self.assertEqual((process.stdout.read(), process.wait(60)), ("finished\n", 0))
        self.assertIn("look around", model.requests[0].text)
        self.assertIn('button "Enter"', model.requests[0].text)

    def test_a_question_can_be_left(self):
        process, answer = self.on_a_terminal(self.model())
        answer("Task: ", "\x04")
        self.assertEqual(process.wait(60), 2)
        process, answer = self.on_a_terminal(self.model())
        answer("Task: ", "")
        process.send_signal(signal.SIGINT)
        answer("", "\n")  # The signal may have come before the read began.
        self.assertEqual(process.wait(60), 130)
