"""What the tests of settings and of `hag do` share."""

import json

from support import HagTest
from support.site import Site
from support.snapshot import read_page
from support.standin import Call, StandIn

DONE = Call("done", {"answer": "finished"})
PASSWORD = "Tr0ub4dor-3"
INVENTORY = [{"name": "Username", "value": "student-ada", "type": "string"},
             {"name": "Password", "value": PASSWORD, "type": "string"}]
SIGN_IN = """<!doctype html><title>Sign in</title><form action=/_/echo method=post>
    <label>User <input name=user></label><label>Pass <input name=pass></label><button>Enter</button></form>"""


def on(tool, name, role=None, **arguments):
    """A move that calls a tool on the element with this name."""
    return lambda page: Call(tool, {"ref": page.one(role, name).ref, **arguments})


SIGNING_IN = (on("fill", "User", "textbox", text="{{Username}}"), on("fill", "Pass", "textbox", text="{{Password}}"),
              on("click", "Enter"))


class SettingsTest(HagTest):
    def settings(self, name="hag.json", **content):
        return self.write(name, json.dumps(content, indent=2))

    def start(self, server):
        self.addCleanup(server.close)
        return server

    def serve(self, html=SIGN_IN):
        self.write("site/index.html", html)
        return self.start(Site(self.folder / "site"))

    def model(self, *moves, provider="openai", **options):
        """Each move is an answer, or makes one of the page; the last is repeated."""
        waiting = list(moves or [DONE])

        def answer(request):
            move = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            return move(read_page(request.text)) if callable(move) else move

        return self.start(StandIn(provider, answer, **options))

    def assert_hidden(self, secret, done, model):
        self.assertNotIn(secret, done.stdout + done.stderr + json.dumps([request.body for request in model.requests]))
