"""Controls whose words have changed: what shows that one still does the same, and what does not."""

import json

from browser.healing.pages import IT, HealingTest

OPPOSITES = [("Follow", "Following"), ("Place order", "Buy now"), ("Keep my plan", "End my plan"), ("Credit", "Debit"),
             ("Accepter", "Refuser"), ("Suivre", "Ne plus suivre"), ("Seguir", "Dejar de seguir"), ("Folgen", "Nicht mehr folgen"),
             ("Karte sperren", "Karte entsperren"), ("关注", "取消关注"), ("フォロー", "フォロー解除"), ("팔로우", "팔로우 취소"),
             ("Купить", "Не покупать"), ("Tallenna", "Tallenna ja lähetä"), ("Save (draft)", "Save (final)"), ("Plan (A)", "Plan (B)")]
ICON = "<svg width=16 height=16><path d='M1 8l4 4 9-9'/></svg>"


def old_bar(control):
    return f"<div id=bar><a href=# class=kit-help>Help</a>{control}<a href=# class=kit-about>About</a></div>"


def new_bar(control):
    """The same bar after a redesign."""
    return f"<div id=bar><button type=button class=help>Help</button>{control}<button type=button class=about>About</button></div>"


class RenamesTest(HealingTest):
    def test_no_mark_vouches_for_other_words_in_any_language(self):
        for shape in ("<button {} id=go data-testid=go data-action=go class=go-switch>{}</button>",
                      "<a {} id=go href=#go title=Switch class=go-switch>{}</a>",
                      "<a {} href=https://a.test/ada/follow>{}</a>",
                      "<nav><a {} href=https://a.test/follow title='{}'>" + ICON + "</a></nav>",
                      "<button {} aria-label=Switch title='{}'>" + ICON + "</button>",
                      "<label><input {} type=checkbox id=go name=go>{}</label>",
                      "<button {} id=go class=go-switch aria-label='{}'>" + ICON + "</button>"):
            for one, other in OPPOSITES:
                for old, new in (one, other), (other, one):
                    with self.subTest(shape=shape, old=old):
                        self.browser.show(old_bar(shape.format("it", old)))
                        fingerprint = self.browser.evaluate(f"hag.fingerprintOf({IT})")
                        self.assertEqual(self.replay(old_bar(shape.format("", new)), fingerprint), ([], None))

    def test_a_redesign_does_not_vouch_for_words_in_sight(self):
        for old, new in ("Seguir", "Dejar de seguir"), ("Delete", "Delete all"), ("Follow", "Following"):
            self.refuses(old_bar(f"<a it href=# class=go-switch>{old}</a>"), new_bar(f"<button class=go-switch>{new}</button>"))

    def test_a_label_that_stays_does_not_hide_a_text_that_changes(self):
        self.refuses("<button it aria-label=Follow>Follow</button>", "<button aria-label=Follow>Following</button>")
        self.refuses("<button it title=Follow>Following</button>", "<button title=Follow>Follow</button>")
        self.agrees("<button it aria-label=Language>English</button>", "<button it aria-label=Language>Deutsch</button>")

    def test_asides_come_and_go(self):
        for old, new in [("保存", "保存(S)"), ("通知（3）", "通知（8）"), ("Fett", "Fett (Strg+B)"), ("Bold", "Bold ⌘B"), ("Save", "SAVE…")]:
            with self.subTest(old=old):
                self.heals(f"<button it>{old}</button>", f"<button it>{new}</button>")

    def test_a_link_to_the_same_page(self):
        link = "<nav><a {} href='https://a.test{}'>{}</a></nav>"
        self.heals(link.format("it", "/login", "Sign in"), link.format("it", "/login", "Log in"))
        self.heals(link.format("it", "/de/köpfe.html", "Team"), link.format("it", "/de/köpfe.html", "Köpfe"))
        for address, old, new in ("/login", "Log in", "Log out"), ("/theme", "Dark", "Light"), ("/watch", "Unwatch", "Watch"):
            self.refuses(link.format("it", address, old), link.format("", address, new))
        self.refuses("<a it href=https://a.test/join>Leave</a>", "<a href=https://a.test/join>Join</a>")
        self.refuses("<a it href=https://a.test/like>♡</a>", "<a href=https://a.test/like>♥</a>")
        self.refuses(link.format("it", "/login", "Sign in"), link.format("", "/join", "Join"))
        self.refuses(link.format("it data-method=post", "/follow", "Follow"), link.format("data-method=delete", "/follow", "Leave"))

    def test_an_address_passes_on_to_another_item(self):
        for page in ("<p><a {} href=https://a.test/product/3/>{}</a>", "<p><a {} href=https://a.test/product?id=3>{}</a>",
                     "<h2><a {} href=https://a.test/featured>{}</a></h2>", "<table><tr><th><a {} href=https://a.test/top>{}</a></table>"):
            for new in "Bamboo teapot", "Steel whisk holder":
                with self.subTest(page=page, new=new):
                    self.refuses(page.format("it", "Steel whisk"), page.format("", new))

    def test_items_whose_names_are_synonyms(self):
        self.refuses("<a it href=#>Steel gear</a>", "<a href=#>Steel cog</a>")

    def test_a_box_that_was_named_for_its_row(self):
        def rows(label, it):
            return "<table>" + "".join(f"<tr><td><input type=checkbox class=pick {label.format(name)} {'it' * (name == it)}><th>{name}"
                                       for name in ("Oak chair", "Oak chair cushion"))

        fingerprint = json.dumps(self.record(rows("aria-label='Select - {}'", "Oak chair cushion"), ["Oak chair cushion"]))
        self.assertEqual(self.replay(rows("", "Oak chair"), json.loads(fingerprint.replace(" cushion", "")))[1], "it")
        self.assertIsNone(self.replay(rows("", ""), json.loads(fingerprint.replace("chair cushion", "desk")))[1])

    def test_a_field_that_is_sent_under_the_same_name(self):
        field = "<label>{} <input {} name={}></label>"
        self.heals(field.format("Search", "it", "q"), field.format("Search products", "it", "q"))
        self.refuses(field.format("Least price", "it", "price"), field.format("Highest price", "", "price"))
        self.refuses(field.format("Name", "it", "answer2"), field.format("Name of pet", "", "answer2"))

    def test_words_that_its_markup_had_all_along(self):
        self.heals("<button it class=add-row>Add</button>", "<button it class=add-row>Add row</button>")
        self.refuses("<button it class=add-row>Add row</button>", "<button class=add-row>Add</button>")

    def test_a_redesign_does_not_vouch_for_a_label_out_of_sight(self):
        for old, new in ("Seguir", "Dejar de seguir"), ("Exit fullscreen", "Fullscreen"), ("フォロー", "フォロー解除"):
            self.refuses(old_bar(f"<a it href=# class=go-switch title='{old}'>{ICON}</a>"),
                         new_bar(f"<button class=go-switch aria-label='{new}'>{ICON}</button>"))

    def test_a_redesign_does_not_vouch_for_another_icon(self):
        self.refuses(old_bar(f"<a it href=# id=switch class=go-switch>{ICON}</a>"),
                     new_bar(f"<button id=switch class=go-switch>{ICON.replace('l4 4', 'h4')}</button>"))

    def test_toggles_that_all_change_their_classes_are_no_redesign(self):
        player = "<button {} id=go class={}>.</button><button id=sound class={}>.</button>"
        self.refuses(player.format("it", "play", "loud"), player.format("it", "pause", "silent"))

    def test_a_toggle_that_keeps_its_name(self):
        self.refuses("<button it aria-pressed=false>Mute</button>", "<button aria-pressed=true>Mute</button>")
        button = "<button {}><i class='bi bi-{}'></i> Microphone</button>"
        for old, new in ("mic", "mic-mute"), ("mic-mute", "mic"), ("play", "pause"):
            self.refuses(button.format("it", old), button.format("", new))

    def test_a_symbol_may_come_or_go_but_not_change(self):
        for old, new in ("👍 3", "👎 3"), ("Preis ↑", "Preis ↓"), ("+ Zoom", "- Zoom"), ("▶ Musik", "⏸ Musik"), ("Pay $26", "Pay €26"):
            with self.subTest(old=old):
                self.refuses(f"<button it id=go>{old}</button>", f"<button id=go>{new}</button>")
                self.agrees(f"<button it>{old}</button><button>{new}</button>", f"<button>{new}</button><button it>{old}</button>")
        self.agrees("<button it>Next</button>", "<button it>Next →</button>")

    def test_a_cross_gains_a_label(self):
        old = "<li title={1}><span {0} style='cursor:pointer'>×</span>{1}"
        new = "<li><button {} aria-label='Remove item'>×</button><span>{}</span>"
        self.heals(old_bar("") + old.format("it", "Ada") + old.format("", "Bo"), new_bar("") + new.format("", "Bo") + new.format("it", "Ada"))

    def test_what_was_another_control_stays_one(self):
        close = "<button class=x>Close</button>"
        self.heals(old_bar("<a it href=# class=icon-close>.</a>"), new_bar(close.replace("class", "it class")))
        self.refuses(old_bar("<a it href=# class=icon-close>.</a>") + f"<p>{close}", new_bar("") + f"<p>{close}")

    def test_an_icon_takes_its_name_from_its_wrapper(self):
        self.heals(f"<div title=Bold><button it>{ICON}</button></div>", "<button it>Bold</button>")

    def test_a_toggle_that_shows_only_an_icon(self):
        button = "<button {} id=play class=player-toggle><svg width=9 height=9><path d='{}'/></svg></button>"
        self.refuses(old_bar(button.format("it", "M0 0l9 4-9 5")), old_bar(button.format("", "M1 0v9M7 0v9")))
        self.refuses("<button it class=theme-light>.</button>", "<button class=theme-dark>.</button>")
        styled = "<style>.player i::before{{content:'▶'}} .is-playing i::before{{content:'⏸'}}</style><p class='player {}'><button {} id=go><i></i></button>"
        self.refuses(styled.format("", "it").replace("<i>", "<i aria-hidden=true>"), styled.format("is-playing", "").replace("<i>", "<i aria-hidden=true>"))

    def test_a_box_in_a_row_may_be_rebuilt(self):
        old = "<li><span {} class=tick style='padding:8px'></span> {}"
        new = "<li><input {} type=checkbox aria-label='Select row'> {}"
        self.heals(old_bar("") + old.format("it", "Ada") + old.format("", "Bo"), new_bar("") + new.format("", "Bo") + new.format("it", "Ada"))
        self.refuses(old_bar("") + old.format("it", "Ada") + old.format("", "Bo"), new_bar("") + new.format("", "Bo"))

    def test_a_menu_is_not_a_link_of_its_name(self):
        link = "<nav><a {} href=https://a.test/reports>Reports</a></nav>"
        for opener in "<button {} aria-haspopup=menu>Reports</button>", "<a {} href=#>Reports</a><ul hidden><li><a href=a>A</a><li><a href=b>B</a></ul>":
            self.refuses(opener.format("it"), link.format(""))
            self.refuses(link.format("it"), opener.format(""))

    def test_one_action_offered_twice(self):
        save = "<button {} type=submit name=save>Save</button>"
        fingerprint = self.record(f"<form>{save.format('it')}</form>")
        self.assertIsNotNone(self.replay(f"<form>{save.format('')}<input>{save.format('')}</form>", fingerprint)[1])
        self.assertIsNone(self.replay(f"<form>{save.format('')}</form><form>{save.format('')}</form>", fingerprint)[1])

    def test_twins_by_position_stop_at_any_change(self):
        def tiles(*colours, it=None):
            return "".join(f"<button {'it' * (colour == it)} style='background:{colour};padding:9px'></button>" for colour in colours)

        self.agrees(tiles("red", "blue", it="red"), "<p>New text" + tiles("red", "blue", it="red"))
        self.refuses(tiles("red", "blue", it="red"), tiles("blue", "red"))
        self.refuses(tiles("red", "blue", it="red"), tiles("green", "blue"))

    def test_a_part_of_a_widget_is_not_the_widget(self):
        player = "<div role=application tabindex=0 aria-label=Player><button aria-label=Play></button>{}</div>"
        self.refuses(player.format("<span it class=seek style='padding:9px'></span>"), player.format(""))

    def test_a_bar_is_not_the_tool_in_it(self):
        undo, redo = "<i {} class=icon-undo>.</i>", "<i class=icon-redo>.</i>"
        self.browser.show(f"<div class=bar><div it class=tool>{undo.format('')}</div><div class=tool>{redo}</div></div>")
        fingerprint = self.browser.evaluate(f"hag.fingerprintOf({IT})")
        for tools in f"<b>{undo.format('it')}</b><b>{redo}</b>", undo.format("it") + redo:
            self.assertEqual(self.replay(f"<div class=bar>{tools}</div>", fingerprint)[1], "it")

    def test_rows_whose_text_can_be_edited(self):
        row = "<li><button {}>Menu</button><div contenteditable>{}</div>"
        self.agrees(row.format("it", "billing") + row.format("", "shipping"), row.format("", "shipping") + row.format("it", "billing"))
        self.refuses(row.format("it", "billing") + row.format("", "shipping"), row.format("", "contact") + row.format("", "shipping"))

    def test_months_and_row_numbers_in_any_language(self):
        def month(title, it=""):
            return f"<div><div><b>{title}</b></div><table><tr><td><a href=#>13</a><td><a href=# {it}>14</a></table></div>"

        for old, new in ("juin 2020", "juillet 2020"), ("2020年 1月", "2020年 11月"), ("<select><option>Mai</select> 2020", "<select><option>Juni</select> 2020"):
            self.refuses(month(old, "it"), month(new))
        self.agrees(month("6月 2024", "it"), month("2024年06月", "it"))
        row = "<tr><td><input value={}><td><input {} aria-label='Zeile {}, Menge'>"
        self.refuses("<table>" + row.format("Bolt", "it", 1) + row.format("Nut", "", 2), "<table>" + row.format("Nut", "", 1))

    def test_fingerprints_with_only_the_fields_of_version_1(self):
        old = {"role": "button", "names": ["Place order"], "marks": {"id": "place"}, "beside": ["City"], "place": "form"}
        page = "<form><label>City <input></label><button {} id=place>{}</button></form>"
        self.assertEqual(self.replay(page.format("it", "Place order"), old), (["it"], "it"))
        self.assertEqual(self.replay(page.format("it", "Place the order"), old), ([], "it"))
        self.assertEqual(self.replay(page.format("", "Buy now"), old), ([], None))
        [first, *_] = self.browser.evaluate(f"hag.findAgain({json.dumps(old)}).candidates().map(one => [one.element.id, one.objection])")
        self.assertEqual(first, ["place", 'it says "Buy now", and nothing shows that this means "Place order"'])
