"""What the tests of browser settings share."""

import json

from support import HagTest
from support.watched_site import WatchedSite

# Frames of other sites then get processes of their own, as they do in a browser with a window.
ISOLATED = "--browser-arg=--site-per-process"


class SiteTest(HagTest):
    def setUp(self):
        super().setUp()
        self.write("index.html", "<h1>Home</h1>")
        self.site = self.serve()

    def serve(self, **options):
        site = WatchedSite(self.folder, **options)
        self.addCleanup(site.close)
        return site

    def run_on_site(self, source, *arguments, **options):
        """The script can use `site` and `other`, two origins of the same server."""
        head = f'let site = "{self.site.url}"\nlet other = "{self.site.other_url}"\n'
        return self.run_script(head + source, *arguments, **options)

    def outputs(self, source, *arguments, **options):
        """Each value that the script gives to `output`."""
        text = self.run_on_site(source, *arguments, **options).stdout
        values = []
        while text := text.lstrip():
            value, end = json.JSONDecoder().raw_decode(text)
            values.append(value)
            text = text[end:]
        return values
