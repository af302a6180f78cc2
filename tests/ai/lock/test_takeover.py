"""A model that takes over from a body is kept from repeating what the body did."""

from ai.lock.common import DONE, LockTest, on, run
from ai.lock.pages import invoices, product
from support.standin import Call

SAVE = 'click button "Save"\nexpect text "Saved" is visible'
REFUSAL = "has done this already"


class Takeover(LockTest):
    def lock_body(self, step, body):
        self.script(step)
        self.locked(step + "".join(f"\n  {line}" for line in body.splitlines()) + "\n")

    def posts(self):
        return sum(request.startswith("POST") for request in self.site.requests)

    def test_a_save_whose_message_has_changed_is_not_done_again(self):
        self.lock_body('ai "save it"', SAVE)
        self.page(product(outcome="Stored"))
        self.pay(on("click", "Save"), run('click button "Save"'), run('reload\nclick css "button"'), DONE)
        self.assertEqual(self.clicks, ["save-10"])
        self.assertEqual(self.requests[-1].text.count(REFUSAL), 3)

    def test_nor_after_a_body_in_the_script(self):
        self.script('ai "save it" {\n' + SAVE + "\n}")
        self.page(product(outcome="Stored"))
        self.pay(on("click", "Save"), DONE)
        self.assertEqual(self.clicks, ["save-10"])

    def test_a_form_is_not_sent_again_by_another_button_or_by_enter(self):
        self.lock_body('ai "save it"', SAVE)
        self.page("""<form onsubmit="fetch('/_/echo', {method: 'POST'}); return false">
          <label>Price <input></label><button>Save</button><button>Save and stay</button></form>""")
        self.pay(on("click", "Save and stay"), run('fill label "Price" with "1"\npress "Enter"'), DONE)
        self.assertEqual(self.posts(), 1)

    def test_a_row_is_not_done_again_but_the_others_are(self):
        self.lock_body('ai "remind all"', 'click button "Remind" first\nexpect text "Sent" is visible')
        self.page(invoices("Overdue", "Overdue"))
        self.pay(run('click button "Remind" first'), run('click button "Remind" last'), DONE)
        self.assertEqual(self.clicks, ["0", "1"])

    def test_what_the_site_refused_may_be_sent_again(self):
        self.lock_body('ai "save it"', SAVE)
        for page in ["""<button onclick="fetch('/_/status/422', {method: 'POST'})">Save</button>""",
                     """<input id=price><button onclick="fetch('/_/echo', {method: 'POST'}); price.ariaInvalid = true">Save</button>"""]:
            with self.subTest(page):
                self.page(page)
                self.pay(on("click", "Save"), DONE)
                self.assertNotIn(REFUSAL, self.requests[-1].text)

    def test_a_tool_is_not_called_again_with_the_same_arguments(self):
        self.lock_body('ai "tell them"', 'tell("Ada")\nexpect text "Told" is visible')
        self.script('action tell(who: string) "Tells someone." { print who }\nai "tell them"')
        self.page("<p>Nothing")
        told = self.pay(Call("tell", {"who": "Ada"}), Call("tell", {"who": "Bo"}), DONE)
        self.assertEqual(told.stdout, "Ada\nBo\n")

    def test_nor_an_action_that_a_body_in_the_script_called(self):
        self.script('action tell(who: string) "Tells someone." { print who }\n'
                    'ai "tell them" {\ntell("Ada")\nexpect text "Told" is visible\n}')
        self.page("<p>Nothing")
        told = self.pay(Call("tell", {"who": "Ada"}), Call("tell", {"who": "Bo"}), DONE)
        self.assertEqual(told.stdout, "Ada\nBo\n")
