"""Built-in functions and operators in generated C++, which links those that scripts run."""

import re
import shutil

from codegen.targets.common import HERE, TargetTest, program

REFERENCE = HERE.parents[2] / "docs/reference/functions.md"


class Builtins(TargetTest):
    def test_a_program_prints_what_its_script_does_and_ends_alike(self):
        shutil.copy(HERE / "builtins.hag", self.folder)
        self.serve(self.folder)
        settings = {"HAG_PARAM_BASE": self.site.url, "HAG_BASE_URL": self.site.url}
        # The program goes first, so that it cannot read the files that the script wrote.
        built = self.execute(*program("targets/builtins"), status=2, env=settings)
        script = self.hag("run", "builtins.hag", status=2, env=settings)
        self.assertEqual(built.stdout, script.stdout)
        for said in built.stderr, script.stderr:
            self.assertIn('`==` cannot take the number 1 and the text "1"', said)

    def test_that_script_calls_every_function(self):
        table = REFERENCE.read_text(encoding="utf-8").split("\n## ")[0]
        documented = set(re.findall(r"(?m)^\| `(\w+)\(", table))
        source = self.hag("gen", HERE / "builtins.hag", "--to", "cpp").stdout
        self.assertIn("len", documented)
        self.assertEqual(set(re.findall(r"\b(?:fn::|hag::(?=playwright))(\w+)\(", source)), documented)

    def test_a_secret_and_what_is_made_from_it_reach_no_output_or_file(self):
        settings = {"HAG_SECRET_PASSWORD": "hunter2"}
        done = self.execute(*program("targets/secrets"), status=2, env=settings)
        # What is left of the Base64 stands for "ada:" alone.
        self.assertEqual(done.stdout, "Basic YWRhO***, ***, PLAIN\n")
        self.assertIn("`write_json` cannot write a secret", done.stderr)
        done = self.execute(*program("targets/secrets"), status=2, env=settings | {"HAG_PARAM_MISTAKE": "name"})
        self.assertIn("`write_json` cannot write a secret", done.stderr)
        self.assertFalse((self.folder / "kept.json").exists())
        done = self.execute(*program("targets/secrets"), status=1, env=settings | {"HAG_PARAM_MISTAKE": "field"})
        self.assertIn('{password: "***"} has no field `passwd`', done.stderr)

    def test_a_secret_goes_to_no_host_that_the_user_did_not_write_down(self):
        self.serve(self.folder)
        self.write("address.txt", self.site.url)
        done = self.execute(*program("targets/secrets"), status=2, env={"HAG_SECRET_PASSWORD": "hunter2", "HAG_PARAM_MISTAKE": "host"})
        self.assertIn("a secret may not be sent to", done.stderr)
        self.assertEqual(self.site.requests, [])

    def test_a_check_does_not_repeat_a_request_that_acts(self):
        self.write("script.hag", 'expect http_post("/a").body == page.title\nexpect http_get("/b").body == "done"')
        source = self.hag("gen", "script.hag", "--to", "cpp").stdout
        self.assertEqual(re.findall(r'page\.expect\(R?"\(?(\w+)', source), ["http_get"])

    def test_a_step_that_no_method_takes_is_performed(self):
        source = self.hag("gen", HERE / "builtins.hag", "--to", "cpp").stdout
        self.assertIn('page.perform({"wait", {1ms}, {.within = 20s}})', source)
