"""Selenium IDE projects: what they become, and that they then run."""

import json

from codegen.formats.common import ReaderTest


def commands(text):
    """From lines of `command | target | value`."""
    rows = ([cell.strip() for cell in line.split(" |")] for line in text.strip().splitlines())
    return [dict(zip(("command", "target", "value"), row)) for row in rows]


def project(*suites, **tests):
    listed = [{"id": name, "name": name, "commands": commands(text) if isinstance(text, str) else text}
              for name, text in tests.items()]
    return {"version": "2.0", "name": "Project", "url": "http://shop.test/", "tests": listed, "suites": suites}


def on_form(text):
    return project(only="open | /form.html\n" + text.strip())


class Scripts(ReaderTest):
    def test_control_flow_reads_as_hag(self):
        self.assertEqual(self.body(on_form("""
            executeScript | return 3 | count
            while | ${count} > 0
            executeScript | return ${count} - 1 | count
            if | ${count} === 1
            store | one | word
            elseIf | document.title == "Form"
            echo | at ${count}
            end
            end
            echo | ${word}
        """))[1:], [
            "let count = 3", "while count > 0 {", "  count = count - 1", "  if count == 1 {", '    word = "one"',
            """  } else if (js 'document.title == "Form"') {""",
            '    print "at ${count}"', "  }", "}", "print word"])

    def test_the_best_locator_leads_and_a_position_is_no_fallback(self):
        click = {"command": "click", "target": "css=p > button:nth-child(2)", "targets": [
            ["css=p > button:nth-child(2)", "css:finder"], ["xpath=//button[2]", "xpath:position"],
            ["xpath=//button[contains(.,'Save')]", "xpath:innerText"], ["xpath=//button[@id='save']"]]}
        edited = click | {"target": "id=other"}
        self.assertEqual(self.body(project(only=[*commands("open | /"), click, edited])),
                         ['click css "#save" | button "Save" first using {recorded: true}', 'click css "#other"'])

    def test_a_rows_button_is_not_taken_for_the_first_of_its_name(self):
        click = {"command": "click", "target": "css=tr:nth-child(2) button", "targets": [
            ["css=tr:nth-child(2) button", "css:finder"], ["name=delete", "name"],
            ["xpath=//button[contains(.,'Delete')]", "xpath:innerText"]]}
        self.assertEqual(self.body(project(only=[*commands("open | /"), click])),
                         ['click css "tr:nth-child(2) button" containing "Delete"'])

    def test_what_the_ide_records_around_a_step_is_dropped_and_listed(self):
        recording = on_form("""
            click | id=name
            type | id=name | A
            type | id=name | Ada
            select | id=size | label=Small
            click | css=option:nth-child(1)
            click | id=pad
            click | id=pad
            doubleClick | id=pad
            pause | 500
            waitForElementVisible | id=send | 30000
            click | id=send
        """)
        self.assertEqual(self.body(recording), ['click css "#name"', 'fill css "#name" with "Ada" using {keys: true}',
                                                'select "Small" from css "#size"', 'doubleclick css "#pad"', "wait 500ms",
                                                'click css "#send" within 30s'])
        notes = self.gen(recording).stderr
        for step in 3, 6, 7, 8, 11:
            self.assertRegex(notes, rf"step {step}\b")

    def test_a_password_is_a_secret_wherever_it_is_stored(self):
        recording = project(only=[{"command": "", "comment": "Sign in with hunter-22"}, *commands("""
            open | /
            store | hunter-22 | word
            storeJson | [{"user": "ada", "password": "second-pw"}] | users
            type | id=pw | ${word}
            sendKeys | name=userPass | third-pw${KEY_ENTER}
            //type | id=pw | fourth-pw
            echo | ${users}
        """)])
        done = self.gen(recording)
        self.assertNotRegex(done.stdout + done.stderr, "hunter|second-pw|third-pw|fourth-pw")
        self.assertRegex(done.stdout, r'fill css "#pw" with password\w* using')
        self.assertEqual(done.stdout.count("\nsecret "), 3)

    def test_a_variable_that_nothing_sets_is_an_input(self):
        script = self.gen(on_form("type | id=a | ${userName}\ntype | id=b | ${password}")).stdout
        self.assertIn("secret password\nparam user_name\n", script)

    def test_what_may_go_another_way_is_listed(self):
        done = self.gen(project(inner="click | id=a", outer="""
            open | /
            run | inner
            if | true
            selectFrame | index=0
            end
            run | inner
            while | false
            end
            click | name=a
            assertText | id=b | c
        """))
        self.assertRegex(done.stderr, "step 3 .*ends in another frame.*\n.*step 6 .*in another frame than before.*\n.*step 7 .*has no limit")
        self.assertIn("a check first waits", done.stderr)
        self.assertIn("""click playwright(css '[name="a"]' first in """, done.stdout)

    def test_a_plugins_command_fails_when_it_is_reached(self):
        done = self.gen(on_form("eyesCheckWindow\nrun | missing"))
        self.assertIn('fail "step 2 of the recording: `eyesCheckWindow` is not one of', done.stdout)
        self.assertRegex(done.stderr, "step 2: `eyesCheckWindow`.*\n.*step 3: there is no test “missing”")

    def test_broken_control_flow_is_refused_with_its_place(self):
        for text, message in [("if | true", "step 2: `if` has no `end`"), ("end", "step 2: `end` closes no"),
                              ("do\nend", "step 3: `end` closes no"), ("times | 2\nelse\nend", "step 3: `else` follows no"),
                              ("if | true\n" * 60, "at most 50 deep")]:
            self.assertIn(message, self.gen(on_form(text), status=2).stderr)


class Runs(ReaderTest):
    def test_control_flow_and_variables(self):
        done = self.play(on_form("""
            store | 2 | count
            storeJson | [{"name": "Ada", "tags": ["x", "y"]}, {"name": "Bo", "tags": []}] | people
            forEach | people | person
            executeScript | return ${person}.name | name
            echo | ${name} has ${person.tags.length}
            end
            echo | last ${person.name}
            do
            executeScript | return ${count} - 1 | count
            repeatIf | ${count} > 0
            assert | count | 0
            times | 2
            if | ${count} == "0"
            executeScript | var count = ${count}; return count + 5; | count
            elseIf | ${count}
            echo | truthy ${count}
            else
            echo | never
            end
            end
            store | it's "quoted" | text
            executeScript | document.getElementById('said').textContent = '<' + ${text} + '${count}>'
            assertText | id=said | <it's "quoted"5>
            executeAsyncScript | return new Promise(done => setTimeout(() => done(`${count}!`), 10)) | late
            executeAsyncScript | arguments[arguments.length - 1](7) | seven
            runScript | window.opened = window
            storeTitle | | title
            storeAttribute | linkText=Item@data-kind | kind
            storeXpathCount | xpath=//li | items
            storeElementCount | css=#size option | options
            storeValue | id=fixed | fixed
            storeText | id=pad | pad
            echo | ${late} ${seven} ${title} ${kind} ${items} ${options} ${fixed} ${pad}
        """))
        self.assertEqual(done.stdout.splitlines(),
                         ["Ada has 2", "Bo has 0", "last Bo", "truthy 5", "5! 7 Form x 3 3 fixed Pad here"])

    def test_a_loop_keeps_its_limit(self):
        self.assertIn("limit of 3 rounds", self.play(on_form("while | true | 3\nend"), status=1).stderr)

    def test_controls_keys_and_checks(self):
        self.play(on_form(r"""
            type | id=name | old
            sendKeys | id=name | ${KEY_CTRL}a${KEY_CTRL}Adx${KEY_BKSP}a${KEY_TAB}${KEY_SHIFT}o${KEY_NULL}slo${KEY_ENTER}
            assertValue | name=name | Ada
            assertValue | id=city | Oslo
            assertText | id=said | submitted
            sendKeys | id=name | m
            assertValue | id=name | Adam
            check | id=box
            assertChecked | id=box
            uncheck | id=box
            assertNotChecked | id=box
            select | id=size | index=2
            assertSelectedValue | id=size | m
            select | id=size | label=regexp:Very\s+large
            assertNotSelectedValue | id=size | m
            select | id=size | id=medium
            assertSelectedLabel | id=size | Medium
            click | css=#size > option:nth-child(1)
            assertSelectedLabel | id=size | Small
            addSelection | id=colours | value=g
            addSelection | id=colours | label=Blue
            removeSelection | id=colours | label=Red
            executeScript | return [...colours.selectedOptions].map(one => one.text).join() | chosen
            assert | chosen | Green,Blue
            editContent | id=editor | new
            assertText | id=editor | new
            assertText | id=pad | Pad\nhere
            assertNotText | id=pad | Pad
            assertEditable | id=name
            assertNotEditable | id=fixed
            assertElementPresent | id=token
            assertElementNotPresent | id=late
            click | id=later
            waitForElementPresent | id=late | 20000
            waitForText | id=late | Late
            waitForElementNotVisible | id=token | 20000
            click | linkText=Item
            executeScript | return location.hash | hash
            assert | hash | #one
            mouseOver | id=pad
            assertText | id=said | mouseenter
            mouseDownAt | id=pad | 5,5
            assertText | id=said | mousedown
            mouseUpAt | id=pad | 5,5
            doubleClick | id=pad
            assertText | id=said | dblclick
            mouseOut | id=pad
            assertText | id=said | mouseleave
            dragAndDropToObject | id=thing | id=bin
            assertText | id=said | dropped
            submit | id=form
            assertText | id=said | submitted
        """))

    def test_frames_windows_and_dialogs(self):
        recording = on_form("""
            click | id=popup
            storeWindowHandle | root
            selectWindow | handle=${popup}
            assertTitle | Popup
            close
            selectWindow | handle=${root}
            selectFrame | index=1
            type | id=name | outer
            selectFrame | css=iframe
            type | id=name | inner
            executeScript | return document.title + document.querySelector('input').value | seen
            assert | seen | Innerinner
            selectFrame | relative=parent
            assertValue | id=name | outer
            selectFrame | relative=top
            assertValue | id=name |
            click | id=alert
            assertAlert | Hello
            acceptAlert
            click | id=confirm
            assertConfirmation | Sure?
            dismissConfirmation
            assertText | id=said | false
            click | id=confirm
            assertConfirmation | Sure?
            assertText | id=said | true
            chooseCancelOnNextConfirmation
            click | id=confirm
            assertConfirmation | Sure?
            webdriverChooseCancelOnVisibleConfirmation
            assertText | id=said | false
            click | id=prompt
            assertPrompt | Name?
            answerPrompt | Ada
            assertText | id=said | Ada
            answerOnNextPrompt | Bo
            click | id=prompt
            assertText | id=said | Bo
            click | id=prompt
            dismissPrompt
            assertText | id=said | null
        """)
        recording["tests"][0]["commands"][1] |= {"opensWindow": True, "windowHandleName": "popup"}
        self.play(recording)

    def test_each_dialog_of_a_step_is_checked_and_answered(self):
        steps = """
            click | id=several
            assertAlert | One
            acceptAlert
            assertConfirmation | Two?
            dismissConfirmation
            assertConfirmation | Three?
            assertPrompt | Four?
            answerPrompt | Ada
            assertText | id=said | false,true,Ada
        """
        self.play(on_form(steps))
        self.assertIn('was "Two?"', self.play(on_form(steps.replace("Two?", "Other?")), "--timeout", "2s", status=1).stderr)

    def test_what_fails_in_the_ide_fails(self):
        failing = {"once": "click | id=slow\nassertText | id=said | late",
                   "short wait": "click | id=slow\nwaitForElementPresent | id=late | 200",
                   "first": "assertText | css=.twin | Shown",
                   "first of a step": "click | css=.twin",
                   "case": "click | linkText=ITEM",
                   "case of a part": "store | TE | part\nassertElementPresent | partialLinkText=${part}",
                   "hidden link": "assertElementPresent | linkText=Unseen"}
        passing = "assertText | css=.twin |\nstore | Item | name\nclick | linkText=${name}\nassertElementNotPresent | linkText=Unseen"
        tests = {name: "open | /form.html\n" + steps for name, steps in (failing | {"passes": passing}).items()}
        done = self.play(project(**tests), "--timeout", "3s", "--json", "report.json", status=1)
        report = json.loads((self.folder / "report.json").read_text(encoding="utf-8"))
        self.assertEqual([test["status"] for test in report["tests"]], ["failed"] * len(failing) + ["passed"], done.stderr)

    def test_verify_goes_on_and_fails_at_the_end_and_assert_stops(self):
        for verb, printed in ("verify", "went on\n"), ("assert", ""):
            done = self.play(on_form(f"store | 1 | n\n{verb} | n | 2\necho | went on"), status=1)
            self.assertEqual(done.stdout, printed)
            self.assertIn('expected n == "2"', done.stderr)

    def test_suites_and_tests_that_call_tests(self):
        done = self.play(project(
            {"name": "apart", "tests": ["caller"]},
            {"name": "together", "persistSession": "true", "tests": ["first", "second"]},
            helper="type | id=name | ${who}\nstoreValue | id=name | typed",
            caller="open | form.html\nstore | Ada | who\nrun | helper\necho | ${typed}",
            first="open | form.html\nstore | Bo | who\nrun | helper",
            second="assertValue | id=name | ${typed}\necho | still ${typed}"))
        self.assertEqual(sorted(done.stdout.splitlines()), ["Ada", "still Bo"])
        self.assertIn("2 passed", done.stderr)
