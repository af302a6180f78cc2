"""AI steps that are paid for once: their keys, their replay and their repair."""

import json
import sys

from ai.lock.common import DONE, LockTest, does, done, found, on, presses, says, writes
from support import mcp_server
from support.standin import Call

BUTTONS = '<button data-does="save">Save</button><button data-does="print">Print</button>'
SEARCH = '''<label>Search <input></label><button data-does="find"
  onclick="this.after(Object.assign(document.createElement('h2'), {textContent: 'Results'}))">Find</button>'''


def wizard(second="Confirm", ending="Thank you"):
    return f'''<h1>Order</h1><button data-does="submit" onclick="next.hidden = false; this.remove()">Submit</button>
      <p id="next" hidden><button data-does="{second}" onclick="document.body.innerHTML = '<h1>{ending}</h1>'">{second}</button>'''


def ordering(second="Confirm", ending="Thank you"):
    return f'click button "Submit"\nclick button "{second}"\nexpect heading "{ending}" is visible'


def cards(*products):
    return "<h1>Shop</h1>" + "".join(f'<div class="card"><h2>{name}</h2><p class="price">${price}</p></div>'
                                     for name, price in products)


class Keys(LockTest):
    def test_moving_a_line_or_editing_another_step_keeps_the_entry(self):
        self.page(BUTTONS)
        self.script('perform "save"\nperform "print"')
        self.pay(presses("Save"), presses("Print"))
        learnt = self.lock.read_bytes()
        self.script("# Moved.\nreload\nperform 'print'\nif true { perform   \"save\" within 5s }")
        self.pay()
        self.assertEqual((self.clicks, self.lock.read_bytes()), (["print", "save"], learnt))

    def test_the_owner_the_verb_and_the_rank_tell_steps_apart(self):
        self.page(BUTTONS)
        self.script('fn other() { perform "go" }\nperform "go"\nperform "go"\nother()\nai "go"\n'
                    'test "t" {\n  open "/"\n  perform "go"\n}')
        self.pay(presses("Save"), presses("Print"), presses("Print"), writes("reload"),
                 presses("Print"))
        self.go("--frozen")
        self.assertEqual(self.clicks, ["save", "print", "print", "print"])
        self.assertEqual(len(self.headings()), 5)

    def test_the_type_and_the_scope_are_in_the_key(self):
        self.page(cards(("Lamp", 26)))
        script = 'schema Item { name: string }\noutput extract Item "the item" in css ".card"'
        self.script(script)
        self.pay(found({"name": "Lamp"}, 'return {name: text of role heading}'))
        self.page(cards(("Mug", 4)))
        self.assertEqual(json.loads(self.go("--frozen").stdout), {"name": "Mug"})
        for edited in script.replace("string", "string, price?: number"), script.replace(".card", "body"):
            self.script(edited)
            self.assertIn("has no entry", self.go("--frozen", status=1).stderr)

    def test_an_instruction_that_is_no_literal_is_known_by_its_value(self):
        self.page(BUTTONS)
        self.script('param jobs = ["save", "print"]\nfor job in jobs { perform job }')
        self.pay(presses("Save"), presses("Print"))
        self.go("--frozen", "--param", 'jobs=["print", "save", "quit"]', status=1)
        self.assertEqual(self.clicks, ["print", "save"])

    def test_a_body_that_uses_its_values_replays_for_any(self):
        self.page(SEARCH)
        self.script('param term = "lamp"\nai "search for ${term}"\nprint value of label "Search"')
        self.pay(on("fill", "Search", "textbox", text="lamp"), on("click", "Find"),
                 done('fill label "Search" with term\nclick button "Find"\nexpect heading "Results" is visible'))
        self.assertNotIn("lamp", self.lock.read_text())
        self.assertEqual(self.go("--frozen", "--param", 'term=a "mug" ${x}').stdout, 'a "mug" ${x}\n')

    def test_one_that_does_not_is_kept_for_those_values(self):
        self.page(BUTTONS)
        self.script('param goal = "keep it"\nperform "do this: ${goal}"')
        self.pay(presses("Save"))
        self.assertIn("only for other values", self.go("--frozen", "--param", "goal=get paper", status=1).stderr)
        self.assertEqual(self.clicks, [])
        self.pay(presses("Print"), arguments=["--param", "goal=get paper"])
        for goal, click in ("keep it", "save"), ("get paper", "print"):
            self.go("--frozen", "--param", f"goal={goal}")
            self.assertEqual(self.clicks, [click])

    def test_a_locator_never_heals_to_another_value(self):
        self.page('<button data-does="1043">Ship 1043</button><button data-does="1034">Ship 1034</button>')
        self.script('param n = 1043\nperform "ship order ${n}"')
        self.pay(does("click", "Ship 1043", body='click button "Ship ${n}"'))
        self.go("--frozen", "--param", "n=1034")
        self.assertEqual(self.clicks, ["1034"])
        self.go("--frozen", "--param", "n=1044", status=1)
        self.assertEqual(self.clicks, [])

    def test_the_lock_is_beside_the_file_that_holds_the_step(self):
        self.page(BUTTONS)
        self.write("lib/save.hag", 'fn save() { perform "save" }')
        self.script('import "lib/save.hag"\nsave()\nsave()')
        self.pay(presses("Save"))
        self.assertEqual((self.lock.exists(), (self.folder / "lib/save.hag.lock").exists()), (False, True))

    def test_neither_a_secret_nor_what_is_computed_from_one_is_kept(self):
        self.page(SEARCH + BUTTONS)
        self.script('secret key\nperform "search for ${key}"\nperform "save for ${replace(key, "t", "7")}"')
        self.pay(does("fill", "Search", "textbox", "{{key}}", body='fill label "Search" with "{{key}}"'), presses("Save"),
                 env={"HAG_SECRET_KEY": "hunter2"})
        self.assertNotRegex(self.lock.read_text(), "hun.er2")
        self.script('secret key\nperform "search for ${key}"\nexpect value of label "Search" == "other-one"')
        self.go("--frozen", env={"HAG_SECRET_KEY": "other-one"})


class Replay(LockTest):
    def learn_wizard(self):
        self.page(wizard())
        self.script('ai "order it"')
        self.pay(Call("click", {"ref": "e99"}), on("click", "Submit"), on("click", "Confirm"), done(ordering()))
        self.assertEqual(self.lock.read_text().count("  click "), 2)

    def test_frozen_names_the_step_and_writes_nothing(self):
        self.page(BUTTONS)
        self.script('perform "save"')
        for options in {"arguments": ["--frozen"]}, {"env": {"CI": "true"}}:
            self.assertRegex(self.pay(status=1, **options).stderr, r"(?s)needs a model.*script.hag:2:.*--update")
        self.assertFalse(self.lock.exists())

    def test_a_body_that_ran_but_did_not_do_the_job_fails(self):
        self.learn_wizard()
        self.page(wizard(ending="Payment refused"))
        self.assertRegex(self.go("--frozen", status=1).stderr, r"(?s)Thank you.*script.hag:2:.*--update")
        self.go(status=1)

    def test_a_locked_locator_heals_and_the_lock_follows_unless_frozen(self):
        self.page('<form><button type="button" id="place" data-does="order">Place order</button></form>')
        self.script('perform "order it"')
        self.pay(presses("Place order"))
        learnt = self.lock.read_bytes()
        self.page('<form><button type="button" id="place" data-does="order">Place the order</button></form>')
        self.assertIn('button "Place order" → button "Place the order"', self.go("--frozen").stderr)
        self.assertEqual((self.clicks, self.lock.read_bytes()), (["order"], learnt))
        self.pay()
        self.assertIn('click button "Place the order"', self.lock.read_text())
        self.assertNotIn("healed", self.go("--frozen").stderr)

    def test_a_repair_submits_nothing_twice_and_keeps_the_whole_path(self):
        self.learn_wizard()
        self.page(wizard("Send it off"))
        self.pay(on("click", "Send it off"), done(ordering("Send it off")))
        self.assertIn('Do not repeat what it did:\n- click button "Submit"\n', self.requests[0].text)
        self.assertEqual(self.clicks, ["submit", "Send%20it%20off"])
        self.go("--frozen")
        self.assertEqual(self.clicks, ["submit", "Send%20it%20off"])

    def test_a_repair_of_the_end_check_alone_still_has_one(self):
        self.learn_wizard()
        self.page(wizard(ending="Order received"))
        self.pay(done(ordering(ending="Order received")))
        self.go("--frozen")
        self.assertEqual(self.clicks, ["submit", "Confirm"])
        self.page(wizard(ending="Payment refused"))
        self.go("--frozen", status=1)

    def test_a_model_that_fails_leaves_the_lock_alone(self):
        self.learn_wizard()
        learnt = self.lock.read_bytes()
        self.page(wizard("Cancel"))
        self.pay(Call("fail", {"reason": "no way"}), status=1)
        self.assertEqual(self.lock.read_bytes(), learnt)

    def test_a_written_body_hands_over_and_gets_no_entry(self):
        self.page(wizard())
        self.script('ai "order it" {\n  click button "Submit"\n  click button "Gone"\n}')
        self.pay(on("click", "Confirm"), DONE)
        self.assertEqual((self.clicks, self.lock.exists()), (["submit", "Confirm"], False))

    def test_actions_and_servers_tools_run_again(self):
        self.page(SEARCH)
        self.script(f'''
            param sku = "AB-100"
            action lookup(sku: string) "Look it up" {{
              print "looked up ${{sku}}"
              return "name of ${{sku}}"
            }}
            mcp desk {{ command: {json.dumps(sys.executable)}, args: ["-I", {json.dumps(mcp_server.__file__)}] }}
            ai "search for the name of product ${{sku}}"
            print value of label "Search"
        ''')
        self.pay(Call("lookup", {"sku": "AB-100"}), Call("desk_echo", {"text": "hello"}),
                 on("fill", "Search", "textbox", text="name of AB-100"),
                 done('let name = lookup(sku)\ndesk.echo({text: "hello"})\nfill label "Search" with name', made_up=["hello"]))
        replay = self.go("--frozen", "--param", "sku=CD-200")
        self.assertEqual(replay.stdout, "looked up CD-200\nname of CD-200\n")
        self.assertIn('✓ desk.echo({text: "hello"})', replay.stderr)


class Answers(LockTest):
    def test_extract_reads_the_page_again_and_a_stale_reading_fails(self):
        self.page(cards(("Lamp", 26), ("Mug", 4)))
        self.script('output extract [{name: string, price: number}] "every product"')
        self.pay(found([{"name": "Lamp", "price": 26}, {"name": "Mug", "price": 4}],
                       'return each css ".card" {name: text of css "h2", price: number(text of css ".price")}'))
        self.assertNotRegex(self.lock.read_text(), "Lamp|Mug|26")
        self.page(cards(("Chair", 80)))
        self.assertEqual(json.loads(self.go("--frozen").stdout), [{"name": "Chair", "price": 80}])
        self.page("<h1>Shop</h1><ul><li><b>Desk</b> <i>$90</i><li><b>Rug</b> <i>$12</i></ul>")
        self.assertIn("--update", self.go("--frozen", status=1).stderr)
        self.pay(found([{"name": "Desk", "price": 90}, {"name": "Rug", "price": 12}],
                       'return each role listitem {name: text of css "b", price: number(text of css "i")}'))
        self.assertEqual(len(json.loads(self.go("--frozen").stdout)), 2)

    def test_the_answer_of_ai_is_read_again(self):
        def receipt(number):
            self.page(f'<button onclick="code.textContent = `{number}`">Order</button><p>Order number: <b id="code"></b>')
        receipt("A-1001")
        self.script('print ai "order it and give the order number"')
        self.pay(on("click", "Order"), done('click button "Order"\nexpect text of css "b" matches /^[A-Z]-\\d+$/\nreturn text of css "b"', "A-1001"))
        self.assertNotIn("1001", self.lock.read_text())
        receipt("B-2002")
        self.assertEqual(self.go("--frozen").stdout, "B-2002\n")

    def test_ask_gives_either_answer_and_stops_on_another_page(self):
        self.script('print ask "the user is signed in"')
        self.page('<a href="/out">Sign out</a>')
        self.pay(says(True, "There is a way out.", 'expect link /^Sign (in|out)$/ is visible\nreturn link "Sign out" is visible'))
        self.page('<a href="/in">Sign in</a>')
        self.assertEqual(self.go("--frozen").stdout, "false\n")
        self.page("<h1>Server error</h1>")
        self.assertEqual(self.go("--frozen", status=1).stdout, "")

    def test_a_locked_ask_is_read_again_inside_a_check(self):
        self.script('expect ask "it is ready"')
        self.locked('ask "it is ready"\n  return text of css "#state" == "Ready"\n')
        self.page('<p id="state">Loading</p><script>setTimeout(() => state.textContent = "Ready", 300)</script>')
        self.pay()

    def test_what_no_program_can_do_is_marked_and_never_served(self):
        self.page(cards(("Lamp", 26)))
        self.script('print extract "a summary of the page"')
        self.assertIn("needs a model: script.hag:2: extract \"a summary of the page\"\n  the model says: it takes judgement\n",
                      self.pay(found("A shop that sells light.", needs_model="it takes judgement")).stderr)
        marked = self.lock.read_text()
        self.assertIn("@needs-model", marked)
        self.assertNotIn("sells", marked)
        self.assertRegex(self.go("--frozen", status=1).stderr, r"(?s)needs a model.*script.hag:2:")
        self.assertEqual(self.pay(found("Something else.")).stdout, "Something else.\n")
        self.assertEqual(self.lock.read_text(), marked)
        self.assertNotIn("# The language", self.requests[0].text)
        self.assertIn("it takes judgement", self.hag("check", "script.hag").stderr)

    def test_an_optional_field_that_is_empty_is_null(self):
        self.script('output extract {name: string, phone?: string} "the customer"')
        self.page('<label>Name <input value=Ada></label><label>Phone <input></label>')
        first = self.pay(found({"name": "Ada", "phone": ""}, 'return {name: value of label "Name", phone: value of label "Phone"}'))
        for output in first.stdout, self.go("--frozen").stdout:
            self.assertEqual(json.loads(output), {"name": "Ada", "phone": None})
