"""hag mcp: running tests, and the agent as the model of their AI steps."""

import time

from cli.mcp.client import PASSWORD, SHOP, McpTest

ORDER = 'fill label "Customer" with name\nclick button "Order"\n'
PROOF = 'expect text "Order placed" is visible'


class Runs(McpTest):
    def done(self, client, body, **options):
        return client.call("answer", tool="done", input={"answer": "ok", "body": body}, **options)

    def test_a_failure_comes_with_its_evidence(self):
        self.write("tests/a.hag", """
            secret pin
            test "passes" { open "/" }
            test "fails" {
              open "/"
              fill label "PIN" with pin
              click button "Sign in"
              click button "Order"
              expect text "Thanks" is visible within 100ms
            }""")
        client = self.start(env={"HAG_SECRET_PIN": PASSWORD})
        self.assertRegex(client.call("test", fails=True),
                         r'(?s)^failed: tests/a.hag:3 "fails".*Last steps.*200 POST.*Order placed.*1 failed, 1 passed')
        self.assertEqual(client.call("test", path="tests/a.hag:2"), "1 passed.")
        self.assertNotIn(PASSWORD, client.said)
        self.write("tests/b.hag", "clik")
        self.assertRegex(client.call("test", fails=True), r"(?s)tests/b.hag:1.*nothing was run")
        self.assertIn("outside", client.call("test", fails=True, path=".."))

    def test_a_body_is_checked_locked_and_repaired_with_no_effect_twice(self):
        self.settings(timeout="2s", retries=0)
        self.write("a.hag", 'param name = "Ada"\nopen "/"\nai "order for ${name}"')
        lock = self.folder / "a.hag.lock"
        client = self.start()
        self.assertIn('a.hag:3: ai "order for ${name}": no body', client.call("test", list=True))
        self.assertEqual(self.site.requests, [])

        question = client.call("test", update=True)
        for part in "order for Ada", 'name = "Ada"', "Rules, which are checked", 'button "Order"':
            self.assertIn(part, question)
        self.assertIn("under way", client.call("test", fails=True))
        self.assertIn("no refs", client.run("click @e5", fails=True))
        self.assertIn("`done` takes", client.call("answer", fails=True, tool="done", input={"code": ""}))
        self.assertRegex(client.run(ORDER), r"(?s)^(?!.*Rules, which).*Order placed")
        self.assertIn("Rules, which are checked", client.call("look"))
        self.assertRegex(client.call("look", find="placed"), r"(?s)^(?!.*Rules, which).*Order placed")
        for wrong in ORDER, ORDER + 'expect heading "Lamps" is visible', PROOF, ORDER + 'js "1"':
            self.assertIn("the body cannot be kept", self.done(client, wrong))
            self.assertFalse(lock.exists())
        self.assertRegex(self.done(client, ORDER + PROOF), r"(?s)locked: a.hag:3.*1 passed")
        self.assertIn("@element", lock.read_text())
        self.assertEqual(self.orders(), 1)
        self.hag("run", "a.hag", "--frozen", "--param", "name=Bo")

        self.write("site/index.html", SHOP.replace("Order placed", "Thank you"))
        self.assertRegex(client.call("test", fails=True), r'a.hag:3: ai "order for \$\{name\}": broken')
        before, orders = lock.read_text(), self.orders()
        self.assertIn("Do not repeat what it did", client.call("test", update=True))
        self.assertIn("must not be repeated", client.run('click button "Order"'))
        self.assertIn("cannot be kept", self.done(client, ORDER + PROOF))
        self.assertEqual(lock.read_text(), before)
        self.assertIn("locked", self.done(client, ORDER + 'expect text "Thank you" is visible'))
        self.assertEqual(self.orders(), orders + 1)
        self.assertEqual(client.call("test"), "1 passed.")

    def test_a_reading_and_a_run_that_is_stopped(self):
        self.write("a.hag", 'open "/"\nprint extract "the heading"\nlet said = ask "the shop is idle" within 2s\nperform "order"')
        client = self.start()
        self.assertIn("`input` is: {answer, found: boolean", client.call("test", update=True))
        self.assertIn("has no tools", client.run("back", fails=True))
        reading = {"answer": "Lamps", "found": True}
        self.assertIn("cannot be kept", client.call("answer", input=reading | {"body": 'return "Lamps"'}))
        self.assertRegex(client.call("answer", input=reading | {"body": "return text of role heading"}),
                         r'(?s)locked: a.hag:2.*printed: "Lamps".*the shop is idle')
        time.sleep(2.2)  # The agent's thinking counts against no limit.
        self.assertRegex(client.call("answer", input={"reason": "", "answer": True, "needs_model": "it takes judgement"}),
                         r"(?s)not locked: a.hag:3.*paused")
        self.assertRegex(client.call("answer", stop=True), r'(?s)1 interrupted.*a.hag:4: perform "order": no body')
        self.assertEqual(self.orders(), 0)

    def test_a_body_in_the_script_that_needed_help_is_not_taken_for_mended(self):
        self.write("a.hag", 'open "/"\nai "order" { click button "Buy" within 100ms }')
        client = self.start()
        client.call("test", update=True)
        self.assertIn("mend it there", client.call("answer", tool="done", input={"answer": "ok"}))
