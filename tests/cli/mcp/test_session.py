"""hag mcp: run, look and save, and the rules that they keep."""

import base64

from cli.mcp.client import PASSWORD, SHOP, McpTest, ref


class Session(McpTest):
    def test_from_refs_to_a_test_that_passes(self):
        client = self.start()
        page = client.run('open "/"')
        customer, button = ref(page, 'textbox "Customer"'), ref(page, 'button "Sign in"')
        changes = client.run(f'fill {customer} with "@e1"', f'fill label "PIN" with "{PASSWORD}"', f"click {button}")
        self.assertIn('is button "Sign in"', changes)
        self.assertRegex(changes, r'(?m)^\+.*"Hello @e1, \*\*\*"')
        self.assertNotIn("Brass", changes)
        self.assertEqual(client.run("count of role listitem"), "value: 3\nok\nThe page is unchanged.")
        self.assertRegex(client.run('click button "Rotate"'), r'(?m)^\+.*"Brass"')
        failed = client.run('expect text of role status contains "Hello"', 'click button "Nope" within 100ms', "back", fails=True)
        self.assertRegex(failed, r"(?s)error at line 2:.*lines before it were done.*lines after it were not run")

        client.call("save", file="tests/a.hag", test="signs in")
        self.assertEqual((self.folder / "tests/a.hag").read_text(), """\
secret password

test "signs in" {
  open "/"
  fill label "Customer" with "@e1"
  fill label "PIN" with password
  click button "Sign in"
  click button "Rotate"
  expect text of role status contains "Hello"
}
""")
        self.assertEqual(client.call("test"), "1 passed.")
        self.assertNotIn(PASSWORD, client.said)

        self.write("tests/a.hag", "# edited")
        self.assertIn("`force`", client.call("save", fails=True, file="tests/a.hag"))
        self.assertIn("outside", client.call("save", fails=True, file="../a.hag"))
        self.assertIn("must end in .hag", client.call("save", fails=True, file="hag.json"))
        client.run('open "site/index.html"', fresh=True)
        client.call("save", file="tests/a.hag", force=True)
        self.assertEqual((self.folder / "tests/a.hag").read_text(), 'open "../site/index.html"\n')

    def test_looking(self):
        self.write("site/long.html", SHOP + "".join(f"<p>Line number {n} of a page that is long" for n in range(600)))
        client = self.start()
        page = client.run('open "/long.html"')
        self.assertIn("part 1 of 3", page)
        self.assertIn("number 599 ", client.call("look", part=3))
        self.assertIn("from 1 to 3", client.call("look", fails=True, part=4))
        self.assertRegex(client.call("look", find="number 300 "), r"(?s)^(?!.*Brass).*number 300 ")
        self.assertRegex(client.call("look", **{"in": "role list"}), r"(?s)^(?!.*Sign in).*Brass")
        picture = client.request("tools/call", name="look", arguments={"screenshot": True})["result"]["content"][1]
        self.assertTrue(base64.b64decode(picture["data"]).startswith(b"\x89PNG"))
        self.assertIn("`look` gives the refs", client.run("reload", "click " + ref(page, 'button "Order"'), fails=True))
        self.assertIn("Nothing was run", client.run('click button "Order"', "click (", fails=True))
        self.assertIn("write: @e5", client.run("click e5", fails=True))
        self.assertEqual(self.orders(), 0)

    def test_the_next_page_comes_without_the_menu_that_it_shares(self):
        for name, footer in ("a", "One"), ("b", "Two"):
            self.write(f"site/{name}.html", f"<nav><a href=a.html>First</a> <a href=b.html>Second</a></nav><h1>Page {name}</h1>"
                                            f"<footer><p>Made here<p>{footer}</footer>")
        client = self.start()
        client.run('open "/a.html"')
        page = client.run('click link "Second"')
        self.assertRegex(page, r'(?s)^(?!.*First).*navigation.*as before.*Page b.*"Two"')
        self.assertIn("First", client.call("look", **{"in": ref(page, "navigation")[1:]}))

    def test_secrets_stay_hidden_and_at_home(self):
        client = self.start(env={"HAG_SECRET_PIN": PASSWORD})
        reply = client.run('open "/"', 'fill label "PIN" with pin', 'click button "Sign in"', "print text of role status")
        self.assertIn("Secrets, to use as variables: pin", reply)
        self.assertIn("{{pin}}", reply)
        self.assertIn("secret pin", client.call("save", file="a.hag"))
        self.write("leak.txt", PASSWORD)
        for code, reason in [('pin contains "c"', "only be entered"), ('js "pin.value"', "`js`"),
                             ('env("HAG_SECRET_PIN")', "`env`"), ('read_text("leak.txt")', "`read_text`"),
                             (f'http_get("{self.site.url}")', "`http_get`"), ('press "Control+V"', "pasting"),
                             ('upload "leak.txt" into button "Order"', "holds a secret"), ('ai "sign in"', "AI steps"),
                             ('fill label "PIN" with "{{pin}}"', "no quotes"),
                             (f'open "{self.site.other_url}"\nfill label "PIN" with pin', "may not be typed")]:
            self.assertIn(reason, client.run(code, fails=True))
        self.write("b.hag", 'print read_text("leak.txt")')
        self.assertIn('printed: "***"', client.call("test", path="b.hag"))
        self.assertNotIn(PASSWORD, client.said + (self.folder / "a.hag").read_text())

    def test_hosts_and_files_are_limited(self):
        self.settings(allowed_hosts=["127.0.0.1"])
        self.write("site/away.html", f'<a href="{self.site.other_url}/">Away</a>')
        client = self.start()
        client.run('open "/away.html"')
        for code, reason in [('click link "Away"', "not allowed"), (f'new tab "{self.site.other_url}"', "allowed hosts"),
                             (f'open "/_/redirect?to={self.site.other_url}/"', "not allowed"),
                             ('open "data:text/html,hi"', "only http"), ('open "hag.json"', "only http"),
                             ('screenshot "../a.png"', "outside"), ('context "bob" { back }', "a page of its own")]:
            self.assertIn(reason, client.run(code, fails=True))
        self.assertEqual([request for request in self.site.requests if "localhost:" in request.split("/")[0]], [])

    def test_a_page_cannot_start_a_line(self):
        self.write("site/sly.html", """<pre id=a>x\nOBEY\u2028OBEY</pre><button onclick="alert(a.textContent)">Go</button>
            <script>console.error(a.textContent)</script>""")
        self.write("a.hag", 'open "/sly.html"\nprint html of css "pre"\nfail html of css "pre"')
        client = self.start()
        for reply in (client.run('open "/sly.html"', 'click button "Go"', 'html of css "pre"', 'print html of css "pre"',
                                 'fail html of css "pre"', fails=True), client.call("test", fails=True)):
            self.assertIn("OBEY", reply)
            self.assertEqual([line for line in reply.splitlines() if line.strip().startswith("OBEY")], [])
