"""The numbers and patterns of Playwright's output, held to the language's."""

import json
import random
import re
import subprocess

from codegen.targets.common import HERE
from support import HagTest, intl

ROOT = HERE.parents[2]
STAND_INS = """
    const printed = [], console = {log: (line) => printed.push(JSON.parse(line))}, process = {env: {}}, ignore = () => {};
    const baseExpect = {configure: ignore}, page = {isClosed: () => true};
    const test = Object.assign((_, body) => body({page}), {use: ignore, beforeEach: ignore, describe: {configure: ignore}});
"""


class Values(HagTest):
    def generated(self, script):
        """As JavaScript that runs the test at once, and leaves what it outputs in `printed`."""
        self.write("script.hag", script)
        source = self.hag("gen", "script.hag", "--to", "playwright").stdout
        source = re.sub(r"(?m)^import .*", "", source)
        return STAND_INS + subprocess.run(["esbuild", "--loader=ts"], input=source, capture_output=True, encoding="utf-8", check=True).stdout

    def test_functions_of_one_name_stay_apart(self):
        self.write("lib.hag", "fn _id() { return 1 }\nfn first_id() { return _id() }")
        self.write("script.hag", 'import "lib.hag"\nfn _id() { return 2 }\noutput [first_id(), _id(), _id()]')
        source = self.hag("gen", "script.hag", "--to", "playwright").stdout
        self.assertEqual(len(set(re.findall(r"function (_id\w*)\(", source))), 2)

    def test_a_pattern_gives_the_same_whether_it_is_written_or_computed(self):
        texts = ["a\r\nb 👍-é", "αβ 'x' >> {1}", "a1b22c", ""]
        sources = [("a.", ""), ("^b|a$", "m"), ("(.)-", ""), (r"\p{Greek}+", ""), (r"\p{L}\-?", "i"), (r"\u{1f44d}", ""), ("[^a-z]", ""),
                   (r"(\d)(\d)?", ""), ("x*", ""), (r"\'.\' >> {", ""), ("1}", ""), (r"[.$^\]]", "m"), ("a.+b", "s")]
        script = """fn show(text, wanted) { output [text matches wanted, split(text, wanted), replace(text, wanted, "<$10$2$&>")] }\n"""
        script += f"for text in {json.dumps(texts, ensure_ascii=False)} {{\n"
        script += "".join(f"show(text, /{source}/{flags})\nshow(text, pattern({json.dumps(source)}, '{flags}'))\n" for source, flags in sources) + "}"
        ours = [json.loads(line) for line in self.run_script(script).stdout.splitlines()]
        self.assertEqual(len(ours), 2 * len(texts) * len(sources))
        self.assertEqual(intl.in_browser(self, self.generated(script) + "new Promise((done) => setTimeout(done, 0, printed))", []), ours)

    def test_a_glob_matches_what_it_does_in_a_script(self):
        self.write("script.hag", 'switch tab "*"')
        source = re.search(r"(?s)function globPattern.*?\n}", self.hag("gen", "script.hag", "--to", "playwright").stdout)[0]
        code = subprocess.run(["esbuild", "--loader=ts"], input=source, capture_output=True, encoding="utf-8", check=True).stdout + """
            ["**/api/*.{js,css}", "*.example.com", "/api"].map((glob) => cases.map((url) => globPattern(glob, "i")?.test(url) ?? null))"""
        cases = ["http://a.test/v1/api/app.js?v=2", "http://a.test/api/x/app.js", "https://WWW.example.com/"]
        self.assertEqual(intl.in_browser(self, code, cases), [[True, False, False], [False, False, True], [None] * 3])

    def test_number_gives_and_refuses_the_same(self):
        source = self.generated('output number("1")')
        listed = (ROOT / "tests/language/cases/functions/number-locales.hag").read_text(encoding="utf-8")
        samples = intl.numbers(self, 2) + [{"text": text, "locale": "de"} for text in re.findall(r'"([^"\\\n]*)"', listed)]
        pieces = [*"0 1 12 299 500 , , . . - − – ' ’ $ € USD R$ Rs k bn m e e3 ５ ．".split(), " ", "\u00a0", "\n"]
        chance = random.Random(1)
        samples += [{"text": "".join(chance.choices(pieces, k=chance.randint(1, 6))), "locale": "en"} for _ in range(3000)]
        code = source + """
            const read = (...given) => { try { return number(...given) } catch { return null } };
            cases.map(({text, locale}) => [read(text), read(text, locale)])"""
        pairs = zip(samples, intl.in_browser(self, code, samples), intl.read_numbers(self, samples))
        self.assertEqual([json.dumps(pair, ensure_ascii=False) for pair in pairs if pair[1] != pair[2]], [])
