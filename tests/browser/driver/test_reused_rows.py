"""An item of `all` follows its record when it changes in place, and is gone once its element shows another."""

import json

from ai.lock.common import LockTest

# Keyed by position, so that the elements stay and their texts change.
LIST = """<ul id=list></ul><script>
function draw(records) {
  window.records = records;
  while (list.children.length > records.length) list.lastChild.remove();
  records.forEach((cells, at) => {
    if (!list.children[at]) list.insertAdjacentHTML("beforeend", `<li>${"<span></span> ".repeat(cells.length)}<input aria-label=Name><button onclick="act(${at})">Go</button>`);
    cells.forEach((text, cell) => (list.children[at].children[cell].textContent = text));
  });
}
</script>"""

# Each is the rows before, those after, and whether the last row is still the same record.
UNPROMPTED = {
    "new records": ([["Ada", "Oslo"], ["Bo", "Rome"]], [["Cy", "Lima"], ["Di", "Kiev"]], False),
    "new records under the same ranks": ([["11", "Ada"], ["12", "Bo"]], [["11", "Cy"], ["12", "Di"]], False),
    "a new record in the same town": ([["Ada", "Oslo"], ["Bo", "Rome"]], [["Cy", "Lima"], ["Di", "Rome"]], False),
    "a namesake": ([["Ada Roy", "Oslo"], ["Bo Lee", "Rome"]], [["Ada Roy", "Oslo"], ["Bo Kim", "Lima"]], False),
    "only numbers": ([["Order 1", "$5"], ["Order 2", "$7"]], [["Order 3", "$5"], ["Order 4", "$7"]], False),
    "a lone row": ([["Order 1042", "Open"]], [["Order 1043", "Open"]], False),
    "twins": ([["Ada", "Oslo"], ["Bo", "Rome"], ["Bo", "Rome"]], [["Cy", "Lima"], ["Di", "Kiev"], ["Ed", "Bonn"]], False),
    "no word of its own": ([["Ann", "Kim"], ["Bob", "Lee"], ["Ann", "Lee"]], [["Ann", "Kim"], ["Bob", "Lee"], ["Ann", "Roy"]], False),
    "a price": ([["ACME", "12.50"], ["INIT", "7.25"]], [["ACME", "12.75"], ["INIT", "7.10"]], True),
    "a status": ([["#1041", "Shipped"], ["#1042", "Pending"]], [["#1041", "Shipped"], ["#1042", "Shipped"]], True),
    "an age": ([["1 min ago", "Ada"], ["5 min ago", "Bo"]], [["2 min ago", "Ada"], ["6 min ago", "Bo"]], True),
    "a lone row's status": ([["Job 7", "Running"]], [["Job 7", "Done"]], True),
}
AFTER_A_CLICK = {
    "the next record takes its place": ([["Ada", "Oslo"], ["Bo", "Rome"]], [["Ada", "Oslo"], ["Cy", "Lima"]], False),
    "and its rank": ([["1", "Ada", "Oslo"], ["2", "Bo", "Rome"]], [["1", "Ada", "Oslo"], ["2", "Cy", "Lima"]], False),
    "the rows change places": ([["1", "Ada"], ["2", "Bo"]], [["1", "Bo"], ["2", "Ada"]], False),
    "a status that comes first": ([["Done", "Ada"], ["Open", "Bo"]], [["Done", "Ada"], ["Done", "Bo"]], True),
    "a status beside a number": ([["Task 1", "Open"], ["Task 2", "Due"]], [["Task 1", "Open"], ["Task 2", "Closed"]], True),
}


class ReusedRows(LockTest):
    def outcomes(self, cases, change):
        self.write("list.html", LIST)
        self.script("".join(f"""
            open "list.html"
            js "draw(before); window.act = () => draw(after)" using {{before: {json.dumps(before)}, after: {json.dumps(after)}}}
            let rows{at} = all css "li"
            {change.replace("ROW", f"rows{at}[{len(before) - 1}]")}
            output rows{at}[{len(before) - 1}] is visible
            """ for at, (before, after, _) in enumerate(cases.values())))
        return dict(zip(cases, map(json.loads, self.go().stdout.splitlines())))

    def test_a_change_that_the_page_makes_by_itself(self):
        self.assertEqual(self.outcomes(UNPROMPTED, 'js "act()"'), {name: case[2] for name, case in UNPROMPTED.items()})

    def test_a_change_that_a_click_in_the_row_makes(self):
        self.assertEqual(self.outcomes(AFTER_A_CLICK, 'click button "Go" in ROW'), {name: case[2] for name, case in AFTER_A_CLICK.items()})

    def test_a_row_that_is_renamed_or_is_itself_a_switch_stays(self):
        self.write("list.html", LIST + "<p><button onclick=\"innerText = 'Added'\">Add tea</button><button onclick=\"innerText = 'Added'\">Add jam</button>")
        self.script("""
            open "list.html"
            js "draw([['Ada'], ['Bo']]); window.act = (at) => draw(records.with(at, [list.children[at].children[1].value]))"
            for row in css "li" {
              fill label "Name" in row with "Zed"
              click button "Go" in row
              output text of css "span" in row
            }
            for one in css "p button" {
              click one
              output text of one
            }
            """)
        self.assertEqual(self.go().stdout.split(), ['"Zed"', '"Zed"', '"Added"', '"Added"'])

    def test_a_record_may_be_named_only_in_a_field_a_picture_or_a_link(self):
        self.write("list.html", """<ul id=list></ul><script>
            const names = ["Lamp", "Desk", "Vase"];
            list.innerHTML = "<li><span></span> <button>Delete</button>".repeat(3);
            const draw = () => names.forEach((name, at) => (list.children[at].firstChild.innerHTML = cell.replace("NAME", name).replace("RANK", at + 1)));
            list.onclick = (event) => { names.splice([...list.children].indexOf(event.target.parentNode), 1); list.lastChild.remove(); draw() };
            </script>""")
        cells = ["<input value=NAME>", "RANK <input value=NAME>", "<img alt=NAME>", '<a href="/item?id=NAME">View</a>']
        self.script(f"""
            for cell in {json.dumps(cells)} {{
              open "list.html"
              js "window.cell = cell; draw()" using {{cell: cell}}
              try {{ for row in slice(all role listitem, 0, 2) {{ click button "Delete" in row }} }} catch {{}}
              output js "names.join()"
            }}
            """)
        # With ranks, no row is as it was, so the loop stops.
        self.assertEqual(self.go().stdout.split(), ['"Vase"', '"Desk,Vase"', '"Vase"', '"Vase"'])

    def test_fields_keep_their_places_as_their_values_are_swapped(self):
        self.write("list.html", "<input value=tea><input value=jam>")
        self.script("""
            open "list.html"
            let fields = all css "input"
            fill fields[0] with "jam"
            fill fields[1] with "tea"
            output fields map value of it
            """)
        self.assertEqual(json.loads(self.go().stdout), ["jam", "tea"])

    def test_a_page_with_a_tall_gap_is_no_virtual_list(self):
        self.write("list.html", "<h1>Shop</h1><button>a</button><button>b</button><button>c</button><div style='height: 2000px'></div><p>foot")
        self.script('open "list.html"\noutput count of role button\n')
        self.assertEqual(self.go().stdout, "3\n")

    def test_no_loop_mixes_two_records(self):
        self.write("list.html", LIST)
        turn = "js \"draw([['Cy', 'Lima'], ['Di', 'Kiev']])\""
        name, town = (f'text of css "span:nth-child({n})" in it' for n in (1, 2))
        loops = {"map": f'output all css "li" map [{name}, {turn}, {town}]',
                 "each": f'output each css "li" {{name: {name}, turn: {turn}, town: {town}}}',
                 "for": f'for row in css "li" {{ output [{name}, {turn}, {town}] }}'.replace("in it", "in row")}
        for kind, loop in loops.items():
            with self.subTest(kind):
                self.script(f"open \"list.html\"\njs \"draw([['Ada', 'Oslo'], ['Bo', 'Rome']])\"\n{loop}\n")
                result = self.go(status=1, timeout="500ms")
                self.assertEqual(result.stdout, "")
                self.assertIn("its element has left the page", result.stderr)
