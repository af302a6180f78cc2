"""What `hag gen` says of a script that a target cannot hold, and of flags that do not go together."""

import json
import re

from codegen.targets.common import CHECKOUT, HERE, TargetTest


class Refusals(TargetTest):
    def refusal(self, source, target):
        self.write("script.hag", source)
        done = self.hag("gen", "script.hag", "--to", target, "-o", "out", status=2)
        self.assertFalse((self.folder / "out").exists())
        return done.stderr

    def test_each_is_named_once_with_its_own_line_and_none_is_hidden(self):
        self.write("lib.hag", 'fn fine() { return ask "3" }')
        lines = ['import "lib.hag"', 'import "std/forms"', 'before each { print ask "5" }',
                 *(f'test "{n}" {{ print [ask "7", fine()] }}' for n in range(12))]
        said = self.refusal("\n".join(lines), "playwright")
        self.assertEqual(re.findall(r"(\w+\.hag:\d+): `ask`, which needs a model, has no equivalent in Playwright\n", said),
                         ["lib.hag:1", *(f"script.hag:{n}" for n in range(3, 16))])

    def test_a_variable_of_an_import_is_not_taken_for_the_scripts_own(self):
        self.write("lib.hag", "let limit = 3\nfn most() { return limit }")
        self.assertIn("lib.hag:2: `limit (which an import never sets)`", self.refusal('import "lib.hag"\nlet limit = 1\nprint most() + limit', "cpp"))

    def test_a_part_of_a_secret_that_would_be_shown(self):
        safe = ["secret pin", "fn first(text) { return text[0] }", 'let user = {name: "Ada", pin: pin}', 'print [user.name, upper(pin), len(pin) > 3]',
                'fill label "Code" with totp(pin)', 'for digit in split(pin, "") { press digit }']
        leaking = ["print len(pin)", "output {start: first(pin)}", 'print split(pin, "") map "${it}!"', 'write_json("a.json", [number(pin)])',
                   'print js "p.length" using {p: pin}', 'for letter in split(user.pin, "") { fail letter }']
        for target, lines in ("cpp", [13]), ("playwright", range(7, 14)):
            said = self.refusal("\n".join([*safe, *leaking, "print [css (pin[0])]"]), target)
            self.assertEqual(re.findall(r"script.hag:(\d+): hiding a part of a secret", said), [str(line) for line in lines])

    def test_playwright_keeps_no_part_of_a_secret_in_a_checkpoint(self):
        loops = ['parallel for n in split(pin, "") using {checkpoint: "a"} { press n }', 'let first = pin[0]',
                 'let all_ = parallel for n in [1] using {checkpoint: "b"} { return pin[n] }',
                 'parallel for n in [1] using {checkpoint: "c"} { press (first) }']
        said = self.refusal("\n".join(["secret pin", *loops]), "playwright")
        self.assertEqual(re.findall(r"script.hag:(\d+): hiding a part of a secret", said), ["2", "4", "5"])

    def test_playwright_has_no_model(self):
        self.assertIn("script.hag:2: `ask`, which needs a model, has no equivalent in Playwright",
                      self.refusal('open "/"\nexpect ask "it is fine"', "playwright"))
        steps = [{"stepIndex": 3, "actionType": "extract", "instruction": "The sum"}]
        self.write("cache.json", json.dumps({"taskId": "1", "steps": steps}))
        self.assertIn("step 3: `extract`, which needs a model,", self.hag("gen", "cache.json", "-o", "a.ts", status=2).stderr)

    def test_a_body_for_some_values_only_is_not_taken_for_all(self):
        self.write("script.hag", 'param who = "Ada"\nai "delete ${who}"')
        self.write("script.hag.lock", 'version 2\n\nai "delete ${who}"\n  @only {"who": "Ada"}\n  click css "#ada"\n')
        done = self.hag("gen", "script.hag", "--to", "cpp")
        self.assertIn('agent.ai(page, "delete " + who)', done.stdout)
        self.assertNotIn("#ada", done.stdout)
        self.assertIn("script.hag:2: `ai` has no body that holds for any values", done.stderr)

    def test_a_broken_script_gets_its_own_error(self):
        self.assertIn("script.hag:1:7", self.refusal("print nothing", "cpp"))

    def test_flags_that_would_do_nothing(self):
        self.write("script.hag", 'open "/"')
        for arguments, message in [(["script.hag"], "is a script already"),
                                   (["script.hag", "--to", "cpp", "--verify"], "--verify is for recordings"),
                                   ([CHECKOUT, "--param", "base=x"], "--param has no effect without --verify")]:
            self.assertIn(message, self.hag("gen", *arguments, status=2).stderr)

    def test_output_is_the_same_each_time_and_its_lines_fit(self):
        for target in "cpp", "catch2", "playwright":
            first, second = (self.hag("gen", HERE / "tour/tour.hag", "--to", target).stdout for _ in range(2))
            self.assertEqual(first, second)
            self.assertNotRegex(first, r"(?m)[ \t]$|\n\n\n|^(?!.*\(\(\)=>)[^`\n]{141}")
