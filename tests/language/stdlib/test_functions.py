"""The functions that need no browser and no server."""

import base64
import csv
import datetime
import json
import re
import uuid

from support import HagTest


class Functions(HagTest):
    def values(self, expressions, **options):
        done = self.run_script("".join(f"output {one}\n" for one in expressions), **options)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def gives(self, cases, zone="UTC"):
        self.assertEqual(dict(zip(cases, self.values(cases, env={"TZ": zone}))), cases)

    def refuses(self, cases):
        for expression, (status, words) in cases.items():
            with self.subTest(expression):
                self.assertIn(words, self.run_script(f"output {expression}", status=status).stderr)

    def test_rounding(self):
        self.gives({
            "[round(2.5), round(-2.5), round(2.4), round(1234.5, -2), round(1e300, 2)]": [3, -3, 2, 1200, 1e300],
            "[round(1.005, 2), round(0.1 + 0.2, 2), round(19.99 * 3, 2)]": [1.01, 0.3, 59.97],
            "[floor(-1.5), ceil(1.2), abs(-3), string(round(-0.2)), string(ceil(-0.2))]": [-2, 2, 3, "0", "0"],
            "[fixed(3.5, 2), fixed(2.675, 2), fixed(-0.001, 2), fixed(7.5, 0)]": ["3.50", "2.68", "0.00", "8"],
        })
        self.refuses({"round(1, 0.5)": (2, "a whole number"), "fixed(1, -1)": (2, "from 0 to 15")})

    def test_lists(self):
        self.gives({
            '[min([3, 1, 2]), max([3, 1, 2]), min(4, 2), max("a", "b"), max([1s, 2m])]': [1, 3, 2, "b", 120000],
            'min([{n: 2}, {n: 1, is_first: true}, {n: 1}], "n")': {"n": 1, "is_first": True},
            'unique([1, "1", 1, [1], [1], null, null, {a: 1}, {a: 1}])': [1, "1", [1], None, {"a": 1}],
            'unique([{id: 1, v: 1}, {id: 1, v: 2}], "id")': [{"id": 1, "v": 1}],
            "len(unique(range(200000) + range(200000)))": 200000,
            "[slice([1, 2, 3], 1), slice([1, 2, 3], -2, -1), slice([1, 2], 5), slice([1, 2], 2, 1)]": [[2, 3], [2], [], []],
            'slice("née 🙂", 1, 5)': "ée 🙂",
            "reverse([1, 2, 3])": [3, 2, 1],
        })
        self.refuses({"min([])": (1, "an empty list has no `min`"), 'max([1, "a"])': (2, "items of one type"),
                      "slice([1], 0.5)": (2, "a whole number")})

    def test_objects_and_types(self):
        self.gives({
            "values({a: 1, b: 2})": [1, 2],
            "to_json(merge({a: 1, b: 2}, {a: 3, c: 4}))": '{"a":3,"b":2,"c":4}',
            'to_object(["a b", "c"], [1, 2])': {"a b": 1, "c": 2},
            'join([type_of(null), type_of(1), type_of(""), type_of([]), type_of(1s), type_of(/a/)], " ")':
                "null number text list duration pattern",
            '"AB" matches pattern("^a" + "b", "i")': True,
        })
        self.refuses({'to_object(["a"], [])': (1, "1 names for 0 values"), 'pattern("(")': (2, "pattern")})

    def test_json_and_base64(self):
        self.gives({
            """parse_json('{"a": [1, null, "\\u00e9"]}')""": {"a": [1, None, "é"]},
            'to_json({a: ["x\\""]})': '{"a":["x\\""]}',
            "to_json([1], 2)": "[\n  1\n]",
            'base64_encode("ada:é")': base64.b64encode("ada:é".encode()).decode(),
            '[base64_decode("Pz8_Pg"), base64_decode("YQ=="), base64_decode("")]': ["???>", "a", ""],
        })
        self.refuses({'parse_json("<html>")': (1, 'cannot read JSON from "<html>"'), 'base64_decode("a")': (1, "not Base64")})

    def test_a_repeated_name_in_json_keeps_its_first_place_and_last_value(self):
        for size in 1, 15, 16, 40:
            text = "{" + "".join(f'"k{n}":{n},' for n in range(size)) + '"k0":"last"}'
            self.gives({f"to_json(parse_json('{text}'))": json.dumps(json.loads(text), separators=(",", ":"))})

    def test_json_escapes_names_and_texts(self):
        given = {f"a{chr(code)}b": f"{chr(code)}c" for code in [*range(1, 128), 0xe9, 0x1f642]}
        self.write("given.json", json.dumps(given))
        self.gives({'to_json(read_json("given.json"))': json.dumps(given, ensure_ascii=False, separators=(",", ":"))})

    def test_urls(self):
        self.gives({
            'parse_url("HTTPS://Shop.example:8443/a b?q=red+lamp&q=2&x=%26&bare#top")': {
                "scheme": "https", "host": "shop.example", "port": 8443, "origin": "https://shop.example:8443",
                "path": "/a%20b", "query": {"q": "red lamp", "x": "&", "bare": ""}, "fragment": "top"},
            'resolve_url("http://a.test/x/y?q", "../z#1")': "http://a.test/z#1",
            'with_query("/s?q=old&keep=%7e&gone=1#f", {q: "a&b=c", gone: null, n: [1, 2]})': "/s?keep=%7e&q=a%26b%3Dc&n=1&n=2#f",
            'with_query("http://a.test/?a=1", {a: null})': "http://a.test/",
            'url_decode(url_encode("é +/"))': "é +/",
        })
        self.refuses({'parse_url("/cart")': (1, "is not a whole URL")})

    def test_reading_dates(self):
        self.gives({
            'parse_time("2026-03-01")': "2026-03-01",
            'parse_time("Sunday, March 1st, 2026")': "2026-03-01",
            'parse_time("26 Sept 2026")': "2026-09-26",
            'parse_time("1 Mar. 2026 at 2:05 pm")': "2026-03-01T13:05:00.000Z",
            'parse_time("Sun, 01 Mar 2026 14:30:00 GMT")': "2026-03-01T14:30:00.000Z",
            'parse_time("2026-03-01T14:30:00.25-05:00")': "2026-03-01T19:30:00.250Z",
            'parse_time("2026-07-01 12:00")': "2026-07-01T10:00:00.000Z",
            'parse_time("2026-07-01 12:00", null, "Asia/Tokyo")': "2026-07-01T03:00:00.000Z",
            'parse_time("01/02/2026", "%d/%m/%Y")': "2026-02-01",
            'parse_time("1772375400", "%s")': "2026-03-01T14:30:00.000Z",
        }, zone="Europe/Paris")
        self.refuses({'parse_time("01/02/2026")': (1, "say how it is written"), 'parse_time("2026-02-30")': (1, "cannot read"),
                      'parse_time("01/02/03")': (1, "cannot read"), 'today("Mars/Olympus")': (2, "no time zone"),
                      'today("/etc/localtime")': (2, "no time zone"), 'format_time(now(), "YYYY-MM-DD")': (2, "strftime")})

    def test_writing_and_moving_dates(self):
        self.gives({
            'format_time("2026-03-01T23:30:00Z", "%a %-d %B %Y %H:%M", "Asia/Tokyo")': "Mon 2 March 2026 08:30",
            'format_time("2026-03-01", "%m/%d/%Y")': "03/01/2026",
            'add_time("2024-01-31", {months: 1})': "2024-02-29",
            'add_time("2024-02-29", {years: -1, weeks: 1, days: 1})': "2023-03-08",
            # The clocks go forward in that night.
            'add_time("2026-03-07 12:00", {days: 1})': "2026-03-08T16:00:00.000Z",
            'add_time("2026-03-07 12:00", 24h)': "2026-03-08T17:00:00.000Z",
            'add_time("2026-01-01", {hours: 1, minutes: 2, seconds: 3})': "2026-01-01T06:02:03.000Z",
            'time_between("2026-03-07", "2028-03-09") / 24h': 733,
            'time_between("2026-03-01T10:00:00Z", "2026-03-01T09:59:00Z")': -60000,
        }, zone="America/New_York")
        self.refuses({"add_time(today(), {day: 1})": (2, "did you mean `days`")})

    def test_the_present(self):
        before = datetime.datetime.now(datetime.timezone.utc)
        now, east, west = self.values(["now()", 'today("Etc/GMT-14")', 'today("Etc/GMT+12")'])
        self.assertLess(abs(datetime.datetime.fromisoformat(now) - before).total_seconds(), 120)
        self.assertIn((datetime.date.fromisoformat(east) - datetime.date.fromisoformat(west)).days, (1, 2))

    def test_one_time_codes_match_rfc_6238(self):
        def key(size):
            return base64.b32encode((b"1234567890" * 7)[:size]).decode()

        early, late = 'time: "1970-01-01T00:00:59Z"', 'time: "2603-10-11T11:33:20Z"'
        self.gives({
            f'totp("{key(20)}", {{{early}, digits: 8}})': "94287082",
            f'totp("{key(20)}", {{time: "2005-03-18T01:58:29Z"}})': "081804",
            f'totp("{key(32)}", {{{late}, digits: 8, algorithm: "SHA256"}})': "77737706",
            f'totp("otpauth://totp/Shop:ada?secret={key(64)}&algorithm=SHA512&digits=8", {{{early}}})': "90693936",
            f'totp("{" ".join(re.findall("....", key(20).lower()))}", {{time: "1970-01-01T00:01:59Z", period: 1m}})': "287082",
            f'totp("{key(20)}") matches /^\\d{{6}}$/': True,
        })

    def test_a_code_from_a_secret_is_secret(self):
        source = "secret key\nprint totp(key)\nprint type_of(key)\nprint totp(key + \"1\")"
        done = self.run_script(source, env={"HAG_SECRET_KEY": "JBSWY3DPEHPK3PXP"}, status=1)
        self.assertEqual(done.stdout, "***\ntext\n")
        self.assertIn("not Base32", done.stderr)
        self.assertNotIn("JBSWY3DP", done.stderr)

    def test_unique_data(self):
        expressions = ["uuid()", 'unique_id("user-")', "unique_email()", 'unique_email("ada@shop.test")']
        one, other = self.values(expressions), self.values(expressions)
        self.assertTrue(all(mine != theirs for mine, theirs in zip(one, other)))
        self.assertEqual(uuid.UUID(one[0]).version, 4)
        self.assertRegex(" ".join(one[1:]), r"^user-[a-z]\w{11} \w{12}@example\.com ada\+\w{12}@shop\.test$")
        self.assertEqual(set(self.values(["random_integer(-1, 1)"] * 100)), {-1, 0, 1})

    def test_csv_as_spreadsheets_save_it(self):
        text = 'name{0}note\r\nCafé{0}"a{0} ""b""\r\nc"\r\n{0}\r\n'
        for encoding, separator, argument in (("utf-8-sig", ",", ""), ("utf-16", "\t", ""), ("cp1252", ";", ', "windows-1252"')):
            with self.subTest(encoding):
                (self.folder / "rows.csv").write_bytes(text.format(separator).encode(encoding))
                self.gives({f'read_csv("rows.csv"{argument})': [{"name": "Café", "note": f'a{separator} "b"\nc'}]})
        self.refuses({'read_csv("rows.csv")': (1, 'such as "windows-1252"'), 'read_text("rows.csv", "elvish")': (2, "no encoding")})

    def test_a_separator_is_the_one_that_fits_every_row_or_is_named(self):
        self.write("tie.csv", "Name;Betrag, EUR\nAda;5,00\n")
        self.write("wide.csv", "Name;Betrag, EUR, netto\nAda;5,00\n")
        self.gives({'read_csv("tie.csv", "utf-8", ";")': [{"Name": "Ada", "Betrag, EUR": "5,00"}],
                    'read_csv("wide.csv")': [{"Name": "Ada", "Betrag, EUR, netto": "5,00"}]})
        self.refuses({'read_csv("tie.csv")': (1, "name the separator"), 'read_csv("tie.csv", "utf-8", "; ")': (2, "one ASCII character")})

    def test_what_would_come_out_wrong_is_refused(self):
        numbers = ["R$ 50,00 D", "100.00 OD", "£100.00 overdrawn", "<1,234.00>", "./. 5,00", "Soll 5,00", "1,250 KWD", "2 milliún", "5 мянга", "Dubu 5", "3 अब्ज",
                   "1234567890123456.78"]
        self.refuses({f'number("{text}")': (1, "cannot read a number") for text in numbers} | {
            'parse_time("1 Mar 2026 10:00-11:00")': (1, "range"), 'parse_time("1 Mar 2026 11 am-1")': (1, "range"),
            'format_time(now(), "%d/%M/%Y")': (2, "the minute"), 'format_time(now(), "%Q %d")': (2, "does not know"),
            'url_decode("M%FCller")': (1, "UTF-8"), 'base64_decode("/w==")': (1, "UTF-8"), 'to_object(["a", "a"], [1, 2])': (1, "two values")})
        self.gives({'parse_time("1 Mar 2026 10:00 -05:00")': "2026-03-01T15:00:00.000Z", 'number("R 1 234,56", "en-ZA")': 1234.56})

    def test_written_text_is_never_a_formula(self):
        formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\n=1", "＝1", '=HYPERLINK("x","y")']
        self.write("texts.json", json.dumps([{text: text for text in formulas}]))
        self.run_script('write_csv("out.csv", read_json("texts.json"))\nwrite_csv("plain.csv", [[-1, "-2.5", "a=b"]])')
        with open(self.folder / "out.csv", newline="", encoding="utf-8") as file:
            self.assertEqual(list(csv.reader(file)), [["'" + text for text in formulas]] * 2)
        self.assertEqual((self.folder / "plain.csv").read_text(), "-1,-2.5,a=b\n")
