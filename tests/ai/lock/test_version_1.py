"""A body that version 1 inferred from clicks opens whole, and replays once it has been confirmed."""

from ai.lock.common import DONE, LockTest, on, writes
from ai.lock.pages import product

OLD = """# Written by hag. Review it like code, and commit it with its script.
version 1

# Ours.
ai "raise the price"
  fill label "Price" with "11"
    @element {"role": "textbox", "names": ["Price"], "marks": {"id": "price"}}
  click button "Save"

ask "it is saved"
  if text "Saved" is visible { return true }
  if text "Draft" is visible { return false }

click button "Save"
  @element {"role": "button", "names": ["Save"]}
"""


class Version1(LockTest):
    def setUp(self):
        super().setUp()
        self.page(product())
        self.lock.write_text(OLD)
        self.script('ai "raise the price"\nprint ask "it is saved"')

    def test_frozen_it_does_nothing_and_names_both_ways(self):
        self.assertRegex(self.go("--frozen", status=1).stderr, r"(?s)not been confirmed.*hag lock accept script.hag.*--update")
        self.assertEqual((self.clicks, self.lock.read_text()), ([], OLD))
        self.assertIn("not confirmed", self.hag("check", "script.hag").stderr)
        self.assertIn("has not been confirmed", self.hag("lock", "inline").stderr)

    def test_show_says_what_to_look_for_and_accept_confirms(self):
        self.assertRegex(self.hag("lock", "show").stdout, r"(?s)it enters a constant.*does not check that it worked")
        self.assertIn("confirmed 2 entries", self.hag("lock", "accept", "script.hag").stderr)
        self.assertEqual((self.go("--frozen").stdout, self.clicks), ("true\n", ["save-11"]))
        self.assertEqual([line for line in OLD.splitlines() if line not in self.lock.read_text().splitlines()], ["version 1"])

    def test_an_ask_still_needs_evidence_for_exactly_one_answer(self):
        self.hag("lock", "accept")
        self.script('print ask "it is saved"')
        self.page("<p>Draft")
        self.assertEqual(self.go("--frozen").stdout, "false\n")
        for html in "<h1>Error</h1>", "<p>Saved<p>Draft":
            self.page(html)
            self.assertEqual(self.go("--frozen", timeout="300ms", status=1).stdout, "")

    def test_a_model_rewrites_it_with_no_effect_repeated(self):
        self.script('ai "raise the price"')
        self.pay(writes('fill label "Price" with number(value of label "Price") + 1\nclick button "Save"\nexpect text "Saved" is visible'))
        self.assertIn('This old body has not been run', self.requests[0].text)
        self.assertEqual(self.clicks, ["save-11"])
        self.assertRegex(self.lock.read_text(), r'(?s)version 2\n\n# Ours.\nai "raise the price"\n  fill.*ask "it is saved"\n  @unconfirmed\n')
        self.go("--frozen")

    def test_a_model_that_only_points_does_not_confirm_it(self):
        self.script('ai "raise the price"')
        self.pay(on("click", "Save"), DONE)
        self.assertEqual(self.lock.read_text(), OLD)

    def test_a_written_locators_fingerprint_needs_no_confirming(self):
        self.script('click button "Save"')
        self.go("--frozen", "--heal")
        self.assertEqual(self.clicks, ["save-10"])
