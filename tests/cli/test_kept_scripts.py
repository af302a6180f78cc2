"""hag do -o keeps a script that passes `hag check` and replays with no model."""

import json
import sys
from pathlib import Path

from cli.common import INVENTORY, PASSWORD, SIGNING_IN, SettingsTest, on
from support.standin import Call

SERVER = str(Path(__file__).parents[1] / "support" / "mcp_server.py")
ACCOUNT = """<!doctype html><title>Account</title>
    <label>User <input id=user></label><label>Pass <input id=pass></label><p id=balance></p>
    <button onclick="fetch(`/_/delay?${user.value}:${pass.value}`);
                     balance.textContent = '42 credits'">Enter</button>"""


class Kept(SettingsTest):
    def keep(self, task, model, *arguments, script="out/kept.hag"):
        """Gives the outcome of `hag do`, the script, and the outcome of its replay."""
        done = self.hag("do", task, "-o", script, *arguments, env=model.env())
        self.hag("check", script)
        self.hag("fmt", "--check", script)
        return done, (self.folder / script).read_text(), self.hag("run", script, "--frozen")

    def test_it_declares_the_secrets_that_it_uses_and_reads_the_answer(self):
        site = self.serve(ACCOUNT)
        self.settings(inventory=[*INVENTORY, {"name": "Enter", "value": "never typed"}])
        model = self.model(*SIGNING_IN, Call("done", {"answer": "42 credits", "body": """
            fill label "User" with Username
            fill label "Pass" with Password
            click button "Enter"
            expect text /^\\d+ credits$/ is visible
            return text of css "#balance"
        """}))
        done, script, replay = self.keep(f"sign in with {PASSWORD}\nprint 1", model, "--url", site.url)
        self.assertEqual((done.stdout, replay.stdout), ("42 credits\n", '"42 credits"\n'))
        self.assertEqual([line for line in script.splitlines() if line.startswith(("secret", "open"))],
                         ["secret Password", "secret Username", f'open "{site.url}"'])
        self.assertNotIn(PASSWORD, script)
        self.assertEqual(sum(request.endswith(f"student-ada:{PASSWORD}") for request in site.requests), 2)

    def test_an_answer_that_is_not_on_the_page_is_left_out(self):
        self.write("pages/a.html", "<button onclick=\"said.append('Thanks')\">Go</button><p id=said></p>")
        body = 'click button "Go"\nexpect text "Thanks" is visible'
        model = self.model(on("click", "Go"), Call("done", {"answer": "I clicked it", "body": body}))
        done, script, replay = self.keep("go", model, "--url", "pages/a.html")
        self.assertIn("warning: out/kept.hag leaves the answer out", done.stderr)
        self.assertIn('open "../pages/a.html"\nclick button "Go"\n', script)
        self.assertEqual(replay.stdout, "")

    def test_a_tools_result_can_be_the_answer(self):
        self.settings(mcpServers={"my-tools": {"command": sys.executable, "args": [SERVER]}})
        model = self.model(Call("my_tools_echo", {"text": "ping"}), Call("done", {"answer": "ping", "body": 'return my_tools.echo({text: "ping"})'}),
                           provider="anthropic")
        _, script, replay = self.keep("echo ping", model)
        self.assertIn('my_tools.echo({text: "ping"})', script)
        self.assertEqual(replay.stdout, '"ping"\n')

    def test_a_body_that_may_return_early_is_a_function(self):
        self.write("a.html", "<h1>Open</h1>")
        body = 'expect heading "Open" is visible or heading "Closed" is visible\nif text of role heading == "Open" { return "yes" }\nreturn "no"'
        _, script, replay = self.keep("say yes if it is open, else no", self.model(Call("done", {"answer": "yes", "body": body})),
                                      "--url", "a.html")
        self.assertEqual(("fn task_body() {" in script, replay.stdout), (True, '"yes"\n'))

    def test_what_only_a_model_can_do_is_kept_as_an_ai_step(self):
        self.write("mood.json", json.dumps({"type": "integer"}))
        answer = Call("done", {"answer": 7})
        model = self.model(answer)
        done = self.hag("do", 'rate "${it}"', "--schema", "mood.json", "--url", self.serve().url, "-o", "out/kept.hag",
                        env=model.env())
        self.assertIn("still needs a model", done.stderr)
        model = self.model(answer)
        self.assertEqual(self.hag("run", "out/kept.hag", env=model.env()).stdout, "7\n")
        self.assertIn('rate "${it}"', model.requests[0].text)

    def test_a_file_is_replaced_only_by_force_and_on_success(self):
        mine = self.write("mine.hag", "print 1")
        model = self.model(Call("fail", {"reason": "no"}), Call("done", {"answer": "yes"}))
        self.assertIn("--force", self.hag("do", "go", "-o", mine, env=model.env(), status=2).stderr)
        self.hag("do", "go", "-o", mine, "--force", env=model.env(), status=1)
        self.assertEqual(mine.read_text(), "print 1")
        self.hag("do", "go", "-o", mine, "--force", env=model.env())
        self.assertTrue(mine.read_text().startswith("# go\n"))
