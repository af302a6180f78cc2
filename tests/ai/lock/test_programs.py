"""A model writes its body as a program: with sums, choices, conditions and loops that hold on other data."""

import json

from ai.lock.common import DONE, LockTest, does, done, found, on, run, says, writes
from ai.lock.pages import invoices, lamps, product
from support.standin import Call

RAISE = """
    fill label "Price" with fixed(number(value of label "Price") * 1.1, 2)
    click button "Save"
    expect text "Saved" is visible
"""
CHEAPEST = """
    let lamps = each role row having column "Name" {name: text of column "Name", price: number(text of column "Price")}
    click role link min(lamps, "price").name
"""
REMIND = """
    expect len(all column "State" where not (["Paid", "Overdue", "Reminded"] contains text of it)) == 0
    for row in all role row having column "State" where text of column "State" in it == "Overdue" {
      click button "Remind" in row
      expect text of column "State" in row == "Reminded"
    }
"""


class Programs(LockTest):
    def test_a_sum_is_worked_out_again_for_one_call(self):
        self.page(product(price="48.00"))
        self.script('ai "raise the price by 10%"')
        self.assertIn('locked: script.hag:2: ai "raise the price by 10%"', self.pay(writes(RAISE)).stderr)
        self.assertEqual(self.clicks, ["save-52.80"])
        self.page(product(price="420.00"))
        self.go("--frozen")
        self.assertEqual(self.clicks, ["save-462.00"])
        self.page(product(price="420.00", outcome="Refused"))
        self.go("--frozen", status=1)

    def test_what_was_done_by_pointing_can_be_said_in_general(self):
        self.page(product(price="48.00"))
        self.script('ai "raise the price by 10%"')
        self.pay(on("fill", "Price", "textbox", text="52.80"), on("click", "Save"), done(RAISE))
        self.assertIn('ok; as code: click button "Save"', self.requests[-1].text)
        self.assertEqual(self.clicks, ["save-52.80"])
        self.assertIn('  click button "Save"\n    @element {', self.lock.read_text())

    def test_perform_chooses_anew(self):
        self.page(lamps(Arc=40, Globe=24, Desk=90))
        self.script('perform "open the cheapest lamp"')
        self.pay(does("click", "Globe", "link", body=CHEAPEST))
        self.assertNotRegex(self.lock.read_text(), "Globe|@element")
        self.page(lamps(Arc=40, Globe=64, Desk=90))
        self.go("--frozen")
        self.assertEqual(self.clicks, ["Arc"])

    def test_a_round_by_hand_and_a_loop_for_the_rest_leave_the_loop_alone(self):
        self.page(invoices("Paid", "Overdue", "Overdue", "Paid", "Overdue"))
        self.script('ai "remind all overdue invoices"')
        self.pay(lambda page: Call("click", {"ref": [node.ref for node in page if node.name == "Remind"][1]}), writes(REMIND))
        self.assertEqual(self.clicks, ["1", "2", "4"])
        self.page(invoices("Overdue", "Paid", "Paid", "Overdue"))
        self.go("--frozen")
        self.assertEqual(self.clicks, ["0", "3"])

    def test_a_loop_that_fails_part_way_repeats_no_round(self):
        self.script('ai "remind all overdue invoices"')
        self.locked('ai "remind all overdue invoices"\n' + REMIND.lstrip("\n"))
        self.page(invoices("Overdue", "Overdue", "Overdue").replace('data-does="1">Remind', 'data-does="1">Chase'))
        self.pay(on("click", "Chase"), run(REMIND), DONE)
        self.assertEqual(self.clicks, ["0", "1", "2"])
        self.assertRegex(self.requests[0].text, r'Do not repeat what it did:\n- click button "Remind" in .*, in the item "No. 100 Overdue')

    def test_an_open_branch_is_a_refusal_until_a_model_adds_it(self):
        head = 'if value of label "Stock" != "0" { return }\n'
        branch = 'click button "Save"\nexpect text "Saved" is visible'
        self.script('ai "if it is out of stock, save it"')
        self.page(product(stock="5"))
        self.pay(done(head + 'fail "it is out of stock"'))
        self.lock.write_text(self.lock.read_text().replace("  if value", "  # Checked with the shop.\n  if value"))
        self.page(product(stock="0"))
        self.assertIn("it is out of stock", self.go("--frozen", status=1).stderr)
        self.pay(writes(branch), done(head + branch))
        self.assertIn("keep the other branches", self.requests[1].text)
        self.assertEqual(self.body(), ["# Checked with the shop.", *(head + branch).splitlines()])
        for stock, clicks in ("0", ["save-10"]), ("3", []):
            self.page(product(stock=stock))
            self.go("--frozen")
            self.assertEqual(self.clicks, clicks)

    def test_a_list_is_gone_through_page_by_page(self):
        def pages(*lists):
            for number, prices in enumerate(lists, 1):
                onward = f'<a href="{number + 1}.html">Next</a>' if number < len(lists) else ""
                self.page(lamps(**prices) + onward, "index.html" if number == 1 else f"{number}.html")

        body = 'return flatten(every page of role row by link "Next" map (all column "Name" map text of it))'
        self.script('output ai "list all lamps" as [string]')
        pages({"Arc": 1, "Globe": 2}, {"Desk": 3, "Tube": 4})
        self.pay(writes(body, ["Arc", "Globe", "Desk", "Tube"]))
        pages({"Ant": 1, "Bee": 2}, {"Cat": 3, "Dog": 4}, {"Eel": 5})
        self.assertEqual(json.loads(self.go("--frozen").stdout), ["Ant", "Bee", "Cat", "Dog", "Eel"])

    def test_a_list_that_has_grown_a_pager_is_not_taken_for_the_whole(self):
        self.script('output extract integer "how many lamps there are"')
        self.page(lamps(Arc=40, Globe=24))
        self.pay(found(2, 'expect column "Name" is visible\nreturn count of column "Name"'))
        self.page(lamps(Arc=40, Globe=24, Desk=1))
        self.assertEqual(self.go("--frozen").stdout, "3\n")
        for pager in ['<p><b>1</b> <a href="?s=2">2</a>', '<a rel=next href="/b">Další</a>', '<a href="?page=2">次へ</a>',
                      '<div class=pagination><button><svg width=9 height=9></svg></button></div>', '<a href="?s=2">Tovább</a>',
                      "<p>Oldal 1 / 3</p>", "<button>Mehr laden</button>", "<button>Näytä lisää</button>", '<a href="?c=x7">Berikutnya</a>']:
            with self.subTest(pager):
                self.page(lamps(Arc=40, Globe=24) + pager)
                self.assertEqual(self.go("--frozen", timeout="300ms", status=1).stdout, "")

    def test_a_button_that_always_followed_the_list_is_no_pager(self):
        self.script('output extract integer "how many lamps there are"')
        self.page(lamps(Arc=40, Globe=24) + "<button>Vie 2 riviä</button> <button disabled>Seuraava</button>")
        self.pay(found(2, 'expect column "Name" is visible\nreturn count of column "Name"'))
        self.page(lamps(Arc=40, Globe=24, Desk=1) + "<button>Vie 3 riviä</button> <button disabled>Seuraava</button>")
        self.assertEqual(self.go("--frozen").stdout, "3\n")
        self.page(lamps(Arc=40, Globe=24) + "<button>Vie 2 riviä</button> <button>Seuraava</button>")
        self.go("--frozen", timeout="300ms", status=1)

    def test_a_list_that_grows_as_it_is_scrolled_is_read_to_its_end(self):
        self.script('output extract integer "how many lamps there are"')
        self.page(lamps(Arc=40, Globe=24))
        self.pay(found(2, 'expect column "Name" is visible\nreturn count of column "Name"'))
        self.page(lamps(Arc=40, Globe=24) + """<style>tbody tr { height: 100vh }</style><p id=end>.</p><script>
          const body = document.querySelector("tbody");
          new IntersectionObserver(async ([{isIntersecting}]) => {
            if (isIntersecting && body.rows.length < 4) body.insertRow().innerHTML = `<td>${await (await fetch("/_/delay")).text()}<td>1`;
          }).observe(end)</script>""")
        self.assertEqual(self.go("--frozen", timeout="10s").stdout, "4\n")

    def test_the_absence_of_a_record_that_the_task_names_is_an_answer(self):
        self.script('output ask "Desk is listed"')
        self.page(lamps(Arc=40, Globe=24))
        self.pay(says(False, "", 'expect column "Name" is visible\nreturn link "Desk" is visible') | {"sought": ["Desk"]})
        self.page(lamps(Arc=40, Desk=24))
        self.assertEqual(self.go("--frozen").stdout, "true\n")

    def test_run_keeps_variables_and_tells_of_failures(self):
        self.page(product(price="48.00"))
        self.script('ai "look around"')
        self.pay(run('let price = value of label "Price"'), run('{was: price}'), run('js "1"'), run('click button "Save"\nfail "no"'),
                 Call("markup", {}), DONE)
        history = self.requests[-1].text
        for told in '-> {was: "48.00"}', "cannot use `js`", "1 step was done before that", "# Markup\nbody":
            self.assertIn(told, history)

    def test_no_look_at_the_page_gives_a_model_a_password_that_the_script_typed(self):
        self.page('<label>Word <input type=password oninput="note.textContent = `Got ${this.value}.`"></label><p id=note>')
        self.script('param word\nfill label "Word" with word\nai "look"')
        self.pay(run('trim(text of css "#note")'), Call("markup", {}), DONE, env={"HAG_PARAM_WORD": "otter"})
        history = self.requests[-1].text
        self.assertIn("# Markup", history)
        self.assertIn('-> "Got ***."', history)
        self.assertNotIn("otter", history)

    def test_run_gives_a_model_no_part_of_a_secret(self):
        self.page('<label>Key <input maxlength=5></label><p>Your key is hunter2-long')
        self.script('secret key\nai "enter the key"')
        self.pay(run('fill label "Key" with key'), run('value of label "Key"'), run('slice(text of css "p", 12, 17)'),
                 run('text /is hun/ is visible'), run('press "Backspace"'), done('return text /is hun/ is visible', "x"), DONE,
                 env={"HAG_SECRET_KEY": "hunter2-long"})
        history = self.requests[-1].text
        self.assertNotIn("hunte", history)
        self.assertIn("this page shows a secret", history)
        self.assertNotIn("-> true", history)

    def test_a_recording_of_the_run_holds_the_body(self):
        self.page(lamps(Arc=40, Globe=24))
        self.script('perform "open the cheapest lamp"\nperform "open a pretty one"')
        self.pay(does("click", "Globe", "link", body=CHEAPEST), does("click", "Arc", "link"), arguments=["--record", "run.json"])
        source = self.hag("gen", "run.json").stdout
        self.assertNotRegex(source, "Globe|Arc")
        self.assertIn('perform "open a pretty one"', source)
        self.page(lamps(Arc=4, Globe=24))
        self.write("script.hag", source.replace('perform "open a pretty one"', "reload"))
        self.go("--frozen")
        self.assertEqual(self.clicks, ["Arc"])

    def test_a_body_is_the_same_inlined_and_in_a_report(self):
        self.page(lamps(Arc=40, Globe=24) + "<main>" + lamps(Desk=5, Tube=70) + "</main>")
        self.script('output extract [string] "those under 50" in css "main"\noutput ask "a desk is listed"')
        self.pay(found(["Desk"], 'let rows = all role row having column "Name"\n'
                                 'return rows where number(text of column "Price" in it) < 50 map text of role link in it'),
                 says(True, "", 'expect role table is visible\nif link "Desk" is visible { return true }\nreturn false'))
        before = self.go("--frozen", "--json", "report.json").stdout
        self.assertIn(r"its locked body:\nexpect not has_more_pages([])\nlet rows", (self.folder / "report.json").read_text())
        self.hag("lock", "inline")
        self.assertEqual((self.lock.exists(), before, self.go("--frozen").stdout), (False, '["Desk"]\ntrue\n', before))
