"""A body that would replay wrongly goes back to the model with the reason, and is not kept."""

import time

from ai.lock.common import DONE, LockTest, does, done, found, on, run, says
from ai.lock.pages import invoices, lamps, product
from support.standin import Call

SAVE = 'click button "Save"\nexpect text "Saved" is visible'


class Rules(LockTest):
    def assert_turned_down(self, reason, *moves):
        """The last move is the model giving up on its body."""
        self.lock.unlink(missing_ok=True)
        log = self.pay(*moves).stderr
        self.assertIn(reason, self.requests[-1].text.rpartition("cannot be kept")[2])
        self.assertIn("needs a model: script.hag:", log)
        self.assertEqual(self.body(), [])

    def test_nothing_is_locked_by_default(self):
        self.page(product())
        self.script('ai "save it"')
        self.assertIn("the model put no body forward", self.pay(on("click", "Save"), DONE).stderr)
        self.go("--frozen", status=1)
        self.assertEqual(self.clicks, [])

    def test_a_body_costs_two_further_calls_at_most_and_repeats_nothing(self):
        self.page(product())
        self.script('print ai "save it"')
        self.pay(on("click", "Save"), done("reload", "first"), [run('click button "Save"')], done("back", "second"))
        self.assertEqual(self.clicks, ["save-10"])
        self.assertIn("@needs-model", self.lock.read_text())

    def test_a_model_that_breaks_down_over_its_body_does_not_fail_the_step(self):
        self.page(lamps(Arc=40))
        self.script('print extract "the lamp"')
        self.assertEqual(self.pay(found("Arc", "return ("), "no JSON at all").stdout, "Arc\n")

    def test_every_entered_value_has_a_source(self):
        self.page(product(price="48.00"))
        self.script('ai "Preis um 10 % erhöhen"')
        for value, offer in [('"52.80"', {}), ("fixed(48 * 1.1, 2)", {}), ('"52.80"', {"made_up": ["52.80"], "fixed": ["52.80"]})]:
            with self.subTest(value, **offer):
                body = f'let price = {value}\nfill label "Price" with price\n{SAVE}'
                self.assert_turned_down("has no source", run(body), done(body, **offer), DONE)

    def test_text_that_was_made_up_is_declared(self):
        self.page("<label>Note <input></label>")
        self.script('ai "write a friendly note"')
        body = 'fill label "Note" with "Have a fine day"'
        self.pay(run(body), done(body), done(body, made_up=["Have a fine day"]))
        self.assertIn('@made-up "Have a fine day"', self.lock.read_text())

    def test_an_item_is_picked_by_a_rule(self):
        self.page(lamps(Globe=24, Arc=40))
        self.script('perform "一番安いランプを開く"')
        for body, offer, reason in [('click link "Globe"', {"fixed": ["Globe"]}, "names one of today's items"),
                                    ("click link /^Globe/", {}, "names one of today's items"),
                                    ("click role link first", {}, "goes by position"),
                                    ("click (all role link)[0]", {"position": "the first"}, "goes by position"),
                                    ('click role link in role row having cell "$24"', {}, "one entry of a list"),
                                    ("click role link last", {"position": "一番"}, "here the body does")]:
            with self.subTest(body):
                self.assert_turned_down(reason, does("click", "Globe", "link", body=body, **offer), {})

    def test_an_items_key_in_an_address_or_a_selector_is_no_rule(self):
        self.page("".join(f'<article><h2>{name}</h2><p>{dues} €</p><a href="index.html?i={key}" data-id={key}>Ändern</a></article>'
                          for key, (name, dues) in enumerate([("Anna", 40), ("Clara", 70)])))
        self.script('ai "öffne das Mitglied mit dem höchsten Beitrag"')
        for step, reason in [('open resolve_url(page.url, "index.html?i=1")', "names one of today's items"),
                             ("""click css "[data-id='1']" """, "may be one item's key")]:
            body = f'{step}\nexpect page.url contains "?i="'
            self.assert_turned_down(reason, run(body), done(body), DONE)

    def test_a_check_that_a_refusal_would_pass_too_is_no_proof(self):
        self.page(product(outcome="Order 7 for “Arc” saved").replace("<p id=said>", "<p id=said role=status>"))
        self.script('ai "save it"')
        for check in ["role status is visible", 'css "#said" is visible', 'text of role status != ""',
                      "text /saved/ is visible", "text /^Order .* saved$/ is visible", r"text /^\w+ \d+ for “.+” saved$/ is visible",
                      "text /^Order|saved$/ is visible", 'text of css "#said" contains "saved"', "count of text /saved$/ == 1",
                      'css "p" containing "saved" is visible', 'heading "Product" is visible and text /saved/ is visible']:
            with self.subTest(check):
                self.assert_turned_down("nothing proves that", on("click", "Save"), done(f'click button "Save"\nexpect {check}'), DONE)
        self.lock.unlink()
        self.pay(on("click", "Save"), done('click button "Save"\nexpect text /saved/ is visible'),
                 done('click button "Save"\n' r"expect text /^\P{L}*Order \d+ for “.+” saved\P{L}*$/ is visible"))
        self.assertIn("match a message whole", self.requests[-1].text)
        for outcome, status in ("✓ Order 12 for “Not Arc” saved.", 0), ("Order 12 for “Arc” not saved", 1):
            self.page(product(outcome=outcome))
            self.go("--frozen", status=status)

    def test_a_filter_stops_when_the_site_renames_its_word(self):
        self.script('print extract integer "how many are overdue"')
        states = 'expect column "State" is visible\nlet states = all column "State" map text of it\n'
        count = 'return len(states where it == "Overdue")'
        for today, body, reason in [
                (["Paid", "Overdue"], states + 'return len(states where lower(it) == lower("Overdue"))', "decides by the site's word"),
                (["Paid", "Paid"], states + 'return count of cell "Overdue"', "decides by the site's word"),
                (["Paid", "Overdue"], states + 'expect cell "Overdue" is visible or len(states) > 0\n' + count, "renamed, it goes on")]:
            with self.subTest(body):
                self.page(invoices(*today))
                self.assert_turned_down(reason, found(today.count("Overdue"), body), {})
        self.lock.unlink()
        self.pay(found(1, states + 'expect len(states where not (["Paid", "Overdue"] contains it)) == 0\n' + count))
        self.page(invoices("Paid", "Paid"))
        self.assertEqual(self.go("--frozen").stdout, "0\n")
        self.page(invoices("Paid", "Past due"))
        self.assertEqual(self.go("--frozen", status=1).stdout, "")

    def test_a_posted_form_is_not_sent_again_by_a_reload(self):
        self.page("<form method=post action=/_/echo><button>Send</button></form>")
        self.script('ai "send it"')
        self.pay(on("click", "Send"), run("reload"), Call("navigate", {"to": "reload"}), DONE)
        self.assertEqual(sum(request.startswith("POST") for request in self.site.requests), 1)

    def test_a_position_that_the_task_asks_for_is_kept_as_one(self):
        self.page(lamps(Globe=24, Arc=40))
        self.script('perform "open the first lamp"')
        self.pay(does("click", "Globe", "link", body="click role link first", position="the first"), {"reason": "", "answer": True})
        self.page(lamps(Desk=9, Globe=24))
        self.go("--frozen")
        self.assertEqual(self.clicks, ["Desk"])

    def test_words_that_ask_for_a_value_are_no_position(self):
        self.page(lamps(Globe=24, Arc=40))
        self.script('perform "open the cheapest lamp"')
        self.assert_turned_down("asks for no place", does("click", "Globe", "link", body="click role link first", position="the cheapest"),
                                {"reason": "", "answer": False}, {})
        self.assertIn("opposite order", self.requests[1].text)
        self.assertNotIn("Globe", self.requests[1].text)

    def test_a_variable_is_followed_and_matched_whole(self):
        self.page(lamps(Globe=24, Arc=40))
        self.script('let name = "Globe"\nprint extract "the price of ${name}"')
        for row, reason in ('having cell "Globe"', "spells out today's value of `name`"), ("containing name", "matches a longer name"):
            self.assert_turned_down(reason, found("$24", f'return text of column "Price" in role row {row}'), {})

    def test_a_change_is_proved_by_a_check_that_was_false_before(self):
        self.page(product())
        self.script('ai "save it"')
        for body in 'click button "Save"', 'optional click button "Save"', 'click button "Save"\nexpect heading "Product" is visible':
            self.assert_turned_down("nothing proves that", on("click", "Save"), done(body), DONE)

    def test_a_message_that_has_gone_by_the_time_of_the_body_still_proves(self):
        self.page(product() + """<script>const poll = setInterval(async () => {
          if (!(await fetch("hide.html")).ok) return;
          clearInterval(poll);
          said.textContent = "";
          fetch("/hidden");
        }, 500)</script>""")
        self.script('ai "save it"')

        def think(page):
            self.assertIn("Saved", page.text)
            self.page("", "hide.html")
            while not any(request.endswith("/hidden") for request in list(self.site.requests)):
                time.sleep(0.05)
            return done(SAVE)

        self.pay(on("click", "Save"), think)
        self.assertEqual(self.body(), SAVE.splitlines())

    def test_a_branch_that_was_not_taken_has_a_check_too(self):
        self.page(product(stock="5"))
        self.script('ai "save it if its stock is 0"')
        self.assert_turned_down("nothing proves that", done('if value of label "Stock" == "0" { click button "Save" }'), DONE)

    def test_a_request_that_saves_is_proved_before_the_next(self):
        post = "<button onclick=\"fetch('/', {method: 'POST'}); said.textContent = '%s done'\">%s</button>"
        self.page(post % ("Pay", "Pay") + post % ("Ship", "Ship") + "<p id=said></p>")
        self.script('ai "pay and ship"')
        pay, ship = 'click button "Pay"\n', 'click button "Ship"\nexpect text "Ship done" is visible'
        self.pay(on("click", "Pay"), on("click", "Ship"), done(pay + ship), done(pay + 'expect text "Pay done" is visible\n' + ship))
        self.assertIn('nothing proves that `click button \\"Pay\\"`', self.requests[-1].text)
        self.assertEqual(len(self.body()), 4)

    def test_a_body_that_does_nothing_says_why(self):
        self.page(product())
        self.script('ai "make sure that it is in stock"')
        self.assert_turned_down("blank page", done("return"), DONE)

    def test_a_body_takes_every_step_that_was_taken(self):
        self.page(product())
        self.script('ai "set the price to 12 and save"')
        self.assert_turned_down('what was done next is: fill label', on("fill", "Price", "textbox", text="12"),
                                on("click", "Save"), done(SAVE), DONE)

    def test_a_detour_may_be_left_out(self):
        self.page(product() + '<a href="help.html">Help</a>')
        self.page("<h1>Help</h1>", "help.html")
        self.script('ai "save it"')
        self.pay(on("click", "Help"), Call("navigate", {"to": "back"}), on("click", "Save"), done(SAVE))
        self.assertEqual(self.body(), SAVE.splitlines())

    def test_a_reading_gives_the_answer_and_holds_no_part_of_it(self):
        self.page(invoices("Paid", "Overdue", "Overdue"))
        self.script('print extract integer "how many are overdue"')
        sure = 'expect column "State" is visible\n'
        for body, reason in [(sure + 'return count of column "State"', "its answer is 3 in place of 2"),
                             (sure + "return 2", "part of today's answer"),
                             (sure + "return 3 - 1", "always gives the same answer"),
                             ('return count of cell "Overdue"', "blank page"),
                             (sure + 'return count of cell "Overdue" in css ".line"', "classes and ids renamed"),
                             (sure + 'return len(all css "td:nth-child(2)" where text of it == "Overdue")', "columns in another order")]:
            with self.subTest(body):
                self.assert_turned_down(reason, found(2, body), {})

    def test_a_list_with_a_pager_is_read_whole_or_declared(self):
        self.page(lamps(Arc=40, Globe=24) + '<a rel=next href="?page=2">2</a>')
        self.script('print ask "there is a lamp"')
        body = 'expect role table is visible\nreturn count of column "Name" > 0'
        self.pay(says(True, "", body), says(True, "", body) | {"one_page": "one lamp is enough"})
        self.assertIn("has a pager", self.requests[-1].text)
        self.assertEqual(self.go("--frozen").stdout, "true\n")

    def test_a_record_may_be_on_another_page(self):
        self.page(lamps(Arc=40, Globe=24))
        self.script('param name = "Arc"\nprint ask "there is a lamp named ${name}"')
        self.pay(says(True, "", 'expect role table is visible\nreturn role link name is visible'))
        self.assertEqual(self.go("--frozen", "--param", "name=Moon").stdout, "false\n")
        self.page(lamps(Arc=40, Globe=24) + '<a rel=next href="?page=2">2</a>')
        self.go("--frozen", "--param", "name=Moon", status=1)

    def test_signs_that_a_list_goes_on(self):
        five = lamps(A=1, B=2, C=3, D=4, E=5)
        select = "<label>Seite <select><option>1<option>2</select></label>"
        signs = [five + "<p>Showing 1–5 of 20", five + "<p>5 von 20 Lampen", five + "<p>Nur die ersten 5 Treffer werden angezeigt.",
                 five + select, "<button>Ältere</button>" + five]
        pages = 'flatten(every page of column "Price" by link "Next" map (it map number(text of it)))'
        self.script('print ai "sum the prices"')
        for prices in '(all column "Price") map number(text of it)', pages:
            self.page(five)
            self.lock.unlink(missing_ok=True)
            self.pay(done(f'expect count of column "Price" > 0\nreturn string(sum({prices}))', "15"))
            for page in five + "<p>5 of 5", five + "<p>Changed on 5 May 2026", five + "<select><option>10<option>25</select>":
                self.page(page)
                self.assertEqual(self.go("--frozen").stdout, "15\n")
            for page in signs:
                with self.subTest(prices=prices, page=page.replace(five, "…")):
                    self.page(page)
                    self.go("--frozen", status=1, timeout="700ms")

    def test_a_variable_in_another_letter_case_is_no_mismatch(self):
        self.page(lamps(Arc=40, Éclat=24))
        self.script('param name = "Arc"\nprint ask "there is a lamp named ${name}"')
        names = '((all column "Name") map text of it)'
        for answer in f"len({names} where it == name) > 0", f"{names} contains name", "text of role table contains name":
            with self.subTest(answer):
                self.locked(f'ask "there is a lamp named ${{name}}"\n  return {answer}\n')
                self.assertEqual(self.go("--frozen", "--param", "name=Moon").stdout, "false\n")
                self.assertIn("another letter case", self.go("--frozen", "--param", "name=éclat", status=1, timeout="500ms").stderr)

    def test_text_from_the_page_stays_text(self):
        name = 'a\\" ${x} \n@only'
        self.page(f"<label>To <input></label><p id=from>{name}</p>")
        self.script('ai "copy it"')
        body = 'fill label "To" with text of css "#from"'
        self.pay(run(body), done(body))
        self.script('ai "copy it"\nprint value of label "To"')
        self.assertEqual(self.go("--frozen").stdout, 'a\\" ${x} @only\n')
