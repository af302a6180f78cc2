"""Recordings of one small site, whose pages tell the server what they saw."""

from urllib.parse import unquote

from codegen.formats.common import HERE
from support.site import Site

SAMPLES = HERE.parent / "recordings"


class Lab:
    def __init__(self, test):
        self.test = test
        self.site = test.enterContext(Site(SAMPLES / "lab"))

    def copy(self, name):
        """The sample, with this site's address."""
        text = (SAMPLES / name).read_text(encoding="utf-8").replace("http://lab.test", self.site.url)
        (self.test.folder / name).write_text(text, encoding="utf-8")
        return name

    def seen(self):
        """Since the last call."""
        notes = [unquote(request.partition("?saw=")[2]) for request in self.site.requests if "?saw=" in request]
        self.site.requests.clear()
        return notes

    def convert_and_run(self, name, **env):
        """Gives what the pages saw. A recorded password must be written nowhere."""
        log = self.test.hag("gen", self.copy(name), "-o", "lab.hag").stderr
        self.test.assertNotIn("made-up", log + "".join(file.read_text() for file in self.test.folder.glob("lab.hag*")))
        self.test.hag("run", "lab.hag", "--frozen", "--jobs", "1", env={"HAG_SECRET_PASSWORD": "given"} | env)
        return self.seen()
