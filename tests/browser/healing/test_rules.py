"""Each rule of docs/reference/healing.md, on a page before and after a change."""

import json

from browser.healing.pages import IT, HealingTest, cards, table

ORDER = "<div id=actions><button id=help>Returns policy</button>{}</div>"
PLACE = ORDER.format("<button it id=place>Place order</button>")


class RulesTest(HealingTest):
    def test_an_article_comes_or_goes(self):
        self.heals("<button it>Create account</button>", "<button it>Create an account</button>")
        self.refuses("<button it>Choose plan now</button>", "<button>Choose plan A now</button>")

    def test_a_sibling_a_wrapper_or_being_disabled_changes_nothing(self):
        self.agrees(PLACE, ORDER.format("<button>Save as draft</button><button it id=place>Place order</button>"))
        self.agrees(PLACE, ORDER.format("<div><button it id=place disabled>Place order</button></div>"))
        self.agrees("<label>Note <input it name=note></label>", "<label>Coupon <input></label><label>Note <input it name=note></label>")

    def test_counts_times_and_other_rows_may_vary(self):
        self.agrees("<a it href=/cart>Cart (3)</a>", "<a it href=/cart>Cart (12)</a>")
        self.agrees("<a it href=/in>Inbox <b class=badge>3</b></a>", "<a it href=/in>Inbox <b class=badge>4</b></a>")
        self.agrees("<button it>Pay $26.00</button>", "<button it>Pay $31.50</button>")
        self.agrees(table("1|2 minutes ago|Ada|3 orders", "2|2024-01-05 10:00|Grace|9 orders", it="1"),
                    table("1|just now|Alan|1 order", "2|2024-02-07 11:30|Ada|4 orders", it="2"))

    def test_whatever_bears_the_old_name_comes_first(self):
        self.heals(PLACE, ORDER.format("<button id=place>Buy now</button><button it>Place order</button>"))
        self.refuses(PLACE, ORDER.format("<button id=place>Buy now</button><button hidden>Place order</button>"))

    def test_a_neighbour_does_not_inherit(self):
        self.refuses(PLACE, "<div id=actions><button id=place>Returns policy</button></div>")
        self.refuses(PLACE, ORDER.format("<p>Place order</p>"))

    def test_near_twins_and_opposites_are_other_controls(self):
        for old, new in [("Pay invoice 1043", "Pay invoice 1034"), ("Place order", "Cancel order"), ("Email Ada", "Email Grace"),
                         ("Subscribe", "Unsubscribe"), ("Move up", "Move down"), ("Delete", "Delete all"), ("Save", "Don't save"),
                         ("Save", "Save as draft"), ("Version 1.10", "Version 11.0"), ("USD to EUR", "EUR to USD"),
                         ("Book 10:00", "Book 11:00"), ("Continue", "Delete account"), ("提交订单", "取消订单"), ("2", "3")]:
            with self.subTest(old=old, new=new):
                self.refuses(f"<button it id=go class=main-action>{old}</button>", f"<button id=go class=main-action>{new}</button>")

    def test_a_row_is_known_by_its_text(self):
        for layout in (table, cards):
            with self.subTest(layout=layout.__name__):
                old = layout("Ada", "Grace", "Alan", it="Grace")
                self.agrees(old, layout("Grace", "Alan", "Ada", it="Grace"))
                self.agrees(old, layout("Grace", it="Grace"))
                self.refuses(old, layout("Ada", "Alan"))
                self.refuses(old, layout("Ada", "Grace Kelly", "Alan"))
                self.refuses(old, "<p>Removed <b>Grace</b></p>" + layout("Alan"))
                self.refuses(old, "<p>Removed <b>Grace</b></p>" + layout("Ada", "Alan"))

    def test_the_only_row_is_known_by_its_text_too(self):
        self.refuses(table("Ada", it="Ada"), table("Grace"))
        self.refuses("<dialog open><h2>Remove Ada?</h2><button it>Yes</button>", "<dialog open><h2>Remove Grace?</h2><button>Yes</button>")

    def test_a_title_that_differs_by_a_digit_is_another_row(self):
        for old, new in [("Task 1", "Task 7"), ("Buy 2 apples", "Buy 3 apples"), ("Gift card $25", "Gift card $50"),
                         ("Report 2024-01-05", "Report 2024-01-06"), ("Washer", "Wash<mark>er</mark>s"), ("Galaxy S24", "Galaxy S24+"),
                         (".env", "env"), ("Report", "Report (2)"), ("Report (2)", "Report (3)"), ("कम दाम", "काम दाम")]:
            with self.subTest(old=old):
                self.refuses(table(f"{old}|Open", "Other|Done", it=old), table(f"{new}|Open", "Other|Done"))

    def test_a_namesake_is_another_row(self):
        self.refuses(table("Ada|Byron|London", "Grace|Hopper|Boston", it="Ada"), table("Ada|Yonath|Rehovot", "Grace|Hopper|Boston"))
        self.refuses(table("Ada|ada@a.test", "Bo|bo@a.test", it="Ada"), table("Ada|other@b.test", "Bo|bo@a.test"))

    def test_a_rows_title_keeps_its_column(self):
        def transfers(*rows, it=None, headers="<th>From<th>To"):
            return table(*rows, it=it).replace("<table>", f"<table><tr>{headers}<th>")

        old = transfers("Ada|Bo", "Cy|Di", it="Ada")
        self.refuses(old, transfers("Bo|Ada", "Cy|Di"))
        self.agrees(old, transfers("Bo|Ada", "Di|Cy", it="Bo", headers="<th>To<th>From"))

    def test_a_dialog_asks_the_same_question(self):
        dialog = "<dialog open><h2>Confirm</h2><p>{}<p>This cannot be undone.</p><button {}>Yes</button>"
        self.refuses(dialog.format("Archive Alpha?", "it"), dialog.format("Delete Beta?", ""))

    def test_a_sections_count_may_vary_and_so_may_a_rows_in_an_older_fingerprint(self):
        sections = "<div><h2>Orders ({})</h2><button it>Export</button></div><div><h2>Returns</h2><button>Export</button></div>"
        self.agrees(sections.format(3), sections.format(12))
        older = {"role": "button", "names": ["Delete"], "row": ["Inbox"], "twins": True}
        self.assertEqual(self.replay(table("Inbox (3)", "Sent", it="Inbox (3)"), older), (["it"], "it"))

    def test_times_count_where_nothing_else_does(self):
        self.refuses(table("10:00", "10:30", it="10:00"), table("10:30", "11:00"))
        self.agrees(table("10:00", "10:30", it="10:30"), table("10:30", "11:00", it="10:30"))

    def test_sections_without_wrappers(self):
        old = "<h2>Billing</h2><button it>Edit</button><h2>Shipping</h2><button>Edit</button>"
        self.agrees(old, "<h2>Shipping</h2><button>Edit</button><h2>Billing</h2><button it>Edit</button>")
        self.refuses(old, "<h2>Billing</h2><p>None</p><h2>Shipping</h2><button>Edit</button>")

    def test_a_section_that_lost_its_control_does_not_lend_its_title(self):
        section = "<div><h2>{}</h2><div><p>Main Street</p>{}</div></div>"
        old = section.format("Billing", "<button it>Edit</button>") + section.format("Shipping", "<button>Edit</button>")
        self.refuses(old, section.format("Billing", "") + section.format("Shipping", "<button>Edit</button>"))
        page = "<header>Site<p>Find {}</header><main>Results<p>Find <button>Go</button></main>"
        self.refuses(page.format("<button it>Go</button>"), page.format(""))

    def test_links_that_differ_in_their_query(self):
        self.refuses("<a it href='/app?do=edit'>Change</a><p><a href=#x>Top</a><p><a href='/app?do=log'>History</a>",
                     "<a href=#x>Top</a><p><a href='/app?do=log'>History</a>")
        self.refuses("<li>Ada <a it href='/run?id=9f3a'>Rerun</a><li>Bo <a href='/run?id=1c2d'>Rerun</a>", "<a href=/run>Home</a>")

    def test_no_parameter_of_a_link_is_kept(self):
        self.browser.show("<a it href='https://a.test/x?do=edit&jeton=sesame#top'>.</a><a href=/y>.</a>")
        kept = json.dumps(self.browser.evaluate(f"[hag.fingerprintOf({IT}), hag.ownLocator({IT})]"))
        self.assertRegex(kept, r'"/x\?~[a-z]{4}#top"')
        self.assertNotIn("sesame", kept)

    def test_a_target_with_its_parameters_in_clear_still_counts(self):
        fingerprint = {"role": "link", "names": ["Go"], "marks": {"href": "/x?do=edit"}, "twins": True, "rank": [1, 2]}
        page = "<a href='/x?do=log&t=1a'>Go</a><a it href='/x?do=edit&t=2b'>Go</a>"
        self.assertEqual(self.replay(page, fingerprint), (["it"], "it"))

    def test_numbered_ids_do_not_follow_a_row(self):
        row = "<li><input value='{0}'><button id=remove-{1} {2}>Remove</button>"
        old = row.format("Bolt", 0, "it") + row.format("Hinge", 1, "")
        self.agrees(old, row.format("Hinge", 0, "") + row.format("Bolt", 1, "it"))
        self.refuses(old, row.format("Hinge", 0, ""))

    def test_twins_with_no_text_go_by_rank_while_their_number_stays(self):
        self.agrees("<button>Go</button><button it>Go</button>", "<p><button>Go</button><button it>Go</button>")
        self.refuses("<button>Go</button><button it>Go</button>", "<button>Go</button>")

    def test_redesigns(self):
        self.heals("<a it href=#>Sign in</a>", "<button it>SIGN IN</button>")
        self.heals("<a it href=#>Sign in</a>", "<div it style='cursor:pointer'>Sign in</div>")
        self.heals("<p>City <input it></p><p>Zip <input></p>", "<label>Zip <input></label><label>City <input it></label>")
        self.heals("<li>Ada <button it class=trash>×</button><li>Bo <button class=trash>×</button>", table("Bo", "Ada", it="Ada"))
        self.heals(table("Ada", "Bo", it="Ada"), "<li>Bo <button aria-label='Remove Bo'>-</button><li>Ada <button it aria-label='Remove Ada'>-</button>")

    def test_an_icon_is_known_by_its_markup(self):
        old = "<button it class=tool><i class=icon-bold>.</i></button><button class=tool><i class=icon-italic>.</i></button>"
        self.heals(old, "<button>Italic</button><button it>Bold</button>")
        self.refuses(old, "<button class=tool><i class=icon-italic>.</i></button>")

    def test_a_library_prefix_is_no_evidence(self):
        self.refuses("<button it class=my-kit-tool-cut></button><button class=my-kit-tool-zoom></button>", "<button class=my-kit-tool-zoom></button>")

    def test_either_of_two_menu_links_will_do(self):
        self.heals("<nav><a it href=/docs>Docs</a></nav><p>Read the <a href=/docs>Docs</a>", "<div><a it href=/docs>Docs</a></div>")

    def test_a_password_goes_to_no_other_field(self):
        self.refuses("<input it type=password id=key placeholder=Key>", "<input id=key placeholder=Key>")

    def test_two_equal_candidates_are_both_shown(self):
        fingerprint = self.record("<button it>Save</button>")
        self.browser.show("<p><button>Save</button><p><button>Save</button>")
        objections = self.browser.evaluate(f"hag.findAgain({json.dumps(fingerprint)}).candidates().map(c => c.objection)")
        self.assertEqual(objections, ["another fits as well"] * 2)

    def test_variables_can_be_swapped(self):
        fingerprint = self.record(table("Ada|ada@a.test|London", "Grace|grace@g.test|Boston", it="Ada"), ["Ada"])
        swapped = json.loads(json.dumps(fingerprint).replace("Ada", "Grace"))
        self.assertEqual(self.replay(table("Ada|ada@a.test|London", "Grace|grace@g.test|Boston", it="Grace"), swapped), (["it"], "it"))
        fingerprint = self.record("<button it id=ship>Ship lamp</button>", ["lamp"])
        self.assertEqual(self.replay("<button id=ship>Ship desk</button>", fingerprint), ([], None))

    def test_the_rest_of_a_line_varies_with_its_variable(self):
        def lamps(it):
            return "".join(f"<li><span>Lamp {n}, ${n + 9}</span><button {'it' * (n == it)}>Choose</button>" for n in (1, 3, 17))

        fingerprint = json.dumps(self.record(lamps(17), ["Lamp 17"]))
        self.assertEqual(self.replay(lamps(1), json.loads(fingerprint.replace("Lamp 17", "Lamp 1"))), (["it"], "it"))
        self.assertEqual(self.replay(lamps(1), json.loads(fingerprint.replace("Lamp 17", "Lamp 2"))), ([], None))

    def test_nothing_typed_is_kept(self):
        self.browser.show("""<li><input id=a><label><input it type=checkbox> Other <input id=b></label>
                             <li><input><label><input type=checkbox> Other <input></label>""")
        for field in "ab":
            self.browser.evaluate(f"document.getElementById('{field}').focus()")
            self.browser.call("Input.insertText", text="hunter")
        fingerprint = self.browser.evaluate(f"hag.fingerprintOf({IT})")
        self.assertEqual((fingerprint["names"], fingerprint["rank"]), (["Other"], [1, 2]))
        self.assertNotIn("hunter", json.dumps(fingerprint))

    def test_a_large_page(self):
        names = [f"Customer {number:04}" for number in range(2000)]
        self.browser.show(table(*names, it=names[1500]))
        fingerprint = json.dumps(self.browser.evaluate(f"hag.fingerprintOf({IT})"))
        self.browser.show(table(*reversed(names), it=names[1500]))
        self.assertTrue(self.browser.evaluate(f"hag.agreeing([{IT}], {fingerprint}).length && hag.findAgain({fingerprint}).element === {IT}"))
