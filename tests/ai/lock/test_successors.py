"""What happens when healing stops: the short list for a model, and the successor that a person may accept."""

from ai.lock.common import LockTest, found
from ai.lock.test_heal import order_page, people


def links(*names):
    return "<ul>" + "".join(f'<li><a href="#" data-does="{name}">{name}</a>' for name in names) + "</ul>"


class Successors(LockTest):
    def learn(self):
        self.page(order_page())
        self.script('click button "Place order"')
        self.go("--heal")
        self.page(order_page("Buy now", before='<button type="button">Returns policy</button>'))

    def test_a_new_name_stops_the_step_and_is_proposed(self):
        self.learn()
        learnt = self.lock.read_bytes()
        log = self.go("--heal", "--frozen", status=1).stderr
        self.assertEqual((self.clicks, self.lock.read_bytes()), ([], learnt))
        self.assertIn('it says "Buy now", and nothing shows that this means "Place order"', log)
        self.assertIn('its likely successor is button "Buy now"; if that does the same, run: hag lock accept script.hag', log)

    def accept(self):
        return self.hag("lock", "accept", "script.hag").stderr

    def test_an_accepted_successor_is_found_with_no_model(self):
        self.learn()
        self.go("--heal", "--frozen", status=1)
        self.assertIn('would take button "Place order" → button "Buy now"', self.hag("lock", "show", "script.hag").stderr)
        self.assertIn('accepted button "Place order" → button "Buy now"', self.accept())
        self.go("--heal", "--frozen")
        self.assertEqual(self.clicks, ["order"])
        self.assertIn("nothing to accept", self.accept())

    def test_a_successor_in_the_body_of_an_ai_step(self):
        self.page(order_page("Buy now"))
        self.script('ai "order it"')
        self.lock.write_text('version 2\n\nai "order it"\n  click button "Place order"\n'
                             '    @element {"role": "button", "names": ["Place order"], "marks": {"id": "place"}}\n')
        self.go("--frozen", status=1)
        self.accept()
        self.go("--frozen")
        self.assertEqual(self.clicks, ["order"])

    def test_a_proposal_ends_when_the_element_is_back(self):
        self.learn()
        self.go("--heal", "--frozen", status=1)
        self.page(order_page())
        self.go("--heal", "--frozen")
        self.assertNotIn("accepted", self.accept())

    def test_a_damaged_proposal_is_an_error(self):
        self.learn()
        self.go("--heal", "--frozen", status=1)
        [proposal] = (self.folder / "hag-results").glob("*/successors/*/*.json")
        proposal.write_text("{")
        self.assertIn(proposal.name, self.hag("lock", "accept", "script.hag", status=2).stderr)

    def test_the_model_gets_a_short_list(self):
        self.learn()
        self.pay(lambda page: found(page.one("button", "Buy now").ref), arguments=["--heal"])
        self.assertRegex(self.requests[0].text, r'come closest.*:\n- e\d+: [^\n]*Buy now(.|\n)*- none of these')
        self.assertEqual(self.clicks, ["order"])

    def test_another_rows_control_is_not_proposed(self):
        self.page(people("Ada", "Grace"))
        self.script('click xpath "//tr[1]//button"')
        self.go("--heal")
        self.page(people("Grace", "Alan"))
        self.assertNotIn("successor", self.go("--heal", "--frozen", status=1).stderr)

    def test_a_fingerprint_of_another_item_does_not_lead_to_that_item(self):
        self.page(links("Steel whisk", "Bamboo teapot"))
        self.script('click link "Oak chair"')
        self.locked('click link "Oak chair"\n  @element {"role": "link", "names": ["Steel whisk"]}\n')
        self.assertIn('it is not about "Oak chair"', self.go("--heal", "--frozen", status=1).stderr)
        self.assertEqual(self.clicks, [])


class Recordings(LockTest):
    def record(self, sentence):
        self.script('click xpath "//button[1]"')
        self.locked(f'click xpath "//button[1]"\n  @recorded\n  @said "{sentence}"\n')

    def test_a_path_is_held_to_its_sentence(self):
        for sentence, right, wrong in [("Click the Save button", "Save", "Delete account"), ("Clique sur Accepter", "Accepter", "Refuser"),
                                       ("保存ボタンをクリック", "保存", "削除"), ("Click the login button", "Log in", "Log out")]:
            with self.subTest(sentence):
                self.record(sentence)
                self.page(order_page(right))
                self.go("--frozen")
                self.assertEqual(self.clicks, ["order"])
                self.page(order_page(wrong))
                self.assertIn("but the step was recorded as", self.go("--frozen", status=1, timeout="500ms").stderr)
                self.assertEqual(self.clicks, [])

    def test_a_sentence_that_names_no_control_may_speak_of_its_surroundings(self):
        self.page('<div id="cookies"><button data-does="ok">Got it</button></div>')
        self.record("Dismiss the cookie banner")
        self.go("--frozen")
        self.assertEqual(self.clicks, ["ok"])
        self.record("click the save button")
        self.go("--frozen", status=1, timeout="500ms")

    def test_a_sentence_tells_rows_apart_and_names_a_control_whole(self):
        rows = "<table><tr><td>{}<td><button data-does={}>Delete</button><tr><td>{}<td><button>Delete</button></table>"
        for sentence, right, wrong in [
                ("Click Delete for Ada King", rows.format("Ada King", "ok", "Ada"), rows.format("Ada", "no", "Ada King")),
                ("Pulsa «Dejar de seguir»", "<button data-does=ok>Dejar de seguir</button>", "<button>Seguir</button>"),
                ("Click Delete all", "<button data-does=ok>Delete all</button>", "<button>Delete</button><button>Delete all</button>")]:
            with self.subTest(sentence):
                self.script(f'click xpath "(//button)[1]" using {{said: "{sentence}"}}')
                self.page(right)
                self.go("--frozen")
                self.assertEqual(self.clicks, ["ok"])
                self.page(wrong)
                self.assertIn("but the step was recorded as", self.go("--frozen", status=1, timeout="500ms").stderr)

    def test_a_fallback_is_held_to_the_recorded_name(self):
        self.script('click button "Place order"')
        self.locked('click button "Place order"\n  @recorded\n  @or css "#place"\n')
        self.page(order_page("Place the order"))
        self.go("--frozen")
        self.assertEqual(self.clicks, ["order"])
        self.page(order_page("Cancel order"))
        self.assertIn("not the name that was recorded", self.go("--frozen", status=1).stderr)
        self.assertEqual(self.clicks, [])

    def test_a_selector_on_the_line_is_held_to_the_recorded_name(self):
        field = "<label>{} <input id=it type={}></label>"
        for step, kind, right, wrong in [('fill label "Billing address" | css "#it" with "1"', "text", "Your billing address", "Shipping address"),
                                         ('check css "#it" | label "Renew"', "checkbox", "RENEW…", "Never renew"),
                                         ("""focus css "#it" | css '[name="note"]'""", "text name={}", "note", "iban")]:
            with self.subTest(step):
                self.script(step + " using {recorded: true}")
                self.page(field.format(right, kind.format(right)))
                self.go("--frozen")
                self.page(field.format(wrong, kind.format(wrong)))
                self.assertIn("not the name that was recorded", self.go("--frozen", status=1).stderr)
