"""hag export, and the verbs that a model does."""

import json

from codegen.test_replay import PASSWORD, RECEIPT, SITE
from cli.shell.common import ShellTest
from support.snapshot import read_page
from support.standin import Call, StandIn


class Checkout(ShellTest):
    site_folder = SITE

    def on(self, verb, label, *rest):
        [ref] = self.refs(label)
        return self.hag(verb, ref, *rest)

    def test_the_checkout_replays_to_the_same_receipt(self):
        self.open()
        self.on("fill", 'textbox "Username"', "demo")
        self.assertNotIn(PASSWORD, self.on("fill", 'textbox "Password"', PASSWORD).stderr)
        self.on("click", 'button "Sign in"')
        self.hag("type", "#query", "lamp")
        self.hag("press", "Enter")
        self.hag("wait", "--text", "20 results")
        self.on("click", 'button "Choose Lamp 17"')
        self.hag("select", "//select", "Express")
        self.hag("tick", "role=checkbox", "name=Gift wrap")
        self.hag("untick", "#news")
        self.hag("click", "#nothing", "--timeout", "50", status=1)
        self.hag("fill", 'label "Note"', 'Ring "twice" – café')
        self.hag("hover", "text*=policy")
        self.on("fill", 'textbox "City"', "Springfield")
        self.on("click", 'button "Save address"')
        self.on("click", 'button "Place order"')
        self.assertEqual(self.out("get", "text", "#summary", "--keep"), RECEIPT)
        self.hag("export", "-o", "out/checkout.hag")
        script = (self.folder / "out/checkout.hag").read_text()
        self.assertEqual(self.out("export") + "\n", script)
        self.hag("fmt", "--check", "out/checkout.hag")
        self.assertIn("--force", self.hag("export", "-o", "out/checkout.hag", status=2).stderr)
        self.hag("close")

        self.assertIn('click button "Place order"\n', script)
        self.assertNotRegex(script, f"@e|xpath|#nothing|{PASSWORD}")
        self.assertEqual(self.out("run", "out/checkout.hag", "--frozen", env={"HAG_SECRET_PASSWORD": PASSWORD}), RECEIPT)


class Export(ShellTest):
    def test_a_password_is_never_written_however_it_is_typed(self):
        word = "h0rse+bat&ery"
        ways = {"fill": [["fill", "[name=word]", word]],
                "focus": [["focus", "[name=word]"], ["type", word]],
                "keys": [["type", "[name=word]", word[:-3]], *(["press", key] for key in word[-3:])],
                "shown": [["fill", "[name=shown]", word]],
                "named": [["fill", "[name=user]", "--secret", "key"]]}
        for way, steps in ways.items():
            with self.subTest(way):
                self.hag("trace", "--bodies")
                self.open("login.html")
                said = "".join(self.hag(*step, env={"HAG_SECRET_KEY": word}).stderr for step in steps)
                self.hag("click", "text=Sign in")
                self.assertIn("=***", self.out("get", "text", "#fields", "--keep"))
                self.hag("trace", "stop", "trace.har")
                script = self.out("export")
                self.assertNotRegex(said + script + (self.folder / "trace.har").read_text(), 'h0rse|"y"')
                self.hag("close")
                [name] = (line.split()[1] for line in script.splitlines() if line.startswith("secret "))
                self.assertIn("=***", self.run_script(script, env={f"HAG_SECRET_{name.upper()}": word}).stdout)

    def test_a_password_that_is_pressed_key_by_key_is_learnt_as_the_field_has_it(self):
        self.open("login.html")
        self.hag("focus", "[name=word]")
        for key in "Shift+h", "Digit0", "KeyR", "x", "Backspace", "Space", "s", "Shift+Digit1":
            self.hag("press", key)
        self.assertEqual(self.out("get", "value", "[name=word]"), "***")
        steps = [line for line in self.out("export").splitlines() if line.startswith(("press", "type"))]
        self.assertEqual(steps, ["type password"])

    def test_files_are_named_as_the_script_sees_them(self):
        self.write("data/a.txt", "a")
        self.open()
        self.hag("upload", "#files", "a.txt", cwd=self.folder / "data")
        [log] = (ref for ref, one in self.data("snapshot")["refs"].items() if one["role"] == "status")
        self.hag("get", "text", f"@{log}", "--keep")
        self.assertIn('print text of css "#log"', self.out("export"))
        self.hag("export", "-o", "scripts/upload.hag")
        self.assertIn('"../data/a.txt"', (self.folder / "scripts/upload.hag").read_text())
        self.assertEqual(self.out("run", "scripts/upload.hag"), "a.txt")

    def test_what_a_model_did_replays_without_one(self):
        def answer(request):
            page = read_page(request.text)
            if request.tools:
                if "checked" in (box := page.one("checkbox", "Agree")).states:
                    return Call("done", {"answer": "agreed", "body": 'check label "Agree"'})
                return Call("check", {"ref": box.ref, "checked": True})
            if "submit it" in request.text:
                return {"action": "click", "ref": page.one("button", "Submit").ref, "text": "",
                        "body": 'click button "Submit"\nexpect text of css "#log" == "clicked"'}
            if "how many" in request.text:
                return {"answer": {"links": len(page.all("link"))}, "found": True,
                        "body": 'expect role link is visible\nreturn {links: count of role link}'}
            return {"reason": "it is there", "answer": True}

        self.open("index.html?still")
        self.assertIn("OPENAI_API_KEY", self.hag("ask", "it is a workbench", status=3).stderr)
        self.write("links.json", json.dumps({"type": "object", "properties": {"links": {"type": "integer"}}}))
        with StandIn("compatible", answer) as model:
            self.assertIn('click button "Submit"', self.hag("perform", "submit it", env=model.env()).stderr)
            self.assertEqual(self.out("ai", "agree to it", env=model.env()), "agreed")
            self.assertEqual(self.out("ask", "it is a workbench", env=model.env()), "true")
            self.assertEqual(self.data("extract", "how many links", "--schema", "links.json", env=model.env()),
                             {"answer": {"links": 2}})
            self.hag("get", "text", "#log", "--keep")
            script = self.out("export")
            self.assertIn('task "agree to it" {\n  check ', script)
            self.assertEqual(self.run_script(script, "--frozen").stdout, "agree true\n")

            self.hag("extract", "how many links", "--schema", "links.json", "--keep", env=model.env())
            self.assertEqual(self.run_script(self.out("export"), "--frozen").stdout, 'agree true\n{"links":2}\n')
