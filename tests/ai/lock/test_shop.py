"""A whole checkout, paid for once, and then replayed on other data and on changed pages."""

import json
import re
import shutil

from ai.lock.common import LockTest, does, found, says, writes
from support import ROOT

SCRIPT = '''
    param user = "demo"
    param term = "lamp"
    param item = "Lamp 17"
    param city = "Springfield"
    param drift = ""
    secret password

    open "/index.html?drift=${drift}"
    ai "sign in as ${user}"
    expect ask "the catalog is shown"
    ai "search for ${term}"
    let products = extract [{name: string, price: number}] "every result"
    perform "choose ${item}"
    ai "choose express shipping and gift wrap, and deliver to ${city}"
    ai "place the order"
    output {products: products, receipt: extract "the order summary"}
'''
SECRET = {"HAG_SECRET_PASSWORD": "demo-pass-1"}


def products(page):
    rows = re.findall(r"(\w+ \d+), \$(\d+)", page.text)
    return found([{"name": name, "price": int(price)} for name, price in rows], r'''
        return each css "#results > li" {
          name: capture(text of css "span", /^(.+?), \$/),
          price: number(capture(text of css "span", /\$(\d+)/)),
        }''')


def summary(page):
    return found(next(node.name for node in page if node.name.startswith("Order placed")), "return text of text /^Order placed/")


class Shop(LockTest):
    def replay(self, *params, **options):
        arguments = [f"--param={param}" for param in params]
        return self.go("--frozen", *arguments, env=SECRET, timeout="5s", **options)

    def test_frames_that_are_loading_as_a_guarded_step_ends_still_come(self):
        self.page("<button onclick=\"location.href = 'frames.html'\">Go</button>")
        self.page("".join(f'<iframe src="leaf.html?{n}"></iframe>' for n in range(6)) +
                  "<script>onload = () => document.title = 'Loaded'</script>", "frames.html")
        self.page("", "leaf.html")
        self.write("script.hag", """
            secret password
            for n in range(10) {
              open "/index.html"
              perform "go on"
              expect page.title == "Loaded"
            }
            """)
        self.locked('perform "go on"\n  click button "Go"\n')
        self.replay()

    def test_checkout(self):
        shutil.copytree(ROOT / "tests/codegen/site", self.folder, dirs_exist_ok=True)
        self.write("script.hag", SCRIPT)
        first = self.pay(
            writes('''fill label "Username" with user
                      fill label "Password" with password
                      click button "Sign in"
                      expect heading "Catalog" is visible'''),
            says(True, 'The heading is "Catalog".', 'return text of css "h1" == "Catalog"') | {"sought": ["catalog"]},
            writes('fill label "Search" with term\nclick button "Find"\nexpect button "Choose ${term} 1" is visible'),
            products,
            does("click", "Choose Lamp 17", body='click button "Choose ${item}"\nexpect heading "Checkout" is visible'),
            writes('''select "Express" from label "Shipping"
                      check label "Gift wrap"
                      fill label "City" in css "iframe" with city
                      click button "Save address" in css "iframe"
                      expect text "Address saved" in css "iframe" is visible'''),
            writes('click button "Place order"\nexpect page.url contains "confirm"'),
            summary,
            env=SECRET, timeout="5s").stdout
        learnt = self.lock.read_text()
        self.assertNotRegex(learnt, "demo-pass|Springfield|Lamp|needs-model|@only")

        for drift in "", "sibling", "field", "late", "rename", "wrap":
            with self.subTest(drift=drift):
                self.assertEqual(self.replay(f"drift={drift}").stdout, first)
        with self.subTest(drift="removed"):
            self.replay("drift=removed", status=1)
            self.assertNotIn("confirm.html", "".join(self.site.requests))
        with self.subTest(drift="all"):  # Nothing ties the new button to the old one.
            self.replay("drift=all", status=1)
            self.assertNotIn("confirm.html", "".join(self.site.requests))

        catalog = self.folder / "catalog.html"
        catalog.write_text(catalog.read_text().replace("length: 20", "length: 3").replace("10 + i", "70 + i"))
        other = json.loads(self.replay("user=grace", "term=mug", "item=Mug 2", "city=Oslo").stdout)
        self.assertEqual(other["products"], [{"name": f"Mug {n}", "price": 69 + n} for n in (1, 2, 3)])
        self.assertRegex(other["receipt"], r"^Order placed for grace: Mug 2 at \$71; search mug; shipping Express; gift wrap yes.*Oslo$")
        self.assertEqual(self.lock.read_text(), learnt)

        self.hag("lock", "inline")
        self.assertFalse(self.lock.exists())
        self.assertEqual(json.loads(self.replay("user=grace", "term=mug", "item=Mug 2", "city=Oslo").stdout), other)
