"""One daemon serves callers in different folders, and each path starts from its own caller's."""

import os

from cli.shell.common import ShellTest
from support.standin import StandIn


class Folders(ShellTest):
    def setUp(self):
        super().setUp()
        self.first, self.second = self.folder / "first", self.folder / "second"
        for name in "first", "second":
            self.write(f"{name}/page.html", f"<title>{name}</title><input type=file><input id=t>")
            self.write(f"{name}/note.txt", name)
            self.write(f"{name}/secrets.env", f"word=from-the-{name}")
        self.hag("open", "page.html", cwd=self.first)

    def there(self, *arguments, **options):
        return self.out(*arguments, cwd=self.second, **options)

    def names_in(self, folder):
        return {path.name for path in folder.iterdir()} - {"page.html", "note.txt", "secrets.env"}

    def test_files_are_read_and_written_there(self):
        self.there("map", "start")
        self.there("trace")
        self.assertEqual(self.there("open", "page.html").splitlines()[0], "second")
        self.there("upload", "[type=file]", "note.txt")
        for words in (["screenshot", "a.png"], ["screenshot", "--annotate", "b.png"], ["pdf", "c.pdf"], ["save", "d.json"],
                      ["load", "d.json"], ["trace", "stop", "e.har"], ["map", "stop", "f.json"], ["export", "-o", "g/h.hag"]):
            self.there(*words)
        self.assertEqual(self.names_in(self.second), {"a.png", "b.png", "c.pdf", "d.json", "e.har", "f.json", "f.screenshots", "g"})
        self.assertEqual(self.names_in(self.second / "g"), {"h.hag", "h.hag.lock"})
        self.assertEqual(self.names_in(self.first), set())
        script = (self.second / "g/h.hag").read_text()
        for path in "../../first/page.html", "../page.html", "../note.txt":
            self.assertIn(f'"{path}"', script)
        self.assertIn("exists already", self.hag("export", "-o", "g/h.hag", cwd=self.second, status=2).stderr)
        self.hag("load", "d.json", cwd=self.first, status=1)

    def test_settings_secrets_and_schemas_are_found_there(self):
        self.there("fill", "#t", "--secret", "word", "--secrets-file", "secrets.env")
        self.write("second/hag.json", '{"debug": true, "mcpServers": {"tools": {"command": "./tools.sh"}}}')
        self.write("second/tools.sh", "#!/bin/sh\n: > started\nexit 1\n").chmod(0o755)
        self.write("second/answer.json", '{"type": "object", "properties": {"n": {"type": "number"}}}')
        with StandIn("compatible", lambda request: "") as model:
            self.hag("ai", "count", "--schema", "answer.json", cwd=self.second, env=model.env(), status=3)
        self.assertEqual(self.names_in(self.second), {"hag.json", "tools.sh", "answer.json", "started", "hag-results"})
        self.assertEqual(self.names_in(self.first), set())

    def test_the_daemon_stays_where_it_is_and_outlives_that_folder(self):
        self.there("get", "title")
        [daemon] = self.processes("--session-daemon")
        self.assertEqual(os.readlink(f"/proc/{daemon}/cwd"), str(self.first))
        for path in self.first.iterdir():
            path.unlink()
        self.first.rmdir()
        self.there("open", "page.html")
        self.assertIn('open "page.html"', self.there("export"))
