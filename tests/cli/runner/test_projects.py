"""Projects: named sets of settings and params, and all that must tell them apart."""

import json
import xml.etree.ElementTree as xml

from cli.runner.common import RunnerTest
from support.site import Site

TESTS = """
    param size = 0
    param plan = "none"
    test "fits" { expect size < 10 }
    test "pays" using {tags: "slow"} { print "${plan} ${size}" }
"""


class Projects(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("a.hag", TESTS)
        self.settings({"small": {"params": {"size": 1}}, "large": {"params": {"size": 20, "plan": "paid"}}},
                      params={"plan": "free"})

    def settings(self, projects, **rest):
        self.write("hag.json", json.dumps({"version": 2, **rest, "projects": projects}, indent=2))

    def listed(self, *arguments):
        return self.hag("run", "a.hag", "--list", *arguments).stdout.splitlines()

    def test_each_has_its_own_browser_settings_session_and_results(self):
        self.write("site/index.html", "<title>Shop</title>")
        site = Site(self.folder / "site")
        self.addCleanup(site.close)
        self.settings({"desk": {"params": {"user": "ada"}}, "phone": {"device": "Pixel 7", "params": {"user": "bob"}}},
                      base_url=site.url, viewport="900x500")
        done = self.run_script("""
            param user
            test "shows" {
              session "user" {
                open "/"
                js "document.cookie = 'user=${user}'"
              }
              open "/"
              print js "screen.width < 500 ? 'phone ' + document.cookie : innerWidth + ' ' + document.cookie"
              fail "stop"
            }
        """, "--html", "report.html", status=1)
        self.assertEqual(done.stdout.splitlines(), ["900 user=ada", "phone user=bob"])
        for name in "desk", "phone":
            self.assertIn(f'test "shows" [{name}]', done.stderr)
            self.assertTrue((self.folder / f"hag-results/{name}/script-shows/failure.png").exists())
        self.write("hag.json", "{}")
        self.assertEqual(self.lines(f"""
            open "{(self.folder / 'report.html').as_uri()}"
            click role option containing "[phone]"
            print count of role option containing "shows ["
            print text of css "h2"
        """), ["2", "shows [phone]"])

    def test_params_and_selection(self):
        self.assertEqual(self.hag("run", "a.hag", "-g", "pays").stdout, "free 1\npaid 20\n")
        self.assertEqual(self.hag("run", "a.hag", "--project", "small").stdout, "free 1\n")
        self.assertEqual(self.listed("--project", "large,small", "-g", "fits"), ["a.hag:3: fits [small]", "a.hag:3: fits [large]"])
        self.settings({"quick": {"skip_tags": ["slow"]}, "night": {"tags": "@slow"}})
        self.assertEqual(self.listed(), ["a.hag:3: fits [quick]", "a.hag:4: pays [night] @slow"])

    def test_every_report_tells_them_apart(self):
        done = self.hag("run", "a.hag", "--json", "r.json", "--junit", "r.xml", "--github", status=1)
        self.assertIn('failed: a.hag: test "fits" [large]', done.stderr)
        self.assertIn("1 failed, 3 passed", done.stderr)
        self.assertIn("title=fits [large]::", done.stdout)
        tests = json.loads((self.folder / "r.json").read_text())["tests"]
        self.assertEqual([(test["name"], test["project"]) for test in tests if test["status"] == "failed"], [("fits", "large")])
        self.assertCountEqual([case.get("name") for case in xml.parse(self.folder / "r.xml").iter("testcase")],
                              ["fits [small]", "fits [large]", "pays [small]", "pays [large]"])

    def test_a_pass_in_one_does_not_clear_a_failure_in_another(self):
        self.hag("run", "a.hag", "--project", "large", status=1)
        self.hag("run", "a.hag", "--project", "small")
        self.assertEqual(self.listed("--last-failed"), ["a.hag:3: fits [large]"])

    def test_shards_and_their_merging(self):
        self.assertCountEqual([line for shard in "123" for line in self.listed("--shard", f"{shard}/3")], self.listed())
        for project, shard, status in ("large", 1, 1), ("small", 1, 0), ("small", 2, 0):
            self.hag("run", "a.hag", "--project", project, "--shard", f"{shard}/2", "--json", f"parts/{project}{shard}.json", status=status)
        self.assertIn("shard 2/2 of large is missing", self.hag("report", "parts").stderr)
        self.hag("run", "a.hag", "--project", "large", "--shard", "2/2", "--json", "parts/large2.json")
        merged = self.hag("report", "parts").stderr
        self.assertIn("1 failed, 3 passed", merged)
        self.assertNotIn("warning", merged)

    def test_a_flag_or_variable_cannot_make_them_alike(self):
        self.settings({"a": {"base_url": "http://a.invalid", "timeout": "1s", "params": {"size": 1}}, "b": {"device": "Pixel 7"}})
        for arguments, env, complaint in [
            ([], {"HAG_BASE_URL": "http://b.invalid"}, "HAG_BASE_URL overrides `base_url` of the project `a`"),
            (["--viewport", "800x600"], {}, "--viewport overrides `device` of the project `b`"),
            (["--param", "size=2"], {}, "overrides the param `size` of the project `a`"),
            (["--heal", "--write"], {}, "one project"),
        ]:
            self.assertIn(complaint, self.hag("run", "a.hag", *arguments, env=env, status=2).stderr)
        self.assertEqual(self.hag("run", "a.hag", "--timeout", "3s", "--param", "plan=gift").stdout, "gift 1\ngift 0\n")
        alone = self.hag("run", "a.hag", "--project", "a", env={"HAG_PARAM_SIZE": "2"})
        self.assertEqual(alone.stdout, "none 2\n")
        self.assertIn("warning: the command line or the environment overrides the param `size`", alone.stderr)

    def test_mistakes(self):
        self.assertIn("did you mean `large`?", self.hag("run", "a.hag", "--project", "larg", status=2).stderr)
        self.assertIn('no project ""', self.hag("run", "a.hag", "--project", "", status=2).stderr)
        self.assertIn("only `hag run`", self.hag("doctor", "--project", "small,large", status=2).stderr)
        for projects, complaint in [
            ({"a": {"mcpServers": {}}}, "hag.json:5:7: `mcpServers` cannot differ by project"),
            ({"a": {"devise": "Pixel 7"}}, "hag.json:5:7: unknown key `devise`"),
            ({"a": {}, "b": {"timeout": 5}}, "hag.json:6:7: `timeout` needs a duration"),
            ({"a": {"device": "Abacus"}}, "hag.json:5:7: `device`"),
            ({"a": {"tags": [1]}}, "`tags` needs a list of words"),
            ({"a": []}, "a project needs an object"),
            ({"../up": {}}, "cannot be named"),
            ({"a": {}, "A": {}}, "two projects are named `a`"),
        ]:
            self.settings(projects)
            self.assertIn(complaint, self.hag("check", "a.hag", status=2).stderr)
        self.settings({"a": {"params": {"plan": 7, "sise": 1}}})
        done = self.hag("run", "a.hag", status=2)
        self.assertIn("the param `plan` must be text", done.stderr)
        self.assertIn("`sise`, which no script has; did you mean `size`?", done.stderr)

    def test_one_does_not_take_the_others_checkpoint_for_its_own(self):
        done = self.run_script('parallel for n in [1] using {checkpoint: "done"} { print n }', status=2)
        self.assertEqual(done.stdout, "1\n")
        self.assertIn("--project", done.stderr)
