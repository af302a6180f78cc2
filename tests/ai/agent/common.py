"""What the tests of AI steps share: a site, and a model that follows a plan."""

from support import HagTest
from support.site import Site
from support.snapshot import read_page
from support.standin import Call, StandIn

DONE = Call("done", {"answer": "finished"})


def on(tool, name, role=None, **arguments):
    """A move that calls a tool on the element with this name."""
    return lambda page: Call(tool, {"ref": page.one(role, name).ref, **arguments})


class AgentTest(HagTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(self.folder))

    def play(self, html, script, *moves, start=None, env=None, status=0, provider="compatible", **settings):
        """Opens `html` and runs `script`. Each move is an answer, or makes one of the page; the last is repeated."""
        self.write("index.html", "<!doctype html><title>Start</title>" + html)
        waiting = list(moves)

        def answer(request):
            move = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            return move(read_page(request.text)) if callable(move) else move

        with StandIn(provider, answer, **settings) as self.model:
            self.requests = self.model.requests
            # Only a .hag file has a lock, so every step goes to the model and nothing is compiled.
            self.write("script.hag.txt", f'open "{start or self.site.url + "/"}"\n{script}')
            return self.hag("run", "script.hag.txt", status=status, env=self.model.env() | (env or {}))

    def page(self, index=-1):
        return read_page(self.requests[index].text)
