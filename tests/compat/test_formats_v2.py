"""The formats at version 2, and the files that came with them, are still read whole."""

import json
import re
import shutil
import xml.etree.ElementTree as xml

from compat.common import HERE, CompatTest, lacks


class Formats(CompatTest):
    def setUp(self):
        super().setUp()
        self.files = self.folder / "formats/v2"
        for path in self.files.rglob("*.json"):
            path.write_text(path.read_text(encoding="utf-8").replace("http://127.0.0.1:8080", self.site.url), encoding="utf-8")

    def go(self, *arguments, folder="", **options):
        return self.hag(*arguments, env={"HAG_BASE_URL": self.site.url}, cwd=self.files / folder, **options)

    def read(self, name):
        return json.loads((self.files / name).read_text(encoding="utf-8"))

    def test_a_lock_replays_and_keeps_every_note(self):
        lock = self.files / "locked.hag.lock"
        before = lock.read_text()
        done = self.go("run", "locked.hag", "--frozen", "--heal", "--grep", "bodies|visits")
        self.assertEqual(done.stdout, '["Vase"]\nfalse\n')
        self.assertEqual(self.deeds(), ["order,Lima,", "Ada", "Ada", "Grace"])
        refused = self.go("run", "locked.hag", "--frozen", "--grep", "unconfirmed|needs a model", status=1).stderr
        self.assertIn("hag lock accept", refused)
        self.assertIn("no program can write it", refused)
        self.go("lock", "accept", "locked.hag")
        self.assertEqual(lock.read_text(), before.replace("  @unconfirmed\n", ""))

    def test_a_proposed_successor(self):
        self.write("formats/v2/hag-results/help/successors/help.hag.lock/f42b9cd205554ac1.json", json.dumps(self.read("successor.json")))
        self.go("lock", "accept", "help.hag")
        fingerprint = re.search(r"@element (.*)", (self.files / "help.hag.lock").read_text())[1]
        self.assertEqual(json.loads(fingerprint), self.read("successor.json")["successor"])

    def test_a_recording(self):
        self.go("replay", "recording.json")
        self.assertEqual(self.deeds(), ["Grace"])
        self.go("run", "people.hag", "--frozen", "--record", "new.json")
        self.assertEqual(lacks(self.read("recording.json"), self.read("new.json")), [])

    def test_projects_and_their_report(self):
        self.go("report", "report.json", "--json", "copy.json", "--junit", "copy.xml", "--html", "copy.html", folder="projects")
        old, copy = self.read("projects/report.json"), self.read("projects/copy.json")
        self.assertTrue(old["tests"][1]["attempts"][0]["travel"])
        self.assertEqual(copy, old | {"hag": copy["hag"]})
        self.assertEqual([test.get("name") for test in xml.parse(self.files / "projects/copy.xml").iter("testcase")],
                         ["passes [wide]", "fails [paid]"])
        done = self.go("run", "tests.hag", "--json", "new.json", folder="projects", status=1)
        self.assertEqual(done.stdout, '["free","Oslo",300]\n["pro","Oslo",200]\n')
        self.assertEqual(lacks(old, self.read("projects/new.json")), [])

    def test_the_tests_that_failed_last(self):
        shutil.copytree(HERE / "formats/v2/projects/last-failed", self.files / "projects/hag-results/.failed")
        self.assertEqual(self.go("run", "tests.hag", "--last-failed", "--list", folder="projects").stdout, "tests.hag:9: fails [paid] @billing\n")
        self.assertEqual(self.go("run", "tests.hag:7", "--project", "wide", "--list", folder="projects").stdout, "tests.hag:7: passes [wide]\n")

    def test_a_session(self):
        self.write("formats/v2/script.hag", '''
            load session "session.json"
            open "/other.html"
            output js """
              const result = (request) => new Promise((done) => { request.onsuccess = () => done(request.result) });
              result(indexedDB.open('shop')).then(async (base) => {
                const user = await result(base.transaction('users').objectStore('users').index('by_name').get('Ada'));
                return [base.version, user.id, user.since.getTime(), await result(base.transaction('notes').objectStore('notes').get('first'))];
              })
              """
            save session "new.json"
        ''')
        self.assertEqual(self.go("run", "script.hag").stdout, '[3,1,0,"hello"]\n')
        self.assertEqual(self.read("new.json")["origins"], self.read("session.json")["origins"])

    def test_a_newer_version_of_each_is_refused(self):
        self.write("formats/v2/session.hag", 'load session "session.json"')
        for folder, name, command, status in [
            ("", "locked.hag.lock", ["check", "locked.hag"], 2), ("", "recording.json", ["gen", "recording.json"], 2),
            ("", "session.json", ["run", "session.hag"], 1), ("..", "resume.checkpoint", ["run", "resume.hag"], 2),
            ("projects", "report.json", ["report", "report.json"], 2), ("projects", "hag.json", ["check", "tests.hag"], 2),
        ]:
            with self.subTest(name):
                path = self.files / folder / name
                newer = re.sub(r'(version"?:? |hag_checkpoint":)\d', r"\g<1>999", path.read_text(encoding="utf-8"), count=1)
                path.write_text(newer, encoding="utf-8")
                self.assertRegex(self.go(*command, folder=folder, status=status).stderr, "newer|version 999")
                self.assertEqual(path.read_text(encoding="utf-8"), newer)
