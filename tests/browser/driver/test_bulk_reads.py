"""A loop over elements reads many of them in one call, and gives what reading one at a time does."""

import json
import textwrap

from ai.lock.common import LockTest

# Keeps what hag sends down the browser's pipe.
BROWSER = '#!/bin/bash\nexec chromium-headless-shell "$@" 3< <(tee -p "$0.sent" <&3 2>&- >&1 4>&-)\n'
ROWS = 60


def row(n):
    """Cells go missing, hide, repeat and sit in a shadow root, each at its own interval."""
    price = "" if n % 7 == 3 else f"<span class=price {'hidden' * (n % 11 == 5)}>${n}<sup>99</sup></span>"
    tags = "".join(f"<li><a href=/t/{n}/{at}>t{at}</a>" for at in range(n % 4))
    twin = "<i>twin</i>" * (2 if n % 25 == 24 else 1)
    return f"""<tr data-id={n}><th>Item {n}<td>{price}<td><ul>{tags}</ul>
      <td><label>Take <input type=checkbox {'checked' * (n % 3 == 0)}></label><input aria-label=Note value=n{n}>
        <button {'disabled' * (n % 5 == 0)} onclick="this.closest('tr').nextElementSibling.dataset.id = 'after {n}'">Buy</button>
      <td><span><template shadowrootmode=open><b>s{n}</b><slot></slot></template>x</span>{twin}"""


def table(rows=ROWS):
    return f"<h1>Stock</h1><table><thead><tr><th>Name<th>Price<th>Tags<th>Order<th>More<tbody>{''.join(map(row, range(rows)))}</table>"


FIELDS = """{
  id: attr "data-id" of it,
  name: text of role rowheader,
  cell: text of column "Price",
  price: text of css ".price",
  lines: lines_of(css "ul"),
  tags: each role listitem {name: text of it, href: resolve_url(page.url, attr "href" of role link)},
  count: count of css "li",
  last: text of css "li" last,
  has: css ".price" is present,
  shows: text "t1" is visible,
  taken: checkbox "Take" is checked,
  may: button "Buy" is enabled,
  note: value of label "Note",
  shadow: text of css "span b",
  html: html of css "ul",
  again: len(text of role rowheader),
  rare: describe(it),
}"""
DESCRIBE = """
fn describe(row) {
  if count of (role link in row) < 3 { return null }
  return all (role link in row) where text of it != "t1" map attr "href" of it
}
"""


def one_at_a_time(rows, value):
    """A `while` is no loop over elements, so nothing is read ahead of `row`."""
    return f"""
      let rows = all {rows}
      let single = []
      while len(single) < len(rows) {{
        let row = rows[len(single)]
        single = append(single, {value})
      }}
      output single
    """


class BulkReads(LockTest):
    def setUp(self):
        super().setUp()
        self.browser = self.write("browser", BROWSER)
        self.browser.chmod(0o755)

    def outputs(self, source, *flags):
        self.script(textwrap.dedent(source))
        return [json.loads(line) for line in self.go("--browser", self.browser, *flags, timeout="5s").stdout.splitlines()]

    def calls(self):
        return (self.folder / "browser.sent").read_bytes().count(b'"hag.call"')

    def test_each_agrees_with_single_reads(self):
        self.page(table(20))
        bulk, single = self.outputs(f'{DESCRIBE}output each css "tbody tr" {FIELDS}' + one_at_a_time('css "tbody tr"', f"(each row {FIELDS})[0]"))
        self.assertEqual(bulk, single)
        self.assertEqual([bulk[at]["price"] for at in (3, 4, 5)], [None, "$4 99", None])
        self.assertEqual(bulk[19]["rare"], ["/t/19/0", "/t/19/2"])

    def test_frames_agree_with_single_reads(self):
        self.page(table(8), "inner.html")
        self.page("<iframe src=inner.html></iframe><iframe src=inner.html inert></iframe>")
        rows = '(css "tbody tr" in css "iframe")'
        fields = '{name: text of css "th", may: button "Buy" is enabled, tags: each css "a" {name: text of it}}'
        bulk, single = self.outputs(f"output each {rows} {fields}" + one_at_a_time(rows, f"(each row {fields})[0]"))
        self.assertEqual(bulk, single)
        self.assertEqual([bulk[7]["may"], bulk[15]["may"]], [True, False])

    def test_calls_do_not_grow_with_rows(self):
        self.page(table(600), "inner.html")
        self.page(table(600) + "<iframe src=inner.html></iframe>")
        loops = {
            "each": f'{DESCRIBE}output len(each css "tbody tr" {FIELDS})',
            "frame": 'output len(each (css "tbody tr" in css "iframe") {name: text of css "th"})',
            "where": 'output 3 * len(all css "tbody tr" where checkbox "Take" in it is checked map text of css "th" in it)',
            "fields": 'output len(each css "tbody tr" {name: css "th"} map text of it.name)',
            "for": """
              let seen = 0
              for row in css "tbody tr" {
                expect text of css "th" in row contains "Item"
                if text of css "h1" == "Stock" and css "b" in row is visible { seen = seen + 1 }
              }
              output seen
            """,
        }
        for name, source in loops.items():
            with self.subTest(name):
                self.assertEqual(self.outputs(source), [600])
                self.assertLess(self.calls(), 200)

    def test_a_lock_reads_in_bulk(self):
        self.page(table(600))
        self.locked('extract "names"\n  return join(pluck(each css "tbody tr" {name: text of css "th"}, "name"), ",")\n')
        self.assertEqual(self.outputs('output extract "names"', "--frozen"), [",".join(f"Item {n}" for n in range(600))])
        self.assertLess(self.calls(), 60)

    def test_failures_are_those_of_single_reads(self):
        self.page(table(30))
        attempt = """
          fn attempt(row) {
            try { return text of css "i" in row within 100ms } catch err { return err.message }
          }
        """
        bulk, single = self.outputs(f'{attempt}output all css "tbody tr" map attempt(it)' + one_at_a_time('css "tbody tr"', "attempt(row)"))
        self.assertEqual(bulk, single)
        self.assertEqual(bulk[23:25], ["twin", "2 elements match, and `text of` needs one"])

    def test_a_virtual_list_in_an_item_is_refused(self):
        items = "<div style='height: 30px'>a</div>" * 4
        card = "<section style='height: 100px; overflow: auto'><div style='height: {}px'>" + items + "</div></section>"
        self.page(card.format(120) * 9 + card.format(9000))
        self.script('output each css "section" {items: count of css "div div"}')
        self.assertIn("this list draws only the items in view", self.go(status=1).stderr)

    def test_a_password_stays_secret(self):
        self.page("<p><input value=plain>" * 9 + "<p><input type=password>")
        shown = self.outputs('fill css "input" last with "plain"\noutput all css "input" map value of it')
        self.assertEqual(shown[0][9], "***")

    def test_nothing_is_kept_across_a_step_or_a_script(self):
        self.page(table(20))
        for change in ['click button "Buy" in row', """js "row.querySelector('button').click()" using {row: row}"""]:
            with self.subTest(change):
                ids = self.outputs(f"""
                  for row in css "tbody tr" {{
                    let id = attr "data-id" of row
                    output id
                    if id == "11" {{ {change} }}
                  }}
                """)
                self.assertEqual(ids[10:14], ["10", "11", "after 11", "13"])

    def test_nothing_is_kept_across_a_wait(self):
        # The change comes from a clock, for which no read waits.
        self.page("<p>old</p>" * 12 + """<script>
          var start = Infinity;
          setInterval(() => { if (Date.now() > start) for (const p of document.querySelectorAll('p')) p.innerHTML = 'new<b></b>' }, 20);
        </script>""")
        waits = {
            "expect": 'expect text of row == "new"',
            "read": 'let _found = html of css "b" in row',
            "poll": 'while text of row == "old" {}',
            "retry": 'retry 100000 { if text of row == "old" { fail "not yet" } }',
        }
        for name, wait in waits.items():
            with self.subTest(name):
                texts = self.outputs(f"""
                  js "start = Date.now() + 400"
                  let seen = 0
                  for row in css "p" {{
                    if seen == 5 {{ {wait} }}
                    seen = seen + 1
                    output text of row
                  }}
                """, "--quiet")
                self.assertEqual(texts[5:], ["new"] * 7)

    def test_a_request_has_the_page_read_afresh(self):
        self.page("<p>a</p>" * 40)
        self.outputs('for row in css "p" {\n  output text of row\n  let _reply = http_get("/")\n}')
        self.assertGreaterEqual(self.calls(), 40)

    def test_each_reads_one_state_of_a_list_that_changes(self):
        draw = {"rebuilt": "list.innerHTML = [...Array(80).keys()].map((at) => `<li><b>${tick + at}</b> <i>${tick + at}</i>`).join('')",
                "recycled": "[...list.children].forEach((row, at) => row.firstChild.innerText = row.lastChild.innerText = tick * 1000 + at)"}
        for name, code in draw.items():
            with self.subTest(name):
                self.write("live.html", f"<ul id=list>{'<li><b>0</b> <i>0</i>' * 80}</ul><script>let tick = 0;"
                                        f"const draw = () => {{ tick++; {code} }}; draw();"
                                        # It comes to rest, since a slow machine may fit no read between two changes.
                                        "const timer = setInterval(() => tick > 20 ? clearInterval(timer) : draw(), 150)</script>")
                [whole] = self.outputs("""
                    open "live.html"
                    fn second(row) { return text of css "i" in row }
                    let whole = 0
                    for round in range(40) {
                      let rows = each css "li" {a: text of css "b", b: second(it)}
                      if (rows where it.a == it.b map number(it.a) - number(rows[0].a)) == range(80) { whole = whole + 1 }
                    }
                    output whole
                    """)
                self.assertEqual(whole, 40)

    def test_each_that_acts_fails_on_a_row_that_has_gone(self):
        self.write("list.html", "<ul><li><b>a</b><li><b>b</b></ul>")
        outputs = self.outputs("""
            open "list.html"
            try { output each css "li" {name: text of css "b", x: js "document.body.replaceChildren() ?? 1"} } catch { output "gone" }
            """)
        self.assertEqual(outputs, ["gone"])
