"""`hag record`, with a person's real input. Each script is replayed, and must make the pages tell the same."""

import shutil
import signal
import subprocess
import textwrap
import time
from pathlib import Path

from browser.record.person import Person, Screen, told
from support import HAG, HagTest, environment, wait_for
from support.site import Site

CHECK_BUTTON, FINISH_BUTTON = (1140, 684), (1222, 684)


class Recording(HagTest):
    @classmethod
    def setUpClass(cls):
        cls.screen = Screen()
        cls.addClassCleanup(cls.screen.close)

    def setUp(self):
        super().setUp()
        self.pages = Path(shutil.copytree(Path(__file__).with_name("pages"), self.folder / "pages"))
        self.site = self.enterContext(Site(self.pages))
        self.script = self.folder / "made.hag"

    def record(self, page, title, *flags):
        self.recorder = subprocess.Popen([HAG, "record", f"{self.site.url}/{page}", "-o", self.script.name, *flags],
                                         cwd=self.folder, env=environment(DISPLAY=self.screen.display, HOME=str(self.folder),
                                                                          TMPDIR=str(self.folder)),
                                         stderr=subprocess.PIPE, encoding="utf-8")
        self.enterContext(self.recorder)
        self.addCleanup(self.recorder.terminate)
        person = Person(self.screen, self.site)
        person.sees(f"at {title}")
        person.sees_window(title)
        return person

    def has_written(self, text):
        wait_for(lambda: self.script.exists() and text in self.script.read_text(), lambda: f"{text} in\n{self.script.read_text()}")

    def assert_script(self, expected, is_killed=False):
        self.assertEqual(self.recorder.wait(timeout=90), -signal.SIGKILL if is_killed else 0)
        if not is_killed:
            self.assertIn("wrote made.hag", self.recorder.stderr.read())
        lines = [line for line in self.script.read_text().replace(self.site.url, "SITE").splitlines() if line]
        self.assertEqual(lines, ['param base = "SITE"', *textwrap.dedent(expected).strip().splitlines()])
        self.hag("fmt", "--check", self.script)
        self.lived = told(self.site, "event")

    def assert_replays(self, **options):
        since = len(self.site.requests)
        self.script.write_text(self.script.read_text() + "wait 500ms\n")  # For the last beacon.
        done = self.hag("run", self.script, "--frozen", "--timeout", "30s", **options)
        self.assertEqual(told(self.site, "event", since), self.lived)
        return done

    def test_keys_in_a_closed_shadow_root_are_not_written(self):
        (self.pages / "closed.html").write_text("""<!doctype html><title>Closed</title><script src="tell.js"></script>
            <span id="host"></span><script>host.attachShadow({mode: "closed"}).innerHTML =
            "<input type=password oninput='tell(this.value)'>"</script>""")
        person = self.record("closed.html", "Closed")
        person.click_into("host")
        person.type("qz7")
        person.sees("q", "qz", "qz7")
        self.has_written("closed shadow root")
        self.recorder.send_signal(signal.SIGINT)
        self.assertEqual(self.recorder.wait(timeout=90), 0)
        self.assertEqual([self.script.read_text().count(word) for word in ("fail ", "press ")], [1, 0])

    def test_a_form_and_its_checks_up_to_ctrl_c(self):
        person = self.record("form.html", "Sign up")
        person.click_into("name")
        person.type('Adx')
        person.press("BackSpace")
        person.type('a "${x}"\tcorrect-')
        person.click("show")
        person.sees("shown")
        person.click_into("password")
        person.press("End")
        person.type("horse")
        person.press("Tab", "Tab", "Down")
        person.click("country")
        time.sleep(1)
        person.press("Down", "Return")
        time.sleep(0.5)
        for target in ("terms", "news-words", "gold-words", "notes"):
            person.click(target)
        person.type("one")
        person.press("Return")
        person.type("two")
        person.press("F8")
        person.click("terms")
        person.click_into("city")
        person.type("Graz")
        person.press("Return")
        person.sees('["Ada \\"${x}\\"","correct-horse","Chile","on","gold","one\\ntwo","Graz"]', "at Done")
        person.place_of("welcome")
        person.click(CHECK_BUTTON)
        person.click("welcome")
        person.press("F8")
        person.click("pay")
        self.has_written('expect button "Pay"')
        self.recorder.send_signal(signal.SIGINT)
        self.assert_script(r'''
            secret password
            open "${base}/form.html"
            fill label "Name" with "Ada \"\${x}\""
            click button "Show password"
            fill label "Password" with password
            select "Chile" from label "Country"
            check label "I agree"
            uncheck label "Send me news"
            check text "Gold plan"
            fill label "Notes" with "one\ntwo"
            expect label "I agree" is checked
            fill label "City" with "Graz"
            press "Enter" on label "City"
            expect heading "Welcome" is visible
            expect button "Pay" is visible
        ''')
        self.assertNotIn("paid", self.lived)
        self.assertNotRegex(self.script.read_text() + Path(f"{self.script}.lock").read_text(), "correct|horse")

        form = self.pages / "form.html"
        form.write_text(form.read_text().replace("<label>Name", "<label>Full name"))
        self.assertIn('label "Full name"', self.assert_replays(env={"HAG_SECRET_PASSWORD": "correct-horse"}).stderr)

    def test_frames_up_to_closing_the_window(self):
        person = self.record("frames.html", "Frames", "--user-data-dir", "profile")
        for frame in ("near", "far"):
            person.click_into(f"{frame}-code")
            person.type(frame[0] + "1")
            person.click(f"{frame}-save")
            person.sees(f"{frame} saved {frame[0]}1")
        person.click("outer")
        person.sees("outer saved")
        person.press("alt+F4")
        self.assert_script('''
            open "${base}/frames.html"
            fill label "Code" in css "#near" with "n1"
            click button "Save" in css "#near"
            fill label "Code" in css "#far" with "f1"
            click button "Save" in css "#far"
            click button "Save"
        ''')
        self.assert_replays()

    def test_tabs_and_dialogs_up_to_the_finish_button(self):
        person = self.record("hub.html", "Hub")
        person.click("help")
        person.sees("at Done")
        person.click("pay")
        person.sees("paid")
        person.press("ctrl+w")
        person.sees_window("Hub")
        person.click("login")
        person.sees("at Popup")
        person.sees_window("Popup")
        person.click("allow")
        person.sees("allowed")
        person.sees_window("Hub")
        for key, answer in (("Escape", "false"), ("Return", "true")):
            person.click("delete")
            person.answers(key, f"confirm {answer}")
        person.click("rename")
        person.answers("Return", "prompt Plan B", text="Plan B")
        person.click(FINISH_BUTTON)
        self.assert_script('''
            open "${base}/hub.html"
            click link "Help"
            switch tab 2
            click button "Pay"
            close tab
            switch tab 1
            click button "Sign in"
            switch tab 2
            click button "Allow"
            switch tab 1
            dialog dismiss
            click button "Delete"
            dialog accept
            click button "Delete"
            dialog accept "Plan B"
            click button "Rename"
        ''')
        self.assert_replays()

    def test_the_browsers_own_controls_and_a_hard_kill(self):
        person = self.record("hub.html", "Hub")
        person.click("next")
        person.sees("at Back")
        person.click("return")
        person.sees("at Hub")
        for keys, title in (("alt+Right", "Back"), ("alt+Left", "Hub"), ("F5", "Hub")):
            person.press(keys)
            person.sees(f"at {title}")
        for keys, page, title in (("ctrl+l", "_/redirect?to=/done.html", "Done"), ("ctrl+t", "back.html", "Back")):
            person.press(keys)
            time.sleep(1)
            person.type(f"{self.site.url}/{page}\n")
            person.sees(f"at {title}")
        person.press("ctrl+1")
        person.sees_window("Done")
        person.click("pay")
        person.sees("paid")
        self.has_written("Pay")
        self.recorder.kill()
        self.assert_script('''
            open "${base}/hub.html"
            click link "Next"
            click button "Return"
            forward
            back
            reload
            open "${base}/_/redirect?to=/done.html"
            new tab "${base}/back.html"
            switch tab 1
            click button "Pay"
        ''', is_killed=True)
        self.assert_replays()

    def test_uploads_through_the_file_dialog(self):
        person = self.record("files.html", "Files")
        for target, name in (("photo", "me.txt"), ("attach", "letter.txt")):
            path = self.write(f"files/{name}", "hello")
            person.click(target)
            person.sees_window("Open File")
            person.press("ctrl+l")
            person.type(str(path))
            person.press_until("alt+o", f"{name}: hello")
            person.sees_window("Files")
        self.has_written("files/letter.txt")
        self.recorder.terminate()
        self.assert_script('''
            open "${base}/files.html"
            upload "files/me.txt" into label "Photo"
            upload "files/letter.txt" into button "Attach a letter"
        ''')
        self.assert_replays()

    def test_gestures_and_keys(self):
        person = self.record("board.html", "Board")
        person.point("column")
        time.sleep(0.6)
        person.point("account")
        person.click("orders")
        person.sees("orders")
        person.drag("card", "column")
        person.sees("dropped")
        person.click("file", times=2)
        person.sees("opened")
        person.click("file", button=3)
        person.sees("menu")
        person.press("Escape")
        person.sees("escaped")
        person.click_into("fruit")
        person.type("ap")
        person.press("Down")
        person.sees("key ArrowDown")
        self.recorder.terminate()
        self.assert_script('''
            open "${base}/board.html"
            hover link "Account"
            click button "Orders"
            drag text "Write the report" to text "Finished"
            doubleclick text "Budget"
            rightclick text "Budget"
            press "Escape"
            type "ap" into label "Fruit"
            press "ArrowDown" on label "Fruit"
        ''')
        self.assert_replays()

    def test_a_page_that_does_not_load_writes_nothing(self):
        done = self.hag("record", f"{self.site.url}/_/drop", "-o", self.script, env={"DISPLAY": self.screen.display}, status=1)
        self.assertIn("ERR_EMPTY_RESPONSE", done.stderr)
        self.assertFalse(self.script.exists())


class Refusals(HagTest):
    def test_each_names_its_cause_and_leaves_the_file_alone(self):
        kept = self.write("kept.hag", "print 1\n")
        for flags, status, words in (([], 2, "-o must name the script"), (["-o", "a.cpp"], 2, "hag gen"),
                                     (["-o", kept], 2, "--force"), (["-o", kept, "--force"], 3, "needs a screen")):
            with self.subTest(flags):
                self.assertIn(words, self.hag("record", "about:blank", *flags, status=status).stderr)
        self.assertEqual(kept.read_text(), "print 1\n")
