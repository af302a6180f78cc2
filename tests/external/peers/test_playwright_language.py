"""The language's cases, its built-in functions and the examples, as Playwright tests."""

import itertools
import json
import re
import shutil

from codegen.targets.common import HERE, LANGUAGE_CASES, outcome_of, settings_of
from external.peers.test_playwright import PlaywrightTest
from language.parallel.common import ERROR_PAGES, Shop

DO_NOT_APPLY = {
    **dict.fromkeys(["meaning/no-model", "meaning/bodies"], "it needs a model"),
    **dict.fromkeys(["browser/secrets", "meaning/secrets", "meaning/lists"], "it prints parts of a secret, which `hag gen` refuses"),
    "meaning/no-silent-conversion": "TypeScript's compiler refuses its wrong types",
}
# These print the messages of errors, whose wording is not hag's.
WORDING = {"functions/times": (r"(?m)-> (?!\d{4}-).*", "-> refused"),
           "meaning/large-values": (r"(?m)^(the object|there is no item) .*", "no such field")}


class Language(PlaywrightTest):
    def test_the_cases_print_and_end_alike(self):
        cases = [case for case in LANGUAGE_CASES if f"{case.parent.name}/{case.stem}" not in DO_NOT_APPLY]
        cases.sort(key=lambda case: json.dumps(settings_of(case)))
        for rank, (self.settings, group) in enumerate(itertools.groupby(cases, settings_of)):
            specs = {f"{rank}_{case.parent.name}_{case.stem}.spec.ts": case for case in group}
            for spec, case in specs.items():
                shutil.copytree(case.parent, self.folder, dirs_exist_ok=True)
                self.hag("gen", case.name, "-o", spec)
            results, _ = self.play(status=None, only=f"{rank}_*")
            for spec, case in specs.items():
                with self.subTest(spec):
                    own = [result for result in results if result["file"] == spec]
                    printed, status = outcome_of(case)
                    shown = "".join(part["text"] for result in own for part in result["stdout"])
                    if rule := WORDING.get(f"{case.parent.name}/{case.stem}"):
                        shown, printed = re.sub(*rule, shown), re.sub(*rule, printed)
                    self.assertEqual(shown, printed)
                    self.assertEqual(all(result["status"] in ("passed", "skipped") for result in own), status == 0)

    def test_every_built_in_function(self):
        source = (HERE / "builtins.hag").read_text(encoding="utf-8")
        self.write("builtins.hag", source.replace("print error.message", "print 'failed'"))
        self.serve(self.folder)
        self.settings["HAG_BASE_URL"] = self.site.url
        self.hag("gen", "builtins.hag", "-o", "builtins.spec.ts")
        [result], printed = self.play(status=1)
        self.assertEqual(printed, self.hag("run", "builtins.hag", status=2, env=self.settings).stdout, result["error"])
        self.assertIn("expected a number, not a text", result["error"]["message"])

    def test_a_parallel_loop_takes_no_error_page_and_loses_no_row(self):
        shop = Shop(self.folder)
        self.addCleanup(shop.close)
        self.settings = {"HAG_BASE_URL": shop.url}
        tests = [ERROR_PAGES[0], 'parallel for n in [1, 2] { write_csv("one.csv", [{n: n}]) }',
                 'parallel for n in [1, 2] {\nwrite_text("${n - 1}.csv", "")\nappend_csv("1.csv", {n: n})\n}']
        self.write("jobs.hag", "".join(f'test "{at}" {{\n{test}\n}}\n' for at, test in enumerate(tests)))
        self.hag("gen", "jobs.hag", "-o", "jobs.spec.ts")
        results, printed = self.play(status=1)
        self.assertEqual(printed, ERROR_PAGES[1])
        self.assertIn("two items write one.csv", results[1]["error"]["message"])
        self.assertIn("has lost rows", results[2]["error"]["message"])

    def test_forms_that_are_rearranged(self):
        printed = self.open_forms()
        self.hag("gen", "forms.hag", "-o", "forms.spec.ts")
        self.assertEqual(self.play()[1], printed)

    def test_the_examples(self):
        printed = self.open_examples()
        for name in printed:
            self.hag("gen", f"{name}.hag", "-o", f"{name}.spec.ts")
        self.assertEqual(self.play()[1], "".join(printed.values()))

    def test_verdicts_on_a_virtual_list(self):
        rows = "".join(f"<div class=item style='height: 30px'>Item {n}</div>" for n in range(12))
        self.write("page.html", f"<div id=virtual style='height: 300px; overflow: auto'><div style='height: 9000px'>{rows}</div></div>"
                                f"<div id=plain>{rows}</div>")
        checks = ["print count of L", "expect count of L == 12 within 1s", "print text of L last", "for one in L { print 1 }",
                  'print count of (L containing "Item 3")', "print each L {name: text of it}"]
        tests = [check.replace("L", f'css "{box} .item"') for box in ("#plain", "#virtual") for check in checks]
        tests += ['print len(drawn(css "#virtual .item"))', 'let n = 0\nprint text of css "#plain .item" nth n']
        self.write("lists.hag", "".join(f'test "{at}" {{\nopen "page.html"\n{test}\n}}\n' for at, test in enumerate(tests)))
        self.hag("gen", "lists.hag", "-o", "lists.spec.ts")
        results, printed = self.play(status=1)
        self.assertEqual([result["status"] == "passed" for result in results], [True] * 6 + [False] * 6 + [True, False])
        self.assertEqual(printed, self.hag("run", "lists.hag", "--jobs", "1", status=2).stdout)

    def test_fields_orders_and_sessions(self):
        self.write("page.html", """<input id=short maxlength=4><input id=digits oninput="value = value.replace(/\\D/g, '')">
            <input id=word type=password><select id=tags multiple><option>a<option>b<option>c</select>
            <button onclick="setTimeout(() => (said.textContent = 'Done'), 1500)">Slow</button><p id=said>Waiting</p>""")
        tests = ['fill css "#short" with "123456"', 'fill css "#digits" with "abc"',
                 'fill css "#word" with env("WORD")\nprint value of css "#word"\nexpect value of css "#word" == "" within 200ms',
                 'select ["a", "c"] from css "#tags"\nprint value of css "#tags"',
                 'output [keys(merge({"2026": 5, "2025": 9}, {"1": 0})), parse_json(\'{"2": {"9": 1, "3": "a:"}, "1": 0}\')]',
                 'click button "Slow"\nprint text of css "#said"', 'sign_in()\nprint js "document.cookie"\nnew tab']
        self.write("more.hag", 'fn mark() { js "document.cookie = \'a=1\'" }\nfn sign_in() {\nsession "a" {\nopen "/page.html"\nmark()\n}\n}\n'
                   + "".join(f'test "{at}" {{\nopen "/page.html"\n{test}\n}}\n' for at, test in enumerate(tests)))
        self.serve(self.folder)
        self.settings = {"WORD": "Zx9-hunter22", "HAG_BASE_URL": self.site.url}
        self.hag("gen", "more.hag", "-o", "more.spec.ts")
        results, printed = self.play(status=1)
        self.assertEqual([result["status"] == "passed" for result in results], [False] * 3 + [True] * 4)
        self.assertEqual(printed, '***\na, c\n[["2026","2025","1"],{"2":{"9":1,"3":"a:"},"1":0}]\nDone\na=1\n')
        self.assertEqual(printed, self.hag("run", "more.hag", "--jobs", "1", status=1, env=self.settings).stdout)
        self.assertNotIn("hunter", json.dumps([result["errors"] for result in results]))

    def test_a_long_part_of_a_secret_that_a_page_shows(self):
        self.write("page.html", "<p>key sk-4f9a1c77e02b58d3…</p><b>https://hooks.example.test/T0/9f8e7d6c5b4a3928</b>")
        self.write("parts.hag", 'secret key\nsecret hook\nopen "page.html"\nprint text of css "p"\nprint text of css "b"')
        self.settings = {"HAG_SECRET_KEY": "sk-4f9a1c77e02b58d3a6ee91", "HAG_SECRET_HOOK": "https://hooks.example.test/T0/9f8e7d6c5b4a39281706"}
        self.hag("gen", "parts.hag", "-o", "parts.spec.ts")
        self.assertEqual(self.play()[1], "key ***…\nhttps://hooks.example.test***\n")

    def test_a_secret_is_not_printed_written_or_sent_to_a_stranger(self):
        self.serve(self.folder)
        self.write("address.txt", self.site.url)
        self.hag("gen", HERE / "secrets.hag", "-o", "secrets.spec.ts")
        for mistake, message in ("write", "may not be written"), ("name", "may not be written"), ("host", "may not be sent"):
            self.settings = {"HAG_SECRET_PASSWORD": "hunter2 (é)", "HAG_PARAM_MISTAKE": mistake}
            [result], printed = self.play(status=1)
            self.assertEqual(printed, "Basic ***, ***, PLAIN\n")
            self.assertIn(message, result["error"]["message"])
        self.assertEqual(self.site.requests, [])
        self.assertFalse((self.folder / "kept.json").exists())

    def test_a_failed_test_shows_and_saves_no_secret(self):
        self.write("page.html", "<input id=open type=password><input id=shut disabled><p>hunt the red fox</p>")
        failures = ['fill css "#shut" with password within 300ms', 'expect value of css "#open" == "hunt" within 300ms',
                    'expect text of css "p" == password within 300ms', 'click button "Absent" within 300ms']
        start = 'open "page.html"\nfill css "#open" with password\n'
        self.write("tests.hag", "secret password\n" + "".join(f'test "{at}" {{\n{start}{step}\n}}\n' for at, step in enumerate(failures)))
        self.write("before.hag", f'secret password\n{start}{failures[0]}\ntest "after it" {{ print 1 }}\n')
        for name in "tests", "before":
            self.hag("gen", f"{name}.hag", "-o", f"{name}.spec.ts")
        self.settings = {"HAG_SECRET_PASSWORD": "hunt-zq81-vx47"}
        results, _ = self.play(status=1)
        self.assertEqual([result["status"] for result in results], ["failed"] * 5)
        errors = [json.dumps([result["error"], result["errors"]]) for result in results]
        saved = [path.read_text(encoding="utf-8") for path in self.folder.glob("test-results/*/*")]
        self.assertIn("***", errors[2])
        self.assertEqual(len(saved), 5)
        for text in errors + saved:
            self.assertNotRegex(text, "zq81|vx47")
