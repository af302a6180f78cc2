"""Controls that take a recorded one's place, and changes by earlier steps that must not count against it."""

from browser.healing.pages import HealingTest

ICON = "<svg width=16 height=16 viewBox='0 0 16 16'><path d='{}'/></svg>"
TICK, CROSS, RING = ICON.format("M1 8l4 4 9-9"), ICON.format("M2 2l12 12M14 2L2 14"), ICON.format("M8 1a7 7 0 1 0 .1 0")


def month(title, it=None):
    days = "".join(f"<td><a href=# {'it' * (day == it)}>{day}</a></td>" for day in (13, 14, 15))
    return f"<div class=picker><div><button>Prev</button><b>{title}</b></div><table><tr><th>Mo<th>Tu<th>We<tr>{days}</table></div>"


def folder(name, *files, it=None):
    leaves = "".join(f"<li><a href=# {'it' * (file == it)}>{file}</a></li>" for file in files)
    return f"<li><a href=#>{name}</a><ul>{leaves}</ul></li>"


class LookAlikesTest(HealingTest):
    def test_an_icon_with_no_name_is_known_by_its_drawing(self):
        bar = "<div id=bar><button>Help</button>{}</div>"
        old = bar.format(f"<button it class=tool>{TICK}</button><button class=tool>{CROSS}</button>")
        self.refuses(old, bar.format(f"<button class=tool>{CROSS}</button><button class=tool>{RING}</button>"))
        self.agrees(old, bar.format(f"<button class=tool>{CROSS}</button><button it class=tool>{TICK}</button>"))
        self.refuses(bar.format(f"<button it class=tool>{TICK}</button>"), bar.format(f"<button class=tool>{CROSS}</button>"))

    def test_an_icon_that_changed_under_the_same_class(self):
        button = "<button {} class=row-action><i class='fa fa-{}'>.</i></button>"
        self.refuses(button.format("it", "star"), button.format("", "print"))

    def test_icons_that_differ_in_a_number_or_a_direction(self):
        button = "<button {} class='{}'>.</button>"
        for old, new in [("icon-h1", "icon-h2"), ("text-align-block-left", "text-align-block-right"), ("list-item-move-up", "list-item-move-down")]:
            with self.subTest(old=old):
                self.refuses(button.format("it", old), button.format("", new))

    def test_commands_in_data_attributes(self):
        button = "<button {} class=tool data-cmd={}>.</button>"
        self.refuses(button.format("it", "bold") + button.format("", "italic"), button.format("", "italic") + button.format("", "link"))

    def test_a_day_belongs_to_its_month(self):
        self.refuses(month("March 2020", 14), month("April 2020"))
        self.agrees(month("March 2020", 14), month("February 2020") + month("March 2020", 14))

    def test_a_month_needs_neither_a_table_nor_a_whole_year(self):
        def days(title, it=None):
            return f"<div><p>{title}</p><div>" + "".join(f"<a href=# {'it' * (day == it)}>{day}</a> " for day in range(1, 31)) + "</div></div>"

        self.refuses(days("May 24", 14), days("June 24"))
        self.refuses(days("Mai", 14), days("Juni"))
        self.agrees(days("May 2024", 14), days("May 24", 14))
        self.refuses("<a it href=# data-value=2024-05-14>14</a>", "<a href=# data-value=2024-06-14>14</a>")

    def test_an_event_belongs_to_its_day(self):
        week = "<table><tr><td aria-label='10 March'>{}<td aria-label='12 March'>{}</table>"
        self.refuses(week.format("<a it href=#>Standup</a>", ""), week.format("", "<a href=#>Standup</a>"))

    def test_a_cross_that_only_the_chosen_tab_shows(self):
        for tab in "<div role=tab>{}</div>", "<div class='leaf {1}'>{0}</div>":
            def tabs(chosen, it=""):
                cross = f"<span {it} class=icon-close>.</span>"
                return "<div>" + "".join(tab.format(name + cross * (name == chosen), "is-active" * (name == chosen)) for name in ("Notes", "Drafts"))

            self.refuses(tabs("Notes", "it"), tabs("Drafts"))

    def test_a_tree_node_belongs_to_its_parent(self):
        old = f"<ul>{folder('src', 'main.js', 'util.js', it='util.js')}{folder('test', 'main.js')}</ul>"
        self.refuses(old, f"<ul>{folder('src', 'main.js')}{folder('test', 'main.js', 'util.js')}</ul>")
        old = f"<ul>{folder('src', 'main.js', it='main.js')}{folder('test', 'main.js')}</ul>"
        self.refuses(old, f"<ul>{folder('src', 'util.js')}{folder('test', 'main.js')}</ul>")

    def test_namesakes_in_nested_branches(self):
        self.record(f"<ul><li><a href=#>src</a><ul><li><a it href=#>main.js</a></li>{folder('lib', 'main.js')}</ul></ul>")

    def test_a_name_that_counts_rows(self):
        row = "<tr><td>{}<td><input {} aria-label='Row {}, quantity'>"
        old = "<table>" + row.format("Bolt", "it", 1) + row.format("Nut", "", 2)
        self.agrees(old, "<table>" + row.format("Nut", "", 1) + row.format("Bolt", "it", 2))
        row = "<tr><td><input value={}><td><input {} aria-label='Row {}, quantity'>"
        self.refuses("<table>" + row.format("Bolt", "it", 1) + row.format("Nut", "", 2), "<table>" + row.format("Nut", "", 1))

    def test_a_toggle_belongs_to_its_node(self):
        node = "<li><button {} class=toggle>.</button><a href=#>{}</a><ul><li><button class=toggle>.</button><a href=#>{}</a></ul></li>"
        old = node.format("it", "src", "lib") + node.format("", "test", "data")
        self.agrees(old, node.format("", "test", "data") + node.format("it", "src", "lib"))
        old = node.format("", "src", "lib").replace("<ul><li><button", "<ul><li><button it")
        self.refuses(old, node.format("", "test", "lib"))
        old = node.format("it", "src", "lib") + node.format("", "test", "data")
        self.refuses(old, node.format("", "test", "data") + node.format("", "docs", "lib"))

    def test_the_cross_on_a_tab_is_not_the_tab(self):
        tab = "<a href=# role=tab>{} <span {} class=icon-close>.</span></a>"
        old = tab.format("Notes", "it") + tab.format("Drafts", "")
        self.agrees(old, tab.format("Drafts", "") + tab.format("Notes", "it"))
        self.refuses(old, "<a href=# role=tab>Notes</a>" + tab.format("Drafts", ""))

    def test_the_only_field_of_its_name_belongs_to_its_group(self):
        group = "<fieldset><legend>{}</legend><label>Street <input {}></label></fieldset>"
        self.refuses(group.format("Billing", "it"), group.format("Shipping", ""))
        self.agrees(group.format("Billing", "it"), group.format("Shipping", "") + group.format("Billing", "it"))

    def test_the_only_control_of_its_name_belongs_to_its_row(self):
        row = "<div class=line><span>{}</span>{}</div>"
        old = row.format("Invoice 1043", "<button it>Pay</button>") + row.format("Invoice 1050", "<button>View</button>")
        self.refuses(old, row.format("Invoice 1043", "<button>View</button>") + row.format("Invoice 1050", "<button>Pay</button>"))

    def test_an_id_does_not_excuse_a_look_alike_title(self):
        part = "<div><h3>{}</h3><button {}>Edit</button></div>"
        rest = part.format("Notes", "id=second")
        self.refuses(part.format("Invoice 1043", "it id=first") + rest, part.format("Invoice 1034", "id=first") + rest)

    def test_a_new_name_that_is_another_command(self):
        for old, new in [("Approve", "Print"), ("Save", "Publish"), ("Bold", "Italic"), ("Export CSV", "Export PDF"),
                         ("Pay rent", "Pay tax"), ("Plan A", "Plan B"), ("Billing address", "Shipping address"),
                         ("Save", "Save and send"), ("Edit", "Share")]:
            with self.subTest(old=old, new=new):
                self.refuses(f"<button it id=go class=main-action>{old}</button>", f"<button id=go class=main-action>{new}</button>")

    def test_tabs_with_numbered_targets(self):
        tab = "<ul><li><a {} role=tab href=#tab-1>{}</a></ul>"
        self.refuses(tab.format("it", "General"), tab.format("", "Security"))

    def test_one_name_for_another_command(self):
        self.refuses("<button it data-action=delete-row>Delete</button>", "<button data-action=delete-table>Delete</button>")

    def test_a_twin_in_another_column(self):
        grid = "<table><tr><th>User{}<tr><td>Ada{}</table>"
        box = "<td><input type=checkbox {}>"
        old = grid.format("<th>Read<th>Write", box.format("it") + box.format(""))
        self.agrees(old, grid.format("<th>Write<th>Read", box.format("") + box.format("it")))
        self.refuses(old, grid.format("<th>Write<th>Admin", box.format("") * 2))

    def test_a_row_with_its_text_in_a_field(self):
        row = "<div class=line><input value='{}'><button {}>Remove</button></div>"
        self.refuses(row.format("Bolt", "it") + row.format("Nut", ""), row.format("Nut", ""))
        row = "<div class=line><select><option>{}</select><button {}>Remove</button></div>"
        self.refuses(row.format("Bolt", "it") + row.format("Nut", ""), row.format("Nut", "") + row.format("Hinge", ""))
        row = "<div class=line><textarea>{}</textarea><button {}>Remove</button></div>"
        self.refuses(row.format("Bolt", "it") + row.format("Nut", ""), row.format("Nut", "") + row.format("Hinge", ""))

    def test_what_earlier_steps_did_does_not_count(self):
        rows = "".join(f"<li><input type=checkbox> {name} <input value=1><select><option>S<option>L</select><button>Drop</button>"
                       for name in ("Bolt", "Nut"))
        page = f"""<form><fieldset><legend>Order</legend><label>Name <input></label><p>Note <textarea></textarea>
                   <ul>{rows}</ul><div contenteditable>Hello</div><button class=send>{TICK}</button></fieldset></form>"""
        self.browser.show(page)
        self.browser.evaluate("""globalThis.all = [...document.querySelectorAll('input,select,textarea,button,[contenteditable]')];
                                 globalThis.before = all.map(e => hag.fingerprintOf(e))""")
        for index in range(self.browser.evaluate("all.length")):
            self.browser.evaluate(f"(e => {{ e.focus(); e.checked = true; e.selectedIndex = 1; e.classList.add('is-dirty') }})(all[{index}])")
            self.browser.call("Input.insertText", text="typed")
        self.browser.evaluate("""const row = document.querySelector('li').cloneNode(true);
                                 row.childNodes[1].data = 'Hinge'; document.querySelector('ul').prepend(row)""")
        self.assertEqual(self.browser.evaluate("before.filter((one, at) => !hag.agreeing([all[at]], one).length)"), [])
