"""--heal, for the locators that a person wrote."""

from ai.lock.common import LockTest, found


def order_page(name="Place order", identity="place", before=""):
    return f'<h1>Checkout</h1><form>{before}<button type="button" id="{identity}" data-does="order">{name}</button></form>'


def people(*names, label="Delete"):
    return "<table>" + "".join(f'<tr><td>{name}</td><td><button data-does="{name}" onclick="this.closest(`tr`).remove()">'
                               f"{label}</button></td></tr>" for name in names) + "</table>"


class Stages(LockTest):
    def setUp(self):
        super().setUp()
        self.page(order_page())
        self.script('click button "Place order"')

    def test_only_an_unfrozen_run_with_the_flag_learns(self):
        self.go()
        self.go("--heal", "--frozen")
        self.go("--heal", env={"CI": "true"})
        self.assertFalse(self.lock.exists())
        self.go("--heal", "--update", env={"CI": "true"})
        self.assertEqual(self.headings(), ['click button "Place order"'])

    def test_a_renamed_control_heals_only_with_the_flag_and_is_reported(self):
        self.go("--heal")
        learnt = self.lock.read_bytes()
        self.assertNotIn("healed", self.go("--heal").stderr)
        self.page(order_page("Place the order"))
        self.go(status=1)
        for mode in "--frozen", "--update":
            log = self.go("--heal", mode).stderr
            self.assertEqual((self.clicks, self.lock.read_bytes()), (["order"], learnt))
            self.assertIn('healed by its fingerprint: button "Place order" → button "Place the order"', log)
            self.assertIn('healed: script.hag:2: button "Place order" → button "Place the order"', log)
            self.assertIn("1 locator healed", log)

    def test_a_recorded_entry_heals_without_the_flag(self):
        self.go("--heal")
        self.lock.write_text(self.lock.read_text().replace("  @element", "  @recorded\n  @element"))
        self.page(order_page("Place the order"))
        self.go()
        self.assertEqual(self.clicks, ["order"])

    def test_an_opposite_is_refused_with_the_candidates(self):
        self.go("--heal")
        self.page(order_page("Cancel order"))
        log = self.go("--heal", "--frozen", status=1).stderr
        self.assertEqual(self.clicks, [])
        self.assertRegex(log, "Cancel order.* comes close")
        self.assertIn("--update", log)

    def test_checks_and_reads_never_heal(self):
        for line in 'expect button "Place order" is visible', 'print text of button "Place order"':
            self.page(order_page())
            self.script('click button "Place order"\n' + line)
            self.go("--heal")
            self.page(order_page("Place the order"))
            self.go("--heal", status=1)
            self.assertEqual((self.clicks, len(self.headings())), (["order"], 1))

    def test_the_model_is_asked_last_and_only_once(self):
        self.go("--heal")
        self.page(order_page("Finish", "end"))
        self.pay(arguments=["--heal", "--frozen"], status=1)
        self.pay({"answer": "", "found": False}, arguments=["--heal"], status=1)
        self.assertEqual(self.clicks, [])
        log = self.pay(lambda page: found(page.one("button").ref), arguments=["--heal"]).stderr
        self.assertIn('healed by the model: button "Place order" → button "Finish"', log)
        self.assertIn("Place order", self.requests[0].text)
        self.go("--heal", "--frozen")
        self.assertEqual(self.clicks, ["order"])
        self.go("--heal", "--write")
        self.assertIn('click button "Finish"', (self.folder / "script.hag").read_text())
        self.assertNotIn("@now", self.lock.read_text())

    def test_the_model_is_asked_about_the_end_of_a_drag_that_is_lost(self):
        card = '<div data-testid="card" role="group" aria-label="Call Ada" style="padding-top: 60px">{}</div>'
        self.page(card.format('<button id="archive">Archive</button>'))
        self.script('drag testid "card" to button "Archive" in testid "card"')
        self.go("--heal")
        self.page(card.format('<a href="#" id="shelf">Put away</a>'))
        self.assertIn('nothing matches button "Archive" in testid "card"', self.go("--heal", status=1).stderr)
        log = self.pay(lambda page: found(page.one("link").ref), arguments=["--heal"]).stderr
        self.assertIn('no longer finds button "Archive" in testid "card".', self.requests[0].text)
        self.assertIn('healed by the model: button "Archive" in testid "card" → link "Put away"', log)


class Occasions(LockTest):
    def test_a_path_that_now_leads_to_another_row_is_not_followed(self):
        self.page(people("Ada", "Grace", "Alan"))
        self.script('click xpath "//tr[2]//button"')
        self.go("--heal")
        self.page(people("Grace", "Alan"))
        self.go("--heal")
        self.assertEqual(self.clicks, ["Grace"])
        self.page(people("Ada", "Alan"))
        self.go("--heal", status=1)
        self.assertEqual(self.clicks, [])

    def test_a_variable_stays_one_in_the_fingerprint_and_the_repair(self):
        self.page(people("Ada", "Grace", "Alan"))
        script = self.script('param who = ["Ada", "Grace"]\nfor name in who { click button "Delete" in css "tr" containing name }')
        self.go("--heal")
        self.assertEqual(len(self.headings()), 1)
        self.assertNotIn("Ada", self.lock.read_text())
        self.page(people("Ada", "Grace", "Alan", label="Remove"))
        self.go("--heal", "--param", 'who=["Edsger"]', status=1)
        self.assertEqual(self.clicks, [])
        self.go("--heal", "--write", "--param", 'who=["Alan"]')
        self.assertEqual(self.clicks, ["Alan"])
        self.assertNotIn("Alan", script.read_text())
        self.go()
        self.assertEqual(self.clicks, ["Ada", "Grace"])

    def test_a_loop_may_mean_another_element_each_time(self):
        self.page(people("Ada", "Grace", "Alan", "Edsger") + '<button data-does="more">More</button>')
        self.script('for n in range(3) {\n  click button "Delete" first\n  click button "More"\n}')
        self.go("--heal")
        learnt = self.lock.read_bytes()
        self.assertEqual(self.headings().count('click button "More"'), 1)
        self.assertNotIn("healed", self.go("--heal").stderr)
        self.assertEqual((self.clicks[::2], self.lock.read_bytes()), (["Ada", "Grace", "Alan"], learnt))

    def test_a_function_may_mean_another_element_for_each_caller(self):
        self.page(order_page())
        self.page('<button data-does="send">Send</button>', "other.html")
        self.script('''
            fn submit(target) { click target }
            test "one" { open "/"\n submit(css "button") }
            test "two" { open "/other.html"\n submit(css "button") }
        ''')
        for _ in range(2):
            self.go("--heal")
            self.assertEqual(self.clicks, ["order", "send"])

    def test_no_secret_is_kept(self):
        self.page(people("hunter2", "Grace"))
        self.script('secret user\nclick button "Delete" in css "tr" containing user')
        for _ in range(2):
            self.go("--heal", env={"HAG_SECRET_USER": "hunter2"})
            self.assertNotIn("hunter2", self.lock.read_text())


class Writing(LockTest):
    def test_only_the_locator_changes_and_its_twin_keeps_its_own_entry(self):
        self.page(order_page())
        self.page('<button id="place" data-does="again">Place order</button>', "other.html")
        text = '\ufeffopen "/"\r\nclick   button "Place order"  # é\r\n\r\nopen "/other.html"\r\nclick button "Place order"'
        script = self.folder / "script.hag"
        script.write_bytes(text.encode())
        self.go("--heal")
        self.page(order_page("Place the order"))
        self.assertIn("lock would have to change", self.go("--heal", "--write", "--frozen", status=2).stderr)
        self.go("--heal", "--write")
        self.assertEqual(script.read_bytes(), text.replace("Place order", "Place the order", 1).encode())
        self.assertEqual(self.headings(), ['click button "Place order"', 'click button "Place the order"'])
        self.assertNotIn("healed", self.go("--heal", "--frozen").stderr)
        self.assertEqual(self.clicks, ["order", "again"])

    def test_a_locator_that_comes_from_elsewhere_is_left(self):
        self.page(order_page())
        script = self.script('let target = button "Place order"\nclick target')
        before = script.read_bytes()
        self.go("--heal")
        self.page(order_page("Place the order"))
        self.assertIn("not rewritten", self.go("--heal", "--write").stderr)
        self.assertEqual((self.clicks, script.read_bytes()), (["order"], before))

    def test_it_needs_heal(self):
        self.script("reload")
        self.assertIn("--write needs --heal", self.go("--write", status=2).stderr)
