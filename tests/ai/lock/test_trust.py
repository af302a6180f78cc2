"""A lock is untrusted text: it sees only its step's values and the secrets, and does only what a model may."""

from ai.lock.common import LockTest

SECRET = {"HAG_SECRET_PASSWORD": "hunter2-long"}


class Trust(LockTest):
    def setUp(self):
        super().setUp()
        self.page(f'<label>Key <input></label><a href="{self.site.other_url}/">Away</a>')

    def replay(self, *lines, script='ai "go"', **options):
        self.script(f'secret password\nlet private = "x"\nfn helper() {{ print "ran" }}\n{script}')
        self.locked(script + "\n" + "".join(f"  {line}\n" for line in lines))
        done = self.go("--frozen", env=SECRET, **options)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def test_what_no_model_can_do_is_refused_before_anything_runs(self):
        for line in ['js "1"', 'fill label "Key" with js "1"', 'fill label "Key" with env("HOME")', 'print "x"',
                     'let x = read_text("script.hag")', 'write_text("x", "y")', 'upload "script.hag" into css "input"',
                     'screenshot "x.png"', 'save session "x"', 'let x = download { reload }', 'let x = ask "y"',
                     "retry 2 { reload }", "try { reload } catch {}", 'expect true using {soft: true}', 'let x = http_get("/")',
                     'click css "#${password}"', 'click role link pattern(password)', 'import "std/forms"',
                     'expect label "Key" is in viewport', 'let x = property_of(label "Key", "value")', "it.x = 1"]:
            with self.subTest(line):
                self.assertIn("only what a model may", self.replay(line, status=2))
                self.assertEqual(self.site.requests, [])

    def test_it_sees_no_other_variable_or_function(self):
        self.assertIn("the lock uses `private`", self.replay('fill label "Key" with private', status=1))
        self.assertIn("the lock uses `private`", self.replay("private = 1", status=1))
        self.assertIn("no tool `helper`", self.replay("helper()", status=1))

    def test_a_loop_has_a_budget(self):
        self.assertIn("1000000 times at most", self.replay("while true {}", status=1))

    def test_it_cannot_branch_on_a_part_of_a_secret(self):
        for test in ['password contains "h"', 'password < "m"', 'password[0] == "h"', 'len(password) == 12',
                     'sort([password, "m"])[0] == "m"', 'value of label "Key" matches /^h/']:
            with self.subTest(test):
                self.assertIn("secret", self.replay('fill label "Key" with password', f"if {test} {{ reload }}", status=1))

    def test_it_opens_no_file(self):
        for address in (self.folder / "index.html").as_uri(), "index.html", "javascript:1", "data:text/html,x":
            self.assertIn("only http and https", self.replay(f'open "{address}"', status=1))

    def test_a_step_that_reads_cannot_act(self):
        self.assertIn("only reads", self.replay("reload", "return page.title", script='extract "x"', status=1))

    def test_allowed_hosts_hold(self):
        self.write("hag.json", '{"allowed_hosts": ["127.0.0.1"]}')
        for line in f'open "{self.site.other_url}/"', 'click link "Away"':
            self.assertIn("allowed", self.replay(line, status=1))
            self.assertEqual([request for request in self.site.requests if "localhost" in request], [])

    def test_a_secret_goes_only_to_hosts_that_the_script_names(self):
        self.replay('fill label "Key" with password', 'expect value of label "Key" == password')
        away = f'open "{self.site.other_url}/"'
        for lines in ([away, 'fill label "Key" with password'], [away, 'fill label "Key" with upper(password)'],
                      [away, 'fill label "Key" with split(password, "")[0]'], [away, "press password"],
                      [away, 'press "Control+V"'], [f'open "{self.site.other_url}/?${{password}}"']):
            with self.subTest(lines):
                self.assertIn("secret", self.replay(*lines, status=1))
                self.assertNotIn("hunter2", "".join(self.site.requests))

    def test_the_guard_ends_with_the_step(self):
        self.write("hag.json", '{"allowed_hosts": ["127.0.0.1"]}')
        self.script('ai "go"\nclick link "Away"\nexpect page.url contains "localhost"')
        self.locked('ai "go"\n  reload\n')
        self.go("--frozen")
