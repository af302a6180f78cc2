"""What the tests of compiling share: a first run with a model that follows a plan, and replays with none."""

from support import HagTest
from support.site import Site
from support.snapshot import read_page
from support.standin import Call, StandIn

DONE = Call("done", {"answer": "finished"})


def on(tool, name, role=None, index=0, **arguments):
    """A move that calls a tool on the element with this name."""
    return lambda page: Call(tool, {"ref": [node for node in page.all(role, name) if node.ref][index].ref, **arguments})


def found(answer):
    return {"answer": answer, "found": True}


def says(answer, reason="it is so"):
    return {"reason": reason, "answer": answer}


class CompileTest(HagTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(self.folder))

    def page(self, html, name="index.html"):
        self.write(name, "<!doctype html><title>Start</title>" + html)

    def learn(self, script, *moves, env=None, flags=(), **params):
        """Runs `script` and gives the lines of its lock. A move is an answer, or makes one of the page; the last repeats."""
        waiting = list(moves)

        def answer(request):
            move = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            return move(read_page(request.text)) if callable(move) else move

        self.write("script.hag", script)
        lock = self.folder / "script.hag.lock"
        lock.unlink(missing_ok=True)
        with StandIn("compatible", answer) as model:
            self.first = self.run_with(list(flags), params, env=model.env() | (env or {}))
            self.requests = model.requests
        self.lock = lock.read_text()
        code = [line[2:] for line in self.lock.splitlines() if line.startswith(" ") and not line.strip().startswith("@")]
        self.hag("fmt", "--check", self.write("bodies.hag", "".join(line + "\n" for line in code)))
        return [line.strip() for line in code]

    def replay(self, status=0, env=None, **params):
        return self.run_with(["--frozen", "--timeout", "2s" if status else "10s"], params, status=status, env=env)

    def run_with(self, flags, params, **options):
        pairs = [word for name, value in ({"base": self.site.url} | params).items() for word in ("--param", f"{name}={value}")]
        return self.hag("run", "script.hag", *flags, *pairs, **options)
