"""Errors and warnings, as the text changes."""

import json

from cli.lsp.client import ServerTest, covered


class Diagnostics(ServerTest):
    def marked(self, text, name="script.hag"):
        return [covered(self.texts[name], one["range"]) for one in self.type(text, name)]

    def test_an_error_comes_and_goes(self):
        [error] = self.type("let total = 1\nprint totl + total\n")
        self.assertEqual(error, {"range": {"start": {"line": 1, "character": 6}, "end": {"line": 1, "character": 10}},
                                 "severity": 1, "source": "hag", "message": error["message"]})
        self.assertIn("did you mean `total`?", error["message"])
        self.assertEqual(self.type("let total = 1\nprint total\n"), [])

    def test_columns_count_utf16_units(self):
        for start, end in [("", "\n"), ("\ufeff", "\r\n")]:
            self.assertEqual(self.marked(f'{start}print "😀é日" + größe{end}print "𝒳" + 𝒳y{end}'), ["größe", "𝒳y"])

    def test_each_wrong_statement_has_its_error(self):
        self.assertEqual(self.marked('clik button "a"\nback\nfn f() {\n  print 1 && 2\n}\n'), ["clik", "&&"])

    def test_warnings_are_those_of_hag_check(self):
        script = self.write("script.hag", 'let spare = 1\nwait 2s\nai "sign in"\nwait 1s # allow: fixed-wait\n')
        found = self.type(script.read_text())
        self.assertEqual([(one["severity"], one["code"], one.get("tags")) for one in found],
                         [(2, "unused-name", [1]), (2, "fixed-wait", None), (2, "unlocked-ai-step", None)])
        checked = json.loads(self.hag("check", "--json", script).stdout)["warnings"]
        self.assertEqual([one["message"] for one in found], ["\n".join([one["message"], *one["hints"]]) for one in checked])

    def test_a_new_lock_takes_its_warning_away(self):
        self.assertEqual(len(self.type(self.write("script.hag", 'ai "leave"\n').read_text())), 1)
        self.write("script.hag.lock", 'version 2\n\nai "leave"\n  back\n')
        self.client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": self.uri("script.hag.lock"), "type": 1}])
        self.assertEqual(self.client.diagnostics(self.uri()), [])

    def test_an_import_is_read_from_its_buffer_while_that_is_open(self):
        self.write("my lib/é.hag", "fn old() {}\n")
        self.assertEqual(self.marked('import "my lib/é.hag"\nfresh()\n'), ["fresh"])
        self.type("fn fresh() {}\n", "my lib/é.hag")
        self.assertEqual(self.client.diagnostics(self.uri()), [])
        self.client.notify("textDocument/didClose", textDocument={"uri": self.uri("my lib/é.hag")})
        self.assertEqual(self.client.diagnostics(self.uri("my lib/é.hag")), [])
        self.assertEqual(len(self.client.diagnostics(self.uri())), 1)

    def test_an_error_in_another_file_shows_at_the_import_that_leads_there(self):
        self.write("near.hag", 'import "far.hag"\n')
        self.assertEqual(self.marked('back\nimport "near.hag"\n'), ['"near.hag"'])
        self.type("fn f() {\n  print nobody\n}\n", "far.hag")
        [error] = self.client.diagnostics(self.uri())
        self.assertEqual(covered(self.texts["script.hag"], error["range"]), '"near.hag"')
        self.assertRegex(error["message"], "^far.hag:2: .*`nobody`")
        location = error["relatedInformation"][0]["location"]
        self.assertEqual((location["uri"], covered(self.texts["far.hag"], location["range"])), (self.uri("far.hag"), "nobody"))

    def test_the_settings_are_those_beside_the_script(self):
        self.write("a/hag.json", '{"mcpServers": {"files": {"command": "true"}}}')
        self.assertEqual(self.type("files.read({})\n", "a/script.hag"), [])
        self.assertEqual(len(self.type("files.read({})\n")), 1)
        self.write("a/hag.json", "{")
        self.assertIn("hag.json", self.type("back\n", "a/script.hag")[0]["message"])

    def test_a_buffer_with_no_file_is_checked(self):
        self.client.notify("textDocument/didOpen", textDocument={"uri": "untitled:1", "version": 1, "text": "print x"})
        self.assertEqual(len(self.client.diagnostics("untitled:1")), 1)

    def test_two_hundred_are_shown_at_most(self):
        self.assertEqual(len(self.type("wait 1s\n" * 201)), 200)
