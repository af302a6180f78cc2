"""How `where`, `map`, `having`, `column`, `optional` and `every page` meet locks, recordings and the tools."""

import json
import subprocess

from ai.lock.common import LockTest
from support import HAG, environment

ROWS = {name: f"<tr><th>{name}<td>{price}<td><button data-does={price}>Buy</button>" for name, price in [("Dune Messiah", 12), ("Dune", 9)]}
BUY = 'click button "Buy" in role row having cell "Dune"'


class Forms(LockTest):
    def books(self, *names):
        self.page("<table><tr><th>Title<th>Price<th>" + "".join(ROWS[name] for name in names) + "</table>")

    def test_a_lock_may_name_rows_and_columns(self):
        self.books("Dune Messiah", "Dune")
        self.script('ai "buy it"')
        self.locked(f'ai "buy it"\n  {BUY}\n  expect text of column "Price" first == "12"\n')
        self.go("--frozen")
        self.assertEqual(self.clicks, ["9"])

    def test_neither_a_row_nor_an_optional_step_heals(self):
        self.books("Dune Messiah", "Dune")
        self.script(f'optional click button "Buy" in row /^Dune 9/\n{BUY}')
        self.go("--heal")
        self.assertEqual(self.clicks, ["9", "9"])
        self.assertFalse(self.lock.exists())
        self.books("Dune Messiah")
        log = self.go("--heal", status=1).stderr
        self.assertEqual(self.clicks, [])
        self.assertIn('skipped `click`: the page settled without button "Buy" in row /^Dune 9/', log)
        self.assertIn('none having cell "Dune"', log)

    def test_a_recorded_run_replays(self):
        self.books("Dune Messiah", "Dune")
        self.write("two.html", "<table><tr><th>Title<tr><td>Emma</table>")
        with open(self.folder / "index.html", "a", encoding="utf-8") as page:
            page.write("<a href=two.html>Next</a>")
        self.script(f'optional click button "Accept"\n{BUY}\nprint every page of role row by link "Next" map len(it)')
        self.assertEqual(self.go("--record", "run.json", timeout="10s").stdout, "[3, 2]\n")
        self.assertNotIn("having", (self.folder / "run.json").read_text(encoding="utf-8"))
        self.site.requests.clear()
        self.hag("replay", "run.json", "--base-url", self.site.url)
        self.assertEqual([one.split("/", 1)[1] for one in self.site.requests if "/did/" in one or "two" in one], ["did/9", "two.html"])

    def test_cpp_takes_rows_and_columns(self):
        self.script('click column "Price" in role row having cell "Dune"')
        code = "".join(self.hag("gen", "script.hag", "--to", "cpp").stdout.split())
        self.assertIn('hag::column("Price").in(hag::role("row").having(hag::role("cell","Dune")))', code)

    def test_pages_are_not_turned_in_a_check_or_kept(self):
        self.books("Dune")
        self.script('expect (every page of role row by link "Next" map len(it)) == [2]')
        self.assertIn("a check cannot turn pages", self.go(status=2).stderr)
        self.script('print every page of role row by link "Next" map {rows: it}')
        self.assertIn("this keeps elements of a page", self.go(status=2).stderr)

    def test_the_prompt(self):
        self.books("Dune")
        entries = ['open "index.html"', 'fn sizes() { return every page of role row by link "Next" map len(it) }',
                   "sizes()", 'optional click button "Accept"', "[1, 2] where it > 1 map it * 2"]
        done = subprocess.run([HAG, "repl"], input="\n".join(entries), cwd=self.folder, capture_output=True, encoding="utf-8",
                              env=environment(XDG_STATE_HOME=str(self.folder)), timeout=120)
        self.assertEqual((done.returncode, done.stdout), (0, "[2]\n[4]\n"), done.stderr)

    def test_fmt(self):
        self.write("a.hag", """
            optional   click  role row  having cell   "Dune"
            print [1]where it>0 map(it)map{n:-it}
            for a in every  page of css "li" by  link "Next" using{max_pages:2}{print column  (/a/)}
            """)
        self.hag("fmt", "a.hag")
        self.assertEqual((self.folder / "a.hag").read_text(encoding="utf-8").splitlines(), [
            'optional click role row having cell "Dune"',
            "print [1] where it > 0 map (it) map {n: -it}",
            'for a in every page of css "li" by link "Next" using {max_pages: 2} { print column (/a/) }',
        ])

    def test_warnings_follow_the_item(self):
        self.write("a.hag", """
            let books = extract [{title: string}] "the books" { [] }
            print books where it.title != "" map it.titel
            print books where len(books) > 1
            print books where len(each css "li" {a: it.other}) > len(it.title)
            """)
        warnings = json.loads(self.hag("check", "--json", "a.hag").stdout)["warnings"]
        self.assertEqual([(one["line"], one["name"]) for one in warnings], [(2, "unknown-field"), (3, "unused-name")])
