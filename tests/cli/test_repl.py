"""hag repl and --pause-on-failure, with piped input and on a terminal."""

import json
import os
import signal
import subprocess
import textwrap

from cli.common import DONE, PASSWORD, SettingsTest, on
from support import HAG, environment
from support.terminal import Terminal

SHOP = """<!doctype html><meta charset=utf-8><title>Shop</title><h1>Lamps</h1>
    <label>Email <input></label><label>Pass <input type=password></label><input placeholder=Search>
    <button onclick="out.textContent = 'signed in'">Sign in</button><button>Sign up</button>
    <button onclick="out.textContent = 'größer'">Größe "XL"</button>
    <ul><li>Brass<li>Oak</ul><p id=out role=status>idle</p><iframe srcdoc="<button>Framed</button>"></iframe>"""
UP, CTRL_C, CTRL_D, CTRL_U = "\x1b[A", "\x03", "\x04", "\x15"


class PromptTest(SettingsTest):
    def setUp(self):
        super().setUp()
        self.write("shop.html", SHOP)
        self.history = self.folder / "state/hag/history.json"

    def env(self, extra):
        return environment(XDG_STATE_HOME=str(self.folder / "state"), **(extra or {}))

    def piped(self, text, *arguments, status=0, env=None):
        data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        done = subprocess.run([HAG, *(arguments or ["repl"])], input=data, cwd=self.folder, env=self.env(env),
                              capture_output=True, timeout=120)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, f"\n{done.stdout}\n{done.stderr}")
        return done

    def terminal(self, *arguments, env=None):
        terminal = Terminal([HAG, *(arguments or ["repl"])], self.folder, self.env(env))
        self.addCleanup(terminal.close)
        terminal.expect("hag> ")
        return terminal

    def enter(self, terminal, keys, prompt="hag> "):
        """Gives what the entry wrote."""
        terminal.type(keys + "\r")
        return terminal.expect("\n" + prompt).partition("\n")[2].removesuffix(prompt)

    def leave(self, terminal, status=0):
        terminal.type(CTRL_D)
        self.assertEqual(terminal.wait(), status, terminal.screen)
        self.assertTrue(terminal.is_usable())


class Piped(PromptTest):
    def test_names_last_and_an_error_ends_nothing(self):
        done = self.piped("""
            let n = 1
            fn next() { return n + 1 }
            fn twice() { return 2 * next() }
            print nope
            let lost = 1 / 0
            lost
            n = 10
            twice()
            fn next() { return n + 2 }
            twice()
            param word = "n${n}"
            word
            null
            :names
            """, status=2)
        self.assertEqual(done.stdout.splitlines(),
                         ["22", "24", '"n10"', "null", "n = 10", 'word = "n10"', "fn next()", "fn twice()"])
        self.assertRegex(done.stderr, r"(?s)unknown name `nope`\n  --> <repl>:1:7.*by zero.*unknown name `lost`")
        self.assertFalse(self.history.exists())

    def test_an_entry_goes_on_as_a_statement_does_in_a_file(self):
        script = '''
            let total = 1 +
              2
            for n in [
              total, # }
              4,
            ] {
              print n
            }
            if "{" matches /[{"]x/ {
              print "no"
            }
            # between
            else { print "else" }
            try { fail "x" }
            catch { print """
              a {
              """ }
            if true { print "last" }
            '''
        expected = self.run_script(script).stdout
        self.assertEqual(self.piped(script).stdout, expected)
        as_windows = b"\xef\xbb\xbf" + textwrap.dedent(script).strip().replace("\n", "\r\n").encode()
        self.assertEqual(self.piped(as_windows).stdout, expected)

    def test_no_part_of_a_wrong_block_runs(self):
        done = self.piped('if false {\n  clik "x"\n  print "inside"\n}\nprint "after"\nif true {\n  print "cut"', status=2)
        self.assertEqual(done.stdout, "after\n")
        self.assertRegex(done.stderr, r"(?s)no step `clik`.*never closed")

    def test_bad_input_gets_an_error(self):
        for entry, said in [(b"print '\xff'", "not UTF-8"), (b":sav x", "did you mean `:save`"), (b":save", "needs a file"),
                            (b":save x.hag", "nothing to save"), (b":snapshot", "no page is open"), (b":quit now", "nothing can"),
                            (b'test "t" { }', "cannot run at the prompt"), (b"secret pin", "HAG_SECRET_PIN"),
                            (b"if true { 1 }", "nothing is done"), (b"return", "can end only")]:
            with self.subTest(entry=entry):
                done = self.piped(entry + b"\nprint 7\n:quit\nprint 8\n", status=2)
                self.assertIn(said, done.stderr)
                self.assertEqual(done.stdout, "7\n")
        self.assertIn("2000 lines", self.piped(b"if true {" + b"\n" * 2001, status=2).stderr)
        self.assertIn("1 MiB at most", self.piped(b"print '" + b"x" * 2**20 + b"'\n", status=2).stderr)

    def test_what_worked_is_saved_as_a_script_that_runs(self):
        self.write("lib.hag", 'param who = "ada"\nfn email() { return who + "@example.com" }')
        self.write("taken.hag", "# mine\n")
        done = self.piped(f"""
            import "lib.hag"
            role listitem
            click button "Sign" within 50ms
            fill   label "Email" with email()
            fill label "Pass" with "{PASSWORD}"
            click button "Sign in"
            text of role status
            :save taken.hag
            :save saved.hag
            print value of label "Email"
            :save saved.hag
            value of label "Pass"
            :snapshot
            """, "repl", "shop.html", status=2)
        self.assertTrue(done.stdout.startswith('2 visible matches\n  1: "Brass"\n  2: "Oak"\n"signed in"\nada@example.com\n"***"\n'),
                        done.stdout)
        self.assertIn('button "Sign up"\n', done.stdout)
        self.assertNotIn(PASSWORD, done.stdout + done.stderr)
        self.assertRegex(done.stderr, r"(?s)taken.hag exists already.*set HAG_SECRET_PASSWORD")
        self.assertEqual((self.folder / "taken.hag").read_text(), "# mine\n")
        self.assertEqual((self.folder / "saved.hag").read_text(), textwrap.dedent("""\
            secret password

            open "shop.html"
            import "lib.hag"
            fill label "Email" with email()
            fill label "Pass" with password
            click button "Sign in"
            print value of label "Email"
            """))
        self.assertEqual(self.hag("run", "saved.hag", env={"HAG_SECRET_PASSWORD": PASSWORD}).stdout, "ada@example.com\n")

    def test_a_secret_is_saved_in_no_form(self):
        self.piped(f"""
            secret token
            let copy = "{PASSWORD}"
            let header = "Bearer {PASSWORD}" # {PASSWORD}
            let joined = "{PASSWORD} ${{1}}"
            let pattern = /{PASSWORD}/
            :save --force saved.hag
            """, env={"HAG_SECRET_TOKEN": PASSWORD})
        saved = (self.folder / "saved.hag").read_text()
        self.assertIn("let copy = token\n", saved)
        self.assertNotIn(PASSWORD, saved)

    def test_a_password_that_is_a_plain_word_changes_no_meaning(self):
        done = self.piped("""
            fill label "Email" with "pass@example.com"
            fill label "Pass" with "pass"
            expect css "input[type=password]" is visible
            print value of label "Email" == "pa" + "ss@example.com"
            :save saved.hag
            """, "repl", "shop.html")
        self.assertIn("edit any that has it by chance", done.stderr)
        self.assertIn('fill label "Email" with "${password}@example.com"\nfill label "Pass" with password\n'
                      'expect css "input[type=password]" is visible\n', (self.folder / "saved.hag").read_text())
        self.assertEqual(self.hag("run", "saved.hag", env={"HAG_SECRET_PASSWORD": "pass"}).stdout, "true\n")

    def test_a_password_that_is_put_together_is_not_saved(self):
        done = self.piped("""
            fill label "Pass" with "Hunter2-${3 + 4}"
            if true { type "sword" + "fish9" into label "Pass" }
            :save saved.hag
            """, "repl", "shop.html")
        self.assertIn('fill label "Pass" with password\nif true { type password_2 into label "Pass" }\n',
                      (self.folder / "saved.hag").read_text())
        self.assertNotIn("worked out", done.stderr)
        done = self.piped('let made = "sword" + "fish9"\nfill label "Pass" with made\n:save other.hag\n', "repl", "shop.html")
        self.assertIn("warning: a password was worked out from other values", done.stderr)

    def test_a_loop_of_passwords_stays_a_loop(self):
        loop = 'for n in [1, 2] { fill label "Pass" with "pw-${n}" }\n'
        self.assertIn("worked out from other values", self.piped(loop + ":save saved.hag\n", "repl", "shop.html").stderr)
        self.assertEqual((self.folder / "saved.hag").read_text(), 'open "shop.html"\n' + loop)

    def test_saving_warns_of_a_function_that_changed_after_a_call(self):
        done = self.piped("""
            fn f() { return 1 }
            fn g() { return 1 }
            print f()
            fn f() { return 2 }
            fn g() { return 2 }
            :save saved.hag
            """)
        self.assertIn("warning: `f` was changed after it had been called", done.stderr)
        self.assertNotIn("`g`", done.stderr)

    def test_the_settings_serve_the_site_and_name_the_model(self):
        self.settings(serve=".")
        model = self.model(on("click", "Sign in"), DONE)
        done = self.piped('ai "sign in"\ntext of role status\npage.url matches /^http:/', "repl", "/shop.html", env=model.env())
        self.assertEqual(done.stdout, '"finished"\n"signed in"\ntrue\n')


class OnATerminal(PromptTest):
    def test_tab_completes_from_the_page(self):
        terminal = self.terminal("repl", "shop.html")
        terminal.type("clic\t bu\t")
        terminal.expect('click button "')
        terminal.type("\t")
        self.assertEqual(terminal.expect("hag> ").split("\n")[1:-1],
                         ['  button "Größe \\"XL\\""', '  button "Sign in"', '  button "Sign up"'])
        self.assertIn("✓ click", self.enter(terminal, "grö\t"))
        self.assertEqual(self.enter(terminal, "text of role status"), '"größer"\n')

        terminal.type("fill \t")
        offered = [line.strip() for line in terminal.expect("hag> ").split("\n")[1:-1]]
        self.assertLessEqual({'label "Email"', 'label "Pass"', 'heading "Lamps"', 'textbox "Search"', 'placeholder "Search"'},
                             set(offered))
        terminal.type(CTRL_U)
        for locator in offered:
            self.assertIn("1 visible match", self.enter(terminal, locator), locator)
        self.enter(terminal, "let address = 5")
        self.assertEqual(self.enter(terminal, "1 + addr\t"), "6\n")
        self.leave(terminal)

    def test_ctrl_c_stops_a_step_or_drops_an_entry(self):
        terminal = self.terminal("repl", "shop.html")
        self.enter(terminal, "if true {", prompt="...> ")
        self.enter(terminal, '\tprint "dropped"', prompt="...> ")
        terminal.type(CTRL_C)
        self.assertNotIn("dropped", terminal.expect("hag> "))
        terminal.type('if true {\rprint 6 * 7\rclick button "Never" within 10m\r}\r')
        terminal.expect("42\n")
        terminal.type(CTRL_C)
        self.assertIn("interrupted", terminal.expect("hag> "))
        self.assertEqual(self.enter(terminal, "page.title"), '"Shop"\n')
        self.leave(terminal)

    def test_history_lasts_and_has_no_secret(self):
        terminal = self.terminal("repl", "shop.html", env={"HAG_SECRET_UNDECLARED": "from-the-env"})
        terminal.type("secret pin\r")
        terminal.expect("pin: ")
        self.enter(terminal, "asked-for")
        self.assertIn("✓", self.enter(terminal, "expect len(pin) == 9"))
        self.assertNotIn("asked-for", terminal.screen)
        self.enter(terminal, "for n in [20] {", prompt="...> ")
        self.enter(terminal, "print n + 1 }")
        for entry in [f'let early = "{PASSWORD}"', 'print "from-the-env"', 'print "asked-for"', f'fill label "Pass" with "{PASSWORD}"',
                      'press "q" on label "Pass"', 'fill label "Pass" with "sword" + "fish9"']:
            self.enter(terminal, entry)
        self.assertEqual(self.enter(terminal, UP)[-3:], "21\n")
        self.enter(terminal, 'fill label "Pas" with "missed" within 50ms')
        self.enter(terminal, 'let api_key = "unused"')
        self.leave(terminal)
        self.assertEqual(json.loads(self.history.read_text()),
                         {"version": 1, "entries": ["secret pin", "expect len(pin) == 9", "for n in [20] {\nprint n + 1 }"]})
        self.assertEqual(self.history.stat().st_mode & 0o777, 0o600)

        terminal = self.terminal()
        self.assertEqual(self.enter(terminal, UP)[-3:], "21\n")
        self.enter(terminal, "1 + 1")
        terminal.process.terminate()
        self.assertEqual(terminal.wait(), 130)
        self.assertTrue(terminal.is_usable())
        self.assertEqual(json.loads(self.history.read_text())["entries"][-1], "1 + 1")

    def test_a_history_that_cannot_be_read_is_left_alone(self):
        self.write(self.history, '{"version": 2}')
        terminal = self.terminal()
        self.assertIn("no history that this hag can read", terminal.screen)
        self.enter(terminal, "1 + 1")
        self.leave(terminal)
        self.assertEqual(self.history.read_text(), '{"version": 2}')

    def test_a_browser_that_died_is_replaced(self):
        terminal = self.terminal("repl", "shop.html")
        self.enter(terminal, "let kept = 3")
        for child in subprocess.check_output(["pgrep", "--parent", str(terminal.process.pid)]).split():
            os.killpg(int(child), signal.SIGKILL)
        self.assertIn("the next step starts a new browser", self.enter(terminal, "reload"))
        self.enter(terminal, 'open "shop.html"')
        self.assertEqual(self.enter(terminal, '"${page.title} ${kept}"'), '"Shop 3"\n')
        self.leave(terminal)


class PauseOnFailure(PromptTest):
    def setUp(self):
        super().setUp()
        self.write("suite/lib.hag", """
            fn pick(wanted) {
              for n in [1, 2] {
                let tried = n * 10
                if n == 2 { click role button wanted within 50ms }
              }
            }
            """)
        self.write("suite/tests.hag", """
            import "lib.hag"
            let top = "top"
            fn shout() { return upper(top) }
            after each { print "after ${top}" }
            test "first" {
              open "../shop.html"
              let mine = "local"
              try { fail "caught" } catch { }
              fill label "Email" with "ada"
              expect text of role status == "done" within 50ms
            }
            test "second" {
              open "../shop.html"
              let outer = 1
              pick("Nope")
            }
            test "third" { print "third" }
            """)

    def test_the_prompt_has_the_page_and_the_names_of_the_failing_line(self):
        done = self.piped("""
            [mine, value of label "Email"]
            top = "changed"
            shout()
            click button "Sign in"
            :next
            [wanted, n, tried]
            outer
            """, "run", "suite/tests.hag", "--pause-on-failure", "--json", "report.json", status=1)
        self.assertEqual(done.stdout.splitlines(),
                         ['["local", "ada"]', '"CHANGED"', "after top", '["Nope", 2, 20]', "after top", "third", "after top"])
        self.assertRegex(done.stderr, r"(?s)tests.hag:10:10.*✓ click button \"Sign in\".*lib.hag:4:.*unknown name `outer`")
        self.assertRegex(done.stderr, r"1 passed, 2 failed|2 failed, 1 passed")
        self.assertNotRegex((self.folder / "report.json").read_text(), r"CHANGED|click button \\\"Sign in")

    def test_quit_starts_no_more_tests(self):
        terminal = self.terminal("run", "suite/tests.hag", "--pause-on-failure", "--test-timeout", "1m")
        self.assertIn("tests.hag:10:10", terminal.screen)
        self.assertEqual(self.enter(terminal, 'mine + "!"'), '"local!"\n')
        self.assertIn("✓ click", self.enter(terminal, 'click button "Sign i\t'))
        terminal.type(":quit\r")
        self.assertEqual(terminal.wait(), 1)
        self.assertTrue(terminal.is_usable())
        self.assertRegex(terminal.screen, r"(?s)after top.*2 not run")

    def test_only_the_last_attempt_pauses_and_no_page_is_needed(self):
        self.write("script.hag", 'let n = 5\nprint "attempt"\nfail "no"')
        done = self.piped('open "shop.html"\n"${page.title} ${n}"', "run", "script.hag", "--pause-on-failure", "--retries", "1", status=1)
        self.assertEqual(done.stdout, 'attempt\nattempt\n"Shop 5"\n')
        self.assertIn("leave out --jobs", self.hag("run", "script.hag", "--pause-on-failure", "-j", "2", status=2).stderr)
