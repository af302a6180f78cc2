"""What the tests of lock files share: a site whose page can be swapped, and a model that follows a plan."""

import textwrap

from support import HagTest
from support.site import Site
from support.snapshot import read_page
from support.standin import Call, StandIn

HEAD = "# Written by hag. Review it like code, and commit it with its script.\nversion 2\n"
DONE = Call("done", {"answer": "finished"})

# Each button tells the server that it was clicked, before anything else can happen.
CLICKS = """<script>addEventListener('click', ({target}) => {
  if (!target.dataset.does) return;
  const request = new XMLHttpRequest();
  request.open('GET', '/did/' + target.dataset.does, false);
  request.send();
}, true)</script>"""


def on(tool, name, role=None, **arguments):
    """A move that calls a tool on the element with this name."""
    return lambda page: Call(tool, {"ref": page.one(role, name).ref, **arguments})


def does(action, name, role=None, text="", **offer):
    """The reply to `perform`."""
    return lambda page: {"action": action, "ref": page.one(role, name).ref, "text": text, **offer}


def presses(name):
    """The same, for a button, with the body that clicks it."""
    return does("click", name, body=f'click button "{name}"')


def found(answer, body=None, **offer):
    return {"answer": answer, "found": True, "body": body, **offer}


def says(answer, reason, body=None):
    return {"reason": reason, "answer": answer, "body": body}


def run(code):
    return Call("run", {"code": textwrap.dedent(code)})


def done(body, answer="finished", **offer):
    return Call("done", {"answer": answer, "body": textwrap.dedent(body), **offer})


def writes(body, answer="finished", **offer):
    """One reply that runs the code, and gives it as the body."""
    return [run(body), done(body, answer, **offer)]


class LockTest(HagTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(self.folder))
        self.lock = self.folder / "script.hag.lock"

    def page(self, html, name="index.html"):
        self.write(name, f"<!doctype html><title>Page</title>{CLICKS}{html}")

    def script(self, source):
        return self.write("script.hag", 'open "/"\n' + textwrap.dedent(source).lstrip("\n"))

    def locked(self, entries):
        self.write("script.hag.lock", HEAD + "\n" + textwrap.dedent(entries).lstrip("\n"))

    def go(self, *arguments, timeout="1500ms", **options):
        """Runs the script with no model. `clicks` is what the page's buttons did in this run."""
        self.site.requests.clear()
        done = self.hag("run", "script.hag", "--base-url", self.site.url, "--timeout", timeout, *arguments, **options)
        self.clicks = [request.partition("/did/")[2] for request in self.site.requests if "/did/" in request]
        return done

    def pay(self, *moves, arguments=(), env=None, **options):
        """Runs it with a model that makes exactly these moves. Each is an answer, or makes one of the page."""
        waiting = list(moves)

        def answer(request):
            self.assertTrue(waiting, request.text)
            move = waiting.pop(0)
            return move(read_page(request.text)) if callable(move) else move

        with StandIn("compatible", answer) as model:
            self.requests = model.requests
            done = self.go(*arguments, env=model.env() | (env or {}), **options)
        self.assertEqual(waiting, [], done.stderr)
        return done

    def body(self):
        """The lines of code in the lock."""
        lines = self.lock.read_text().splitlines()
        return [line[2:] for line in lines if line.startswith("  ") and not line.lstrip().startswith("@")]

    def headings(self):
        return [line for line in self.lock.read_text().splitlines()[2:] if line and not line.startswith(" ")]
