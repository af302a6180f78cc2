"""`ai`, `perform`, `extract` and `ask`, done by a stand-in model."""

import json

from ai.agent.common import DONE, AgentTest, on
from support.standin import PROVIDERS, Call, Reply

SHOP = """<label>Name <input></label><select aria-label=Size><option>S<option>M</select>
<label><input type=checkbox> Gift</label><p id=price>Lamp: $12</p>
<button onclick="document.title = [...document.querySelectorAll('input,select')].map(c => c.checked || c.value)">Order</button>"""


class Ai(AgentTest):
    def test_each_provider_fills_a_form_and_gives_a_typed_answer(self):
        def fill_in(page):
            return [move(page) for move in (on("fill", "Name", text="Ada"), on("select", "Size", options=["M"]),
                                            on("check", "Gift", checked=True), on("click", "Order"))]

        for provider in PROVIDERS:
            with self.subTest(provider):
                done = self.play(SHOP, 'output [ai "order" as {total: number, tip?: number}, page.title]', fill_in,
                                 Call("done", {"answer": {"total": 12}}), provider=provider)
                self.assertEqual(json.loads(done.stdout), [{"total": 12, "tip": None}, "Ada,M,true"])
                self.assertIn("2 model calls", done.stderr)

    def test_each_request_begins_with_the_one_before(self):
        self.play(SHOP, 'ai "order"', on("fill", "Name", text="Ada"), on("click", "Order"), DONE, provider="anthropic")
        for before, after in zip(self.requests, self.requests[1:]):
            self.assertEqual((after.system, after.tools), (before.system, before.tools))
            self.assertEqual(after.parts[:len(before.parts) - 1], before.parts[:-1])
        self.assertGreater(self.model.usages[2].cached, self.model.usages[1].cached)

    def test_tabs_and_dialogs(self):
        self.write("other.html", """<title>Other</title><button onclick="document.title=prompt('Who?')">Ask</button>""")
        done = self.play("<a href=other.html target=_blank>Open</a>", 'ai "go"\nprint page.title', on("click", "Open"),
                         Call("tab", {"action": "switch", "number": 2}), Call("dialog", {"accept": True,
                                                                                         "text": "Ada"}),
                         on("click", "Ask"), DONE)
        self.assertEqual(done.stdout, "Ada\n")
        self.assertIn('Tab 2 (current): "Other"', self.requests[2].text)
        self.assertIn('a dialog said "Who?"', self.requests[4].text)

    def test_actions_are_tools_and_keep_clear_of_built_in_names(self):
        self.play("", """action look(sku: string) "Finds a product" {
                           if sku == "0" { fail "no such product" }
                           return {price: 12}
                         }
                         ai "price it" """, Call("look_2", {"sku": "0"}), Call("look_2", {"sku": "7"}), DONE)
        self.assertEqual(self.requests[0].tools["look_2"].description, "Finds a product")
        self.assertIn("no such product", self.requests[1].text)
        self.assertIn('-> {"price":12}', self.requests[2].text)

    def test_a_failed_call_drops_the_rest_of_its_reply(self):
        self.play(SHOP, 'ai "order"\nexpect page.title == "Start"',
                  lambda page: [Call("press", {"key": "NoSuchKey"}), on("click", "Order")(page), DONE], DONE)
        self.assertIn("The calls after this one were not made", self.requests[1].text)

    def test_bad_replies_are_sent_back(self):
        self.play(SHOP, 'ai "order" as number', "I will click.", Call("click", '{"ref": '), Call("wait",
                                                                                                 {"seconds": 0}),
                  Reply("Let me", stop="cut_off"), Call("done", {"answer": "12"}), Call("done", {"answer": 12}))
        for complaint in ("called no tool", "not valid JSON", "cut off", '`answer` must be a number, not "12"'):
            self.assertIn(complaint, self.requests[-1].text)

    def test_honest_failures(self):
        for move, message, calls in [(Call("fail", {"reason": "sold out"}), 'the model gave up: "sold out"', 1),
                                     (Reply("No.", stop="refused"), "the model refused", 1),
                                     ("Chatter", "unusable 3 times in a row", 3),
                                     (Call("navigate", {"to": "reload"}), "going in circles", 5),
                                     (Call("wait", {"seconds": 0}), "did not finish in 6 steps", 6)]:
            with self.subTest(message):
                self.assertIn(message, self.play(SHOP, 'ai "order" using {max_steps: 6}', move, status=1).stderr)
                self.assertEqual(len(self.requests), calls)

    def test_the_model_is_told_what_a_failed_body_did(self):
        self.play(SHOP, 'ai "order" {\nfill label "Name" with "Ada"\nfail "lost"\n}', DONE)
        self.assertIn('- fill label "Name" with "Ada"', self.requests[0].text)


class Questions(AgentTest):
    def test_perform_is_one_action_for_one_call(self):
        self.play(SHOP, 'perform "name Ada"\nexpect value of label "Name" == "Ada"',
                  lambda page: {"action": "fill", "ref": page.one(name="Name").ref, "text": "Ada"})
        self.assertEqual((len(self.requests), self.requests[0].tools), (1, {}))

    def test_perform_fails_when_nothing_fits(self):
        done = self.play(SHOP, 'perform "fly"', {"action": "none", "ref": "", "text": "no wings"}, status=1)
        self.assertIn("no wings", done.stderr)

    def test_ask_logs_its_reason(self):
        done = self.play(SHOP, 'print ask "it is free"', '```json\n{"reason": "it costs $12", "answer": false}\n```')
        self.assertEqual(done.stdout, "false\n")
        self.assertIn("it costs $12", done.stderr)

    def test_extract_is_repaired_and_sees_only_its_scope(self):
        done = self.play(SHOP, 'output extract [{price: number}] "prices" in css "#price"',
                         {"answer": [{"price": "$12"}], "found": True}, {"answer": [{"price": 12}], "found": True})
        self.assertEqual(json.loads(done.stdout), [{"price": 12}])
        self.assertEqual(self.page(0).text, "Lamp: $12")
        self.assertIn('`[0].price` must be a number, not "$12"', self.requests[1].text)

    def test_a_bare_answer_is_taken_if_it_fits(self):
        self.assertEqual(self.play(SHOP, 'print extract number "the price"', "12").stdout, "12\n")
        self.assertEqual(self.play(SHOP, 'output extract {price: number} "it"', {"price": 12}).stdout, '{"price":12}\n')
        self.assertEqual(self.play(SHOP, 'print ask "there is a lamp"', "true").stdout, "true\n")

    def test_extract_fails_naming_the_field(self):
        done = self.play(SHOP, 'extract {lamp: {price: number}} "it"', {"answer": {"lamp": {}}, "found": True},
                         status=1)
        self.assertIn("`lamp.price` is missing", done.stderr)
        self.assertEqual(len(self.requests), 3)

    def test_extract_fails_when_the_data_is_not_there(self):
        self.assertIn("did not find", self.play(SHOP, 'extract "the date"', {"answer": "", "found": False},
                                                status=1).stderr)

    def test_a_schema_file_keeps_its_references_and_patterns(self):
        self.write("sku.json", json.dumps({"type": "array", "items": {"$ref": "#/$defs/sku"},
                                           "$defs": {"sku": {"type": "string", "pattern": "^(A|B)+$"}}}))
        done = self.play(SHOP, 'print len((extract file "sku.json" "skus")[0])', {"answer": ["C"], "found": True},
                         {"answer": ["A" * 200_000], "found": True})
        self.assertEqual(done.stdout, "200000\n")
        self.assertIn("`[0]` does not fit: it must match /^(A|B)+$/", self.requests[1].text)
