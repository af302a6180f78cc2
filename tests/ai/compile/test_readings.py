"""Answers become ways to read the page, which give the new data when it changes."""

import json

from ai.compile.common import CompileTest, found, on, says
from support.standin import Call

START = "param base\nopen base\n"


def each(template, rows):
    return "".join(template.format(*row) for row in rows)


def cards(*rows):
    return "<h1>Lamps</h1><main>" + "".join(
        f'<div class="card"><h2>{name}</h2><p>Now <b class="price">${price:,.2f}</b></p>'
        + (f'<span class="stars">{stars} out of 5</span>' if stars else "")
        + ("" if in_stock else '<em class="sold-out">Sold out</em>')
        + '<ul class="tags">' + each("<li>{}</li>", zip(tags)) + "</ul></div>"
        for name, price, stars, in_stock, tags in rows) + "</main>"


class Induced(CompileTest):
    """The model only ever answers."""

    def check(self, step, render, first, second, shape=lambda data: data):
        with self.subTest(step):
            self.page(render(first))
            self.learn(f"{START}output {step}", found(shape(first)))
            self.assertEqual(len(self.requests), 1, self.lock)
            self.page(render(second))
            self.assertEqual(json.loads(self.replay().stdout), shape(second), self.lock)

    def test_cards_with_optional_fields_flags_and_inner_lists(self):
        names = ("name", "price", "rating", "in_stock", "tags")
        self.check('extract [{name: string, price: number, rating?: number, in_stock: boolean, tags: [string]}] "the lamps"',
                   lambda rows: cards(*rows),
                   [("Arc", 1299.5, 4.5, True, ["tall", "brass"]), ("Globe", 20, None, False, ["round"])],
                   [("Desk", 7, None, False, ["led"]), ("Wall", 12, 3, True, ["up", "down", "dim"]), ("Arc", 9.9, 2, True, ["x"])],
                   lambda rows: [dict(zip(names, row)) for row in rows])

    def test_a_table_with_an_enum_a_link_a_box_and_a_nested_object(self):
        def table(rows):
            return "<table><tr><th>No.<th>Who<th>Qty<th>State<th>Paid" + each(
                '<tr><td><a href="/orders/{0}">#{0}</a><td>{1}<td>{2}<td>{3}<td><input type=checkbox {4}>', rows) + "</table>"

        self.check('extract [{order: {id: integer, url: string}, who: string, qty: integer, '
                   'state: "on_hold" | "shipped", paid: boolean}] "the orders"', table,
                   [(101, "Ada", 1, "On hold", "checked"), (102, "Grace", 2, "Shipped", "")],
                   [(7, "Alan", 5, "Shipped", ""), (8, "Edsger", 1, "On hold", ""), (9, "Barbara", 3, "Shipped", "checked")],
                   lambda rows: [{"order": {"id": id, "url": f"/orders/{id}"}, "who": who, "qty": qty,
                                  "state": state.lower().replace(" ", "_"), "paid": bool(paid)} for id, who, qty, state, paid in rows])

    def test_values_inside_one_text_learnt_from_one_row(self):
        self.check('extract [{name: string, price: number}] "the results"',
                   lambda rows: '<nav><ul><li>Home</ul></nav><ul id="results">' +
                   each("<li><span>{}, ${}</span><button>Choose</button>", rows) + "</ul>",
                   [("Lamp 17", 26)], [("Mug, large", 3.5), ("Chair 2", 11)],
                   lambda rows: [{"name": name, "price": price} for name, price in rows])

    def test_a_sentence(self):
        self.check('extract {user: string, item: string, price: number, shipping: string, gift: boolean, city: string} "the receipt"',
                   lambda data: '<p id="summary">Order placed for {}: {} at ${}; shipping {}; gift wrap {}; city {}'.format(*data),
                   ("ada", "Lamp 17", 26, "Express", "no", "Paris"), ("bob k", "Mug 3", 12, "Pick up in store", "yes", "San José"),
                   lambda data: dict(zip(("user", "item", "price", "shipping", "gift", "city"),
                                         (*data[:4], data[4] == "yes", data[5]))))

    def test_lone_values_and_plain_lists(self):
        self.check('extract [string] "the names"', lambda names: "<ol>" + each("<li>{}", zip(names)), ["Ada", "Alan"], ["Grace"])
        self.check('extract number "the total"', lambda total: f"<dl><dt>Tax<dd>3,00 €<dt>Total<dd>{total},00 €</dl>", 26, 31)
        self.check('extract "the email"', lambda email: f'<label>Email <input name="email" value="{email}"></label>', "a@b.c", "d@e.f")
        self.check('extract integer "how many rows are there"', lambda count: "<ul>" + "<li>Row" * count, 3, 5)
        self.check('extract "the code"', lambda code: f'<iframe title="Mail" srcdoc="<p>Your code is {code}.</p>"></iframe>', "AB-12", "Z-999")

    def test_a_row_that_a_variable_or_the_scope_picks(self):
        rows = "<li><b>{}</b> <i>${}</i>"
        self.page("<ul>" + each(rows, [("Arc", 10), ("Globe", 20)]))
        self.learn(f'param name\n{START}print extract number "the price of ${{name}}"\n'
                   'for row in css "li" { print extract "its name" in row }', found(20), found("Arc"), name="Globe")
        self.assertEqual(len(self.requests), 2, self.lock)
        self.page("<ul>" + each(rows, [("Desk", 7), ("Globe", 8), ("Wall", 9)]))
        self.assertEqual(self.replay(name="Wall").stdout.split(), ["9", "Desk", "Globe", "Wall"])

    def test_the_answer_of_a_task(self):
        html = "<button onclick=\"out.textContent = 'Ticket number: {}'\">Draw</button><p id=out></p>"
        self.page(html.format(4711))
        self.learn(START + 'print ai "draw a ticket" as integer', on("click", "Draw"), Call("done", {"answer": 4711}))
        self.page(html.format(815))
        self.assertEqual(self.replay().stdout, "815\n")

    def test_questions(self):
        for question, yes, no in [
            ("the user is signed in", "<a href=/out>Log out</a>", "<button>Sign in</button>"),
            ("gift wrap is ticked", "<label><input type=checkbox checked>Gift wrap</label>", "<label><input type=checkbox>Gift wrap</label>"),
            ("the order was placed", "<p>Order placed for Ada", "<p>Order not placed: card declined"),
        ]:
            with self.subTest(question):
                self.page(yes)
                self.page(no, "no.html")
                self.learn(f'{START}for path in ["/", "/no.html"] {{\n  open base + path\n  print ask "{question}"\n}}', says(True), says(False),
                           flags=["--timeout", "3s"])
                self.assertEqual(len(self.requests), 2, self.lock)
                self.page(no)
                self.page(yes.replace("Ada", "Grace"), "no.html")
                self.assertEqual(self.replay().stdout, "false\ntrue\n")
        self.page("<p>Draft saved")
        self.replay(status=1)


class Refused(CompileTest):
    def setUp(self):
        super().setUp()
        self.page(cards(("Arc", 30, 4, True, ["tall"]), ("Globe", 20, 5, True, ["round"]), ("Desk", 25, 3, False, ["led"])))

    def assert_needs_model(self, step, *moves):
        with self.subTest(step, moves=moves):
            self.assertEqual(self.learn(f"{START}output {step}", *moves), [], self.lock)
            self.assertIn("need a model", self.first.stderr)

    def test_filters_sorts_and_judgements(self):
        self.assert_needs_model('extract "the cheapest lamp"', found("Globe"))
        self.assert_needs_model('extract "a lamp for a child"', found("Globe"))
        self.assert_needs_model('extract [string] "the lamps under $50"', found(["Arc", "Globe", "Desk"]))
        self.assert_needs_model('extract [string] "the lamps by price"', found(["Globe", "Desk", "Arc"]))
        self.assert_needs_model('extract [string] "the pretty lamps"', found(["Arc", "Globe"]))
        self.assert_needs_model('extract "summarize the page"', found("Lamps"))
        self.assert_needs_model('ask "the lamps look nice"', says(True), "no idea")
        self.assertIn("needs a model", self.replay(status=1).stderr)

    def test_a_model_cannot_smuggle_its_answer_in(self):
        for way in [{"css": ".card:nth-child(2) h2"}, {"css": ".card + .card:has(+ .card) h2"},
                    {"css": "main", "pattern": "(Globe)"}, {"css": "h1"}, {"css": "h2[["}, {"css": "h1", "pattern": "("}]:
            self.assert_needs_model('extract "a lamp for a child"', found("Globe"),
                                    {"possible": True, "ways": [{"path": "answer", "read": "text"} | way]})
            self.assertEqual(len(self.requests), 3)


class Requested(CompileTest):
    def test_a_way_that_the_model_gives_is_repaired_once_and_kept(self):
        def ways(rows):
            return {"possible": True, "ways": [{"path": "answer", "read": "rows", "css": rows},
                                               {"path": "answer[]", "read": "text", "css": "h2"}]}

        self.page(cards(("Arc", 30, 4, True, []), ("Globe", 20, 5, False, []), ("Desk", 25, 3, True, [])) + "<p>Hello hunter2-hunter2")
        self.learn(f'secret word\n{START}output extract [string] "the lamps that can be bought"', found(["Arc", "Desk"]),
                   ways(".card"), ways(".card:not(:has(.sold-out))"), env={"HAG_SECRET_WORD": "hunter2-hunter2"})
        self.assertIn("it gives 3 items for answer, not 2", self.requests[2].text)
        self.assertIn("Hello {{word}}", self.requests[1].text)
        self.page(cards(("Wall", 1, 1, False, []), ("Floor", 2, 2, True, [])))
        self.assertEqual(json.loads(self.replay(env={"HAG_SECRET_WORD": "other-word"}).stdout), ["Floor"])

    def test_evidence_that_the_model_gives(self):
        self.page('<img class="avatar" alt="Ada" width=9 height=9>')
        lines = self.learn(START + 'expect ask "someone is here"', says(True),
                           {"possible": True, "css": ".avatar", "containing": "", "state": "visible"})
        self.assertIn('css ".avatar" is visible', lines[0])
        self.replay()

    def test_a_page_that_never_goes_quiet_leaves_time_to_ask(self):
        self.page("<p id=clock></p><p id=state>Working</p><script>setInterval(() => clock.textContent = Date.now(), 20)</script>")
        self.learn(START + 'expect ask "more than 5 seconds have passed" within 4s', says(False), says(False), says(True))
        self.assertEqual(len(self.requests), 3)
