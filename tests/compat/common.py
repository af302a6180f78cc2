"""What the tests of compatibility share: a copy of these files to work in, and their site."""

import shutil
from pathlib import Path
from urllib.parse import unquote

from support import HagTest
from support.site import Site

HERE = Path(__file__).parent
PASSWORD = {"HAG_SECRET_PASSWORD": "hunter2"}


def lacks(old, new, way=""):
    """The places where `new` no longer has a field of `old`, or has it with another type."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old
                for place in (lacks(old[key], new[key], f"{way}/{key}") if key in new else [f"{way}/{key}"])]
    if isinstance(old, list) and isinstance(new, list):
        return [place for item in old for place in min((lacks(item, one, way) for one in new), key=len, default=[way])]
    return [] if old is None or type(old) is type(new) or {type(old), type(new)} == {int, float} else [way]


class CompatTest(HagTest):
    def setUp(self):
        super().setUp()
        for name in "scripts", "formats":
            shutil.copytree(HERE / name, self.folder / name)
        self.site = self.enterContext(Site(HERE / "site"))

    def deeds(self):
        """What shop.html was made to do since the last call."""
        found = [unquote(request.partition("did=")[2]) for request in self.site.requests if "did=" in request]
        self.site.requests.clear()
        return found
