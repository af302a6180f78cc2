"""What a model did becomes steps, with variables where they decide, and a check of where it ended."""

import shutil

from ai.compile.common import DONE, CompileTest, on
from support import ROOT
from support.site import Site
from support.standin import Call

START = "param base\nopen base\n"
FIELD = "<label>Code <input id=code></label>"
SHOW = '\nprint value of label "Code"'


def people(*names):
    return "<table>" + "".join(
        f'<tr><td>{name}<td><button onclick="this.closest(\'tr\').remove()">Delete</button>' for name in names) + "</table>"


class Variables(CompileTest):
    def test_a_row_follows_its_variable_and_failed_attempts_are_left_out(self):
        self.page(people("Ada", "Grace", "Alan"))
        lines = self.learn(f'param name\n{START}ai "delete ${{name}}"\nprint text of css "table"',
                           on("fill", "Delete", text="x"), Call("look", {"at": "search", "query": "e"}), Call("wait", {"seconds": 0}),
                           on("click", "Delete"), DONE, name="Ada")
        self.assertEqual(lines, ['click button "Delete" in role row containing name',
                                 'expect button "Delete" in role row containing name is hidden'])
        self.assertNotIn("Ada", self.lock)
        self.assertEqual(self.replay(name="Grace").stdout, "Ada Delete Alan Delete\n")

    def test_a_variable_that_is_typed_but_does_not_pick_the_row_pins_the_body(self):
        self.page(FIELD + people("Ada Lovelace", "Grace Hopper"))
        self.learn(f'param name\n{START}ai "find ${{name}} and delete her"',
                   on("fill", "Code", text="ada"), on("click", "Delete"), DONE, name="ada")
        self.assertIn("--update", self.replay(status=1, name="grace").stderr)

    def test_a_short_value_rewrites_nothing_by_accident(self):
        for value, button in ("1", "Lamp 17"), ("1", "Lamp 1"), ("a", "Add a lamp"), ("Find", "Find"), ("1", "Pay 1.50"):
            with self.subTest(value=value, button=button):
                self.page(f"{FIELD}<button>{button}</button>")
                lines = self.learn(f'param n\n{START}ai "buy ${{n}} lamp"', on("fill", "Code", text=value), on("click", button), DONE, n=value)
                self.assertEqual(lines, ['fill label "Code" with n', f'click button "{button}"'])

    def test_a_short_value_that_names_the_control(self):
        self.page("<button>Ship 1</button><button onclick='document.title = 2'>Ship 2</button>")
        self.learn(f'param n = 0\n{START}perform "ship order ${{n}}"\nprint page.title',
                   lambda page: {"action": "click", "ref": page.one("button").ref, "text": ""}, n=1)
        self.assertEqual(self.replay(n=2).stdout, "2\n")

    def test_values_and_secrets_inside_longer_text(self):
        self.page(FIELD)
        self.learn(f'param name\nsecret pin\n{START}ai "greet ${{name}} with ${{pin}}"\nexpect value of label "Code" == "Dear ${{name}}, \\${{x}} ${{pin}}"',
                   on("fill", "Code", text="Dear Ada, ${x} {{pin}}"), DONE, name="Ada", env={"HAG_SECRET_PIN": "first-pin"})
        self.assertNotIn("first-pin", self.lock)
        self.replay(name='"Grace"', env={"HAG_SECRET_PIN": "second-pin"})

    def test_an_address_follows_the_site_and_encodes_its_variable(self):
        self.page("")
        self.page("<h1>Results</h1>", "find.html")
        self.learn(f'param term\n{START}ai "search for ${{term}}"\nprint page.url',
                   Call("navigate", {"to": "/find.html?q=red+lamp"}), DONE, term="red lamp")
        with Site(self.folder) as other:
            self.assertEqual(self.replay(base=other.url, term="a&b #1").stdout, other.url + "/find.html?q=a%26b%20%231\n")

    def test_a_click_by_position(self):
        self.page('<body style="margin:0"><button style="display:block;height:40px">Go</button><canvas id=map></canvas>')
        lines = self.learn(START + 'ai "go" using {visual: true}', Call("click_at", {"x": 9, "y": 9}), Call("click_at", {"x": 30, "y": 60}), DONE)
        self.assertEqual(lines, ['click button "Go"', 'click css "#map" using {position: [30, 20]}'])


class Sources(CompileTest):
    SCRIPT = f'param stock\n{START}action lookup(sku: string) "Finds it" {{ return {{code: stock}} }}\nai "enter the code of A1"{SHOW}'

    def test_a_tools_result_is_passed_on(self):
        self.page(FIELD)
        self.learn(self.SCRIPT, Call("lookup", {"sku": "A1"}), on("fill", "Code", text="K-100"), DONE, stock="K-100")
        self.assertEqual(self.replay(stock="K-200").stdout, "K-200\n")

    def test_what_is_worked_out_from_a_result_needs_a_model(self):
        self.page(FIELD)
        lines = self.learn(self.SCRIPT, Call("lookup", {"sku": "A1"}), on("fill", "Code", text="100"), DONE, stock="K-100")
        self.assertEqual(lines, [])
        self.assertIn("tool's result", self.replay(status=1, stock="K-200").stderr)

    def test_text_copied_from_the_page_is_read_again(self):
        self.page("<p id=mail>Your code is 48213.</p>" + FIELD)
        self.learn(f'{START}ai "enter the code"{SHOW}', on("fill", "Code", text="48213"), DONE)
        self.page("<p id=mail></p>" + FIELD + "<script>setTimeout(() => mail.textContent = 'Your code is 99120.', 200)</script>")
        self.assertEqual(self.replay().stdout, "99120\n")

    def test_text_copied_from_an_earlier_page_needs_a_model(self):
        self.page("<p>Your code is 48213.</p><a href=next.html>Next</a>")
        self.page(FIELD, "next.html")
        self.assertEqual(self.learn(START + 'ai "enter the code"', on("click", "Next"), on("fill", "Code", text="48213"), DONE), [])
        self.assertNotIn("48213", self.lock)


class Ending(CompileTest):
    def test_the_shop(self):
        shutil.copytree(ROOT / "tests/codegen/site", self.folder, dirs_exist_ok=True)
        right = {"HAG_SECRET_PASSWORD": "demo-pass-1"}
        lines = self.learn(
            f'param user\nparam term\nparam item\nsecret password\n{START}ai "sign in as ${{user}}"\nai "search for ${{term}}"\n'
            'ai "order ${item}, gift wrapped"\nprint text of css "#summary"',
            on("fill", "Username", text="ada"), on("fill", "Password", text="{{password}}"), on("click", "Sign in"), DONE,
            on("fill", "Search", text="lamp"), on("click", "Find"), DONE,
            on("click", "Choose Lamp 17"), on("check", "Gift wrap", checked=True), on("click", "Place order"), DONE,
            env=right, user="ada", term="lamp", item="Lamp 17")
        self.assertEqual(sorted(line for line in lines if line.startswith("expect")), [
            'expect heading "Catalog" is visible', 'expect heading "Confirmation" is visible',
            r"expect page.url matches /\/catalog\.html([?#;]|$)/", r"expect page.url matches /\/confirm\.html([?#;]|$)/",
            r"expect text /\d result/ is visible", "expect text /^Order placed/ is visible"])

        other = {"user": "bob", "term": "mug 3", "item": "Mug 3"}
        self.assertIn("Order placed for bob: Mug 3 at $12", self.replay(env=right, **other).stdout)
        self.assertIn("expected page.url", self.replay(status=1, env={"HAG_SECRET_PASSWORD": "wrong-pass"}, **other).stderr)
        checkout = self.folder / "checkout.html"
        checkout.write_text(checkout.read_text().replace("finish('order')", "finish('draft')"))
        self.assertIn("expected text /^Order placed/", self.replay(status=1, env=right, **other).stderr)

    def test_data_and_ids_are_left_out(self):
        self.page("<ul><li><a href=/items/blue-chair/>Blue chair</a><li><a href=/items/red-mug/>Red mug</a></ul>")
        self.page("<h1>Blue chair</h1><p>Viewed at 10:42<p role=status>Blue chair added to your list", "items/blue-chair/index.html")
        lines = self.learn(f'param item\n{START}ai "open ${{item}}"', on("click", "Blue chair", "link"), DONE, item="Blue chair")
        self.assertEqual(lines, ["click role link item", r"expect page.url matches /\/items\/[^\/]+\/([?#;]|$)/",
                                 r"expect text /\badded\b/ is visible"])

    def test_a_box_that_the_page_sets_back(self):
        box = "<label><input type=checkbox id=box>Remember</label><button onclick='{}'>Apply</button>"
        self.page(box.format(""))
        self.learn(START + 'ai "remember me"', on("check", "Remember", checked=True), on("click", "Apply"), DONE)
        self.replay()
        self.page(box.format("box.checked = false"))
        self.replay(status=1)
