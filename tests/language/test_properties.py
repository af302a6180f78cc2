"""Seeded properties of values: what is read is right or is refused, and what is written comes back.

HAG_SEED tries other cases.
"""

import csv
import io
import json
import os
import random
import re
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

from support import HagTest, intl

SEED = int(os.environ.get("HAG_SEED", 1))
CHARACTERS = [*"ab1 \t\r\n\"',;|=+-@\\/.<é", "\u00a0", "\u2028", "😀", "＝", "sep="]


class Properties(HagTest):
    def setUp(self):
        super().setUp()
        self.chance = random.Random(SEED)

    def output(self, script, given, **options):
        self.write("given.json", json.dumps(given))
        return json.loads(self.run_script('let given = read_json("given.json")\n' + script, "--quiet", **options).stdout)

    def text(self):
        return "".join(self.chance.choices(CHARACTERS, k=self.chance.choice([0, 1, 1, 2, 3, 6])))

    def test_numbers_that_intl_writes_are_read_rightly_or_refused(self):
        samples = intl.numbers(self, SEED)
        wrong, read = [], 0
        for sample, (guessed, located) in zip(samples, intl.read_numbers(self, samples)):
            # With no locale, the manual gives "1,299" and "1.299" the meaning that they have in English.
            if re.search(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])", sample["text"]) and guessed and (
                    1000 in (round(guessed / sample["right"]), round(sample["right"] / guessed))):
                guessed = None
            wrong += [(sample["locale"], sample["text"], got) for got in (guessed, located) if got not in (None, sample["right"])]
            read += located is not None
        self.assertEqual(wrong, [])
        self.assertGreater(read / sum("notation" not in sample["options"] for sample in samples), 0.9)

    def test_times_that_intl_writes_are_read_rightly_or_refused(self):
        samples = intl.times(self, SEED)
        found = self.output("""
            fn read(sample) {
              try { return parse_time(sample.text, null, sample.options.timeZone) } catch { return null }
            }
            output given map read(it)
            """, samples)
        wrong, refused = [], []
        for sample, got in zip(samples, found):
            moment, options = datetime.fromtimestamp(sample["moment"] / 1000, timezone.utc), sample["options"]
            right = (moment.strftime("%FT%T.000Z") if "timeStyle" in options
                     else moment.astimezone(ZoneInfo(options["timeZone"])).strftime("%F"))
            if got not in (None, right):
                wrong.append((sample["locale"], sample["text"], got))
            if got is None and sample["locale"].startswith("en") and options["dateStyle"] != "short":
                refused.append(sample["text"])
        self.assertEqual(wrong, [])
        self.assertLess(len(refused), 3, refused)  # An hour that the clocks repeat is refused.

    def test_a_time_is_read_as_it_was_written(self):
        formats = ["%F %T %Z", "%-d %B %Y, %-I:%M:%S %p %z", "%Y-%j %k:%M:%S%Ez", "%G-W%V-%u %T %z", "%c %Z", "%s",
                   "%Y%m%d%H%M%S%z", "%a %e %b %y %l:%M:%S%P %Z", "%Y %U %w %T %z"]
        cases = [[datetime.fromtimestamp(self.chance.randrange(10 ** 9, 2 * 10 ** 9), timezone.utc).strftime("%FT%T.000Z"), form,
                  self.chance.choice(["UTC", "America/Chicago", "Asia/Kolkata", "Europe/Dublin", "America/Sao_Paulo"])]
                 for form in formats * 40]
        found = self.output("output given map parse_time(format_time(it[0], it[1], it[2]), it[1], it[2])", cases)
        self.assertEqual(found, [case[0] for case in cases])

    def json_value(self, depth):
        chance = self.chance
        kinds = [self.text, lambda: chance.choice([None, True, False]), lambda: chance.uniform(-1, 1) * 10 ** chance.randint(-30, 14),
                 lambda: chance.choice([1, -1]) * (2 ** chance.choice([0, 31, 53, 63, 64, 100]) + chance.randint(-2, 2)),
                 lambda: [self.json_value(depth - 1) for _ in range(chance.randint(0, 4))],
                 lambda: {self.text(): self.json_value(depth - 1) for _ in range(chance.randint(0, 4))}]
        return chance.choice(kinds if depth else kinds[:4])()

    def test_json_comes_back(self):
        values = [self.json_value(4) for _ in range(500)]
        found = self.output('write_json("out.json", given)\noutput parse_json(to_json(read_json("out.json")))', values)
        self.assertEqual(found, values)
        self.assertEqual(json.loads((self.folder / "out.json").read_text(encoding="utf-8")), values)

    def test_csv_comes_back_and_has_no_formula(self):
        tables = []
        for _ in range(200):
            names = {self.text().strip() or "name" for _ in range(self.chance.randint(1, 3))}
            tables.append([{name: self.text() for name in sorted(names)} for _ in range(self.chance.randint(1, 5))])
        found = self.output("""
            fn through(rows) {
              write_csv("out.csv", rows)
              return [read_csv("out.csv"), read_text("out.csv")]
            }
            output given map through(it)
            """, tables)
        for rows, (back, written) in zip(tables, found):
            self.assertEqual(back, rows, written)
            for cell in (cell for row in csv.reader(io.StringIO(written, newline="")) for cell in row):
                self.assertNotRegex(cell, r"^(?![-+]\d[\d.,]*$)[-=+@＝\t\r]")

    def test_a_pattern_means_the_same_in_the_page(self):
        pieces = [*r"a B é 1 . - \- \s \S \w \W \d \b ^ $ | * + ? +? {2} {1,} {,2} { } ] [a-c] [^a] [\s\-] [^\S] [\w-.] [+--] [[a]".split(),
                  *r"(a|é) (?:.) \p{L} \P{Lu} \p{Greek} [^\p{Ll}] \u00e9 \u{1f600} \xe9 \. \/ \# \_ 😀 [😀é] λ".split(), " ", "\\ "]
        refused = r"\A \z \pL [[:digit:]] (?i) (?=a) (?P<n>a) \x{e9} \Q \1 [^] \C a{01} ^*".split()
        letters = [*"aAbBéÉ1-.{}]/#_λ ", "😀"]
        cases = [["".join(self.chance.choices(pieces, k=self.chance.randint(1, 3))), self.chance.choice(["", "", "i", "s", "m"])]
                 for _ in range(250)]
        cases = [case for case in cases if not re.search(r"(^|[*+?}^$|]|\\[bB])([*+?]|\{\d)", case[0])
                 and not (case[1] == "i" and r"\P" in case[0])]
        texts = sorted({" ".join("".join(self.chance.choices(letters, k=self.chance.randint(1, 4))).split()) or "a" for _ in range(60)})
        found = self.output("""
            js "for (const text of texts) document.body.appendChild(document.createElement('p')).textContent = text" using {texts: given.texts}
            fn both(wanted) { return [len(given.texts where it matches wanted), count of css "p" containing wanted] }
            output given.cases map both(pattern(it[0], it[1]))
            """, {"cases": cases, "texts": texts})
        self.assertEqual([case for case, (here, there) in zip(cases, found) if here != there], [])
        self.assertGreater(sum(0 < here < len(texts) for here, _ in found), 40)
        self.write("refused.hag", "".join(f"print /{source}/\n" for source in refused))
        self.assertEqual(self.hag("check", "refused.hag", status=2).stderr.count("error: "), len(refused))

    def test_white_space_in_a_pattern_is_that_of_javascript(self):
        found = self.output(r"""
            let points = js "Array.from({length: 0x3100}, (_, at) => String.fromCodePoint(at)).concat('\\ufeff', '😀')"
            output [/\s/, /\S/, /[^\s]/, /[^\S]/] map agree(points, it)
            fn agree(points, wanted) {
              return (points where it matches wanted) == js "points.filter((one) => eval(source).test(one))" using {points: points, source: string(wanted)}
            }
            """, None)
        self.assertEqual(found, [True] * 4)
