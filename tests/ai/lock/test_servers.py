"""A replay heeds what the site's server answered, whatever the page shows."""

from ai.lock.common import LockTest, done, on, writes

SAVE = 'click button "Save"\nexpect text "Saved" is visible'


def saving(address, then="", method="POST"):
    """It says "Saved" at once."""
    return f"""<button onclick="said.textContent = 'Saved'; fetch('{address}', {{method: '{method}'}}).then(() => {{ {then} }})">Save</button><p id=said>"""


class Servers(LockTest):
    def learn(self, page):
        self.page(page)
        self.script('ai "save it"')
        self.pay(*writes(SAVE))
        self.go("--frozen")

    def test_a_save_that_the_server_refuses(self):
        self.learn(saving("/_/echo"))
        for address, outcome in ("/_/status/422?ms=200", "status 422"), ("/_/status/500", "status 500"), ("/_/drop", "net::ERR_"):
            with self.subTest(address):
                self.page(saving(address))
                self.assertIn(f"ended in {outcome}", self.go("--frozen", status=1).stderr)

    def test_a_message_that_is_taken_back(self):
        self.learn(saving("/_/echo?ms=200"))
        self.page(saving("/_/echo?ms=200", "said.textContent = 'Not saved'"))
        self.assertIn("only until the server answered", self.go("--frozen", status=1).stderr)

    def test_a_search_that_fails_is_no_answer(self):
        self.script('print ai "is there a lamp?"')
        self.locked('ai "is there a lamp?"\n  click button "Save"\n  return text "Lamp" is visible\n')
        self.page(saving("/_/status/500", method="GET"))
        self.assertIn("GET /_/status/# ended in status 500", self.go("--frozen", status=1).stderr)
        self.page(saving("/_/status/404", method="GET"))
        self.assertIn("false", self.go("--frozen").stdout)

    def test_a_request_that_always_fails_is_noted(self):
        self.learn(saving("/_/echo", "fetch('/_/status/503', {method: 'POST'})"))
        self.assertIn('@may-fail "POST /_/status/#"', self.lock.read_text())

    def test_another_site_may_fail(self):
        self.learn(saving("/_/echo"))
        self.page(saving(self.site.url.replace("127.0.0.1", "localhost") + "/_/status/500"))
        self.go("--frozen")

    def test_what_has_gone_is_gone_from_an_error_page_too(self):
        self.page("""<h1>Loans</h1><button onclick="fetch('/_/echo', {method: 'POST'}); this.remove()">Return</button>""")
        self.script('ai "return it"')
        gone = 'click button "Return"\nexpect button "Return" is hidden'
        self.pay(on("click", "Return"), done(gone), done(gone + ' and heading "Loans" is visible'))
        self.assertIn("would also pass on an error page", self.requests[-1].text)
        self.page("""<h1>Loans</h1><form method=post action=/_/echo><button>Return</button></form>""")
        self.go("--frozen", status=1)
