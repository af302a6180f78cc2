"""hag check: its warnings, several errors in one pass, --strict and --json."""

import json
import re
import textwrap

from ai.lock.common import HEAD
from support import HagTest


class CheckTest(HagTest):
    def findings(self, source, status=0):
        self.write("a.hag", source)
        done = self.hag("check", "--json", "a.hag", status=status)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def marked_lines(self, source):
        return [number for number, line in enumerate(textwrap.dedent(source).lstrip("\n").splitlines(), 1)
                if line.endswith("#!")]

    def assert_warns(self, name, source):
        """The lines that end in `#!` have this warning, and no others do."""
        found = [warning["line"] for warning in self.findings(source)["warnings"] if warning["name"] == name]
        self.assertEqual(found, self.marked_lines(source))

    def assert_errors(self, source):
        self.assertEqual([error["line"] for error in self.findings(source, status=2)["errors"]], self.marked_lines(source))


class Warnings(CheckTest):
    def test_fixed_wait(self):
        self.assert_warns("fixed-wait", """
            wait 2s  #!
            wait until true within 2s
            fn pause(time) { wait time }  #!
            """)

    def test_absolute_xpath(self):
        self.assert_warns("absolute-xpath", """
            click xpath "/html/body/div[2]/a"  #!
            click xpath '(//body/div/a)[1]'  #!
            print text of xpath "/html/body/ul/li[${1 + 1}]"  #!
            click xpath "/html/body/a" | link "Next"  #!
            click link "Next" | xpath "/html/body/a"
            click xpath "//a[@href='/html/body']"
            click xpath "/html/body//a[@rel='next']"
            print text of xpath "/html/body"
            """)

    def test_literal_password(self):
        self.assert_warns("literal-password", """
            secret password
            param admin_password = "hunter2"  #!
            let account = {user: "ada", apiKey: "hunter2"}  #!
            fill label "Password" with "hunter2"  #!
            fill css "input[type=password]" first with 'hunter2'  #!
            type "hunter2" into textbox /passwort/i  #!
            click placeholder "Password"
            type "hunter2"  #!
            open "https://ada:hunter2@shop.test/"  #!
            ai "sign in as ada with the password hunter2"  #!
            fn sign_in(user, pwd) {}
            sign_in("ada", "hunter2")  #!
            sign_in("ada", password)
            fill label "Password" with password
            fill label "Password" with ""
            fill label "Password hint" with "my cat"
            fill label "Email" in form "Reset password" with "ada@shop.test"
            let password_field = "#pw"
            open "https://ada:${password}@shop.test:8080/"
            ai "open the password reset page, and sign in with the password ${password}"
            """)

    def test_a_literal_password_is_followed_through_variables(self):
        self.assert_warns("literal-password", """
            param pw = "hunter2"
            let chosen = "hunter2"
            let copy = chosen
            let field = label "Password"
            let old_password = "hunter2"  #!
            fill field with old_password
            fill label "Password" with pw  #!
            fill field with copy  #!
            fill field with copy  # allow: literal-password
            let typed = env("TYPED")
            if true { let typed = "lamp" }
            fill field with typed
            fill label "Password" with 123456  #!
            fill css "#pass" with "hunter2"  #!
            open "https://shop.test/?api_key=abcdef123456"  #!
            let entry = "ada"
            fn sign_in(entry) { fill field with entry }
            """)

    def test_what_leads_to_a_password_is_none(self):
        self.assert_warns("literal-password", r"""
            let selectors = {user: "#user", password: "#password", new_password: "input[name=pwd]"}
            let reset_password = "/reset-password"
            let old_password = "#hunter2"  #!
            type "\n" into label "Password"
            fill label "Boarding pass" with "AB123"
            fill css "#boarding-pass" with "AB123"
            let new_password = "#MyPassw0rd!"  #!
            """)

    def test_no_warning_repeats_a_password(self):
        self.write("a.hag", 'let pwd = "hunter2"\nai "type hunter2"\nfill xpath "/html/body/a[@id=\'password\']" with "hunter2"')
        for flags in [], ["--json"]:
            done = self.hag("check", "a.hag", *flags)
            self.assertEqual((done.stdout + done.stderr).count("literal-password"), 2)
            self.assertNotIn("hunter2", done.stdout + done.stderr)

    def test_unused_name(self):
        self.assert_warns("unused-name", """
            param idle = 1  #!
            secret key  #!
            schema Spare { a: string }  #!
            schema Inner { a: string }
            let shadowed = 1  #!
            let only_set = 1  #!
            only_set = 2
            let _meant = 1
            fn never() {}  #!
            fn add(a, b) { return a + later }  #!
            action tool(ignored: Inner) "A tool" {}
            let later = 2
            for turn in range(2) {
              let shadowed = add(1, 2)
              try { print "${shadowed}" } catch problem {}
            }
            """)

    def test_what_others_may_use_is_not_unused(self):
        self.assert_warns("unused-name", "schema Item { a: string }\nfn for_importers() {}")
        self.assert_warns("unused-name", 'secret password\nai "sign in"')

    def test_a_function_that_a_checked_file_imports_is_not_unused(self):
        self.write("lib/sign-in.hag", 'fn sign_in() { back }\ntest "t" { back }')
        self.write("tests/a.hag", 'import "../lib/sign-in.hag"\nsign_in()')
        self.hag("check", "--strict", "lib", "tests")
        self.hag("check", "--strict", "lib", status=2)

    def test_unknown_field(self):
        self.write("types.hag", "schema Lamp { name: string, maker: {city: string} }")
        self.assert_warns("unknown-field", """
            import "types.hag"
            let lamps = extract [Lamp] "lamps" {
              each css ".card" {name: text of it, prize: 1}  #!
            }
            print lamps[0].nmae  #!
            print lamps.name  #!
            for lamp in lamps {
              print lamp.maker.city + lamp["name"]
              print lamp.maker["town"]  #!
            }
            print (ai "count" as {total: number}).sum  #!
            action order(lamp: Lamp) "Order it" { return lamp.price }  #!
            let changed = lamps[0]
            changed = {other: 1}
            print changed.other
            """)
        self.assertIn("did you mean `name`?", self.hag("check", "a.hag").stderr)

    def test_unlocked_ai_step(self):
        self.write("a.hag.lock", HEAD + '\nai "locked"\n  back\n\nai "go on"\n  @computed\n  back\n'
                                        '\nextract "a summary"\n  @needs-model "it is not on the page"\n')
        self.assert_warns("unlocked-ai-step", """
            ai "locked"
            ai "locked"  #!
            ai ("go " + "on")
            ai "has a body" { back }
            print extract "a summary"  #!
            test "elsewhere" { ai "locked" }  #!
            """)

    def test_a_comment_allows_one(self):
        self.assert_warns("fixed-wait", """
            wait 1s  # allow: fixed-wait
            wait 1s  #!
            # allow: unused-name, fixed-wait (the server limits its rate)
            wait 1s
            # allow: unused-name
            wait 1s  #!
            """)

    def test_what_a_comment_allows_outlives_formatting(self):
        self.write("a.hag", """
            # allow: absolute-xpath
            let first = {a: xpath "/html/body/a",
              b: 2}
            let second = {a: xpath "/html/body/a", b: 2,  # allow: absolute-xpath
              c: 3}
            # allow: fixed-wait
            if first != second {
              wait 1s
            }
            """)
        for _ in "before", "after":
            found = json.loads(self.hag("check", "--json", "a.hag").stdout)["warnings"]
            self.assertEqual([warning["name"] for warning in found], ["fixed-wait"])
            self.hag("fmt", "a.hag")


class Errors(CheckTest):
    def test_another_languages_comments_hide_no_error(self):
        self.assert_errors("""
            click buton "a"  #!
            // one  #!
            wait 2 s  #!
            if true {
              // two  #!
              clik link "a"  #!
            }
            """)

    def test_a_literal_of_the_wrong_kind_is_found_before_the_run(self):
        self.assert_errors('click "Save"  #!\nwait 2  #!\nfill label "Age" with 7\nswitch tab 2')
        self.assertIn('try: text "Save"', self.hag("check", "a.hag", status=2).stderr)

    def test_a_column_far_into_a_line_counts_characters(self):
        start = 'print "' + "é€😀" * 500 + '" + '
        (error,) = self.findings("print 'ü'\n" + start + "nothing", status=2)["errors"]
        self.assertEqual((error["line"], error["column"]), (2, len(start) + 1))

    def test_syntax_errors_in_one_pass(self):
        self.assert_errors("""
            clik button "Save"  #!
            test "a" {
              fill label "Name" "Ada"  #!
              if 1 < 2 < 3 {  #!
                back
              } else {
                back
              }
              print "\\q"  #!
            }
            let = 3  #!
            """)

    def test_an_open_bracket_gives_one_error(self):
        self.assertEqual(len(self.findings('let a = [1,\n2\nprint a\nprint a]\n}\n', status=2)["errors"]), 1)

    def test_other_errors_in_one_pass(self):
        self.assert_errors("print a  #!\nprint 1\nprint len()  #!\nclick role buton  #!")

    def test_an_imported_files_error_is_told_once(self):
        self.write("a.hag", 'import "c.hag"')
        self.write("b.hag", 'import "c.hag"')
        self.write("c.hag", "let = 1")
        self.assertEqual(re.findall(r"--> (\S+)", self.hag("check", ".", status=2).stderr), ["c.hag:1:5"])


class Output(CheckTest):
    def test_warnings_fail_only_when_strict(self):
        self.write("a.hag", "wait 1ms")
        for flags, status in ([], 0), (["--strict"], 2):
            done = self.hag("check", "a.hag", *flags, status=status)
            self.assertEqual((done.stdout, done.stderr), ("", textwrap.dedent("""\
                warning[fixed-wait]: a fixed wait is too short on a slow day, and too long on any other
                  --> a.hag:1:1
                   |
                 1 | wait 1ms
                   | ^^^^^^^^
                   = steps wait for their element; to wait for anything else, use `wait until` or `expect`

                """)))
        self.write("a.hag", "print 1")
        self.assertEqual(self.hag("check", "--strict", "a.hag").stderr, "")

    def test_json(self):
        self.write("a.hag", 'print "é" + nothing')
        self.write("b.hag", "let idle = 1")
        found = json.loads(self.hag("check", "--json", "a.hag", "b.hag", "c.hag", status=2).stdout)
        self.assertEqual((found["format"], found["version"]), ("hag-check", 1))
        self.assertEqual(found["warnings"], [{
            "name": "unused-name", "message": "`idle` is never used",
            "hints": ["remove it, or name it `_idle` to say that this is meant"],
            "file": "b.hag", "line": 1, "column": 5, "end_line": 1, "end_column": 9}])
        placed, unplaced = found["errors"]
        self.assertEqual((placed["file"], placed["column"], placed["end_column"]), ("a.hag", 13, 20))
        self.assertEqual(unplaced, {"message": "cannot read c.hag: No such file or directory", "hints": []})
