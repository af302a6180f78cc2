"""The locator that is written for an element."""

import json

from browser.healing.pages import IT, PageTest, cards, table


class LocatorTest(PageTest):
    def check(self, html, expected, variables=()):
        self.browser.show(html)
        source, found = self.browser.evaluate(f"""(locator => [hag.toSource(locator),
            hag.preferVisible(hag.locate(locator)).map(e => e === {IT})])(hag.ownLocator({IT}, {json.dumps(variables)}))""")
        self.assertEqual((source, found), (expected, [True]))

    def test_what_a_person_sees_comes_first(self):
        self.check("<button it id=save data-testid=save>Save</button><button hidden>Save</button>", 'button "Save"')
        self.check("<label>Email <input it id=email placeholder=you></label>", 'label "Email"')
        self.check("<input it placeholder=Search>", 'placeholder "Search"')
        self.check("<div it>Open menu</div>", 'text "Open menu"')
        self.check("<button it data-testid=close>×</button>", 'testid "close"')

    def test_a_count_is_left_out(self):
        self.check("<a it href=/cart>Cart (3)</a>", "link /^Cart/")

    def test_twins_are_scoped_by_their_row(self):
        self.check(table("1|Ada", "2|Grace", it="1"), 'button "Delete" in row /Ada/')
        self.check(table("Ada", "Adam", it="Ada"), r'button "Delete" in role row containing /\bAda\b/')
        self.check("<li>Ada <button it>Go</button><li>Grace <button>Go</button>", 'button "Go" in css "li" containing "Ada"')
        self.check(cards("Lamp", "Desk", it="Desk"), 'button "Add" in css ".tile" containing "Desk"')

    def test_twins_are_scoped_by_their_section(self):
        group = "<fieldset><legend>{}</legend><label>City <input {}></label></fieldset>"
        self.check(group.format("Billing", "it") + group.format("Shipping", ""), 'label "City" in group "Billing"')
        self.check(f"<div id=staff>{table('Ada', 'Grace', it='Ada')}</div><div id=guests>{table('Ada')}</div>",
                   'button "Delete" in row /Ada/ in css "#staff"')

    def test_page_text_stays_text(self):
        self.check(table("a/b (c)", "other", it="a/b (c)"), r'button "Delete" in row /a\/b \(c\)/')
        self.check('<button it>Say "${hi}"</button>', r'button "Say \"\${hi}\""')

    def test_a_lasting_attribute_beats_a_position_and_a_generated_id(self):
        self.check("<input><input it id=:r1: name=zip>", r'css "input[name=\"zip\"]"')
        self.check("<button>Go</button><button it id=ember412>Go</button>", 'button "Go" nth 2')

    def test_variables_are_used_whole(self):
        self.check(table("admin|Ada", "guest|Grace", it="admin"), 'button "Delete" in role row containing "Ada"', ["Ada"])
        self.check(table("Ada", it="Ada"), 'button "Delete" in role row containing "Ada"', ["Ada"])

    def test_a_hidden_input_and_a_clobbered_form(self):
        self.check("<input it type=file hidden id=photo>", 'css "#photo"')
        self.check("<form id=a><input name=matches><input name=parentNode><button it>Go</button></form><button>Go</button>",
                   'button "Go" in css "#a"')
