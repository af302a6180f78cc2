"""The `number` of Playwright's output, held to the language's."""

import json
import random
import re
import subprocess

from codegen.targets.common import HERE
from support import HagTest, intl

ROOT = HERE.parents[2]


class Numbers(HagTest):
    def test_it_gives_and_refuses_the_same(self):
        helpers = (ROOT / "codegen/emit/playwright/helpers.ts.in").read_text(encoding="utf-8")
        source = subprocess.run(["esbuild", "--loader=ts"], input=re.search(r"(?s)//@ decimalMark.*?//@ number.*?\n}\n", helpers)[0],
                                capture_output=True, encoding="utf-8", check=True).stdout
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
