"""Files, JSON, tables, schemas and recordings that are too large."""

import json

from language.limits.common import MIB, LimitTest
from codegen.formats.test_recorder import flow, on
from codegen.formats.test_selenium import on_form, project


class Data(LimitTest):
    def test_any_file(self):
        name = self.sparse("large.json", 256 * MIB + 1)
        for source in f'read_text("{name}")', f'read_json("{name}")', f'read_csv("{name}")':
            self.refuses(source, "it is over 256 MiB", status=1)
        for command in ["gen"], ["replay"], ["report", "--html", "report.html"], ["map", "show"], ["run", "script.hag", "--config"]:
            self.assertIn("it is over 256 MiB", self.hag(*command, name, status=2).stderr)

    def test_json(self):
        for text, words in ("[" * 501 + "]" * 501, "nested more than 500 deep"), ("[" + "0," * 10**7 + "0]", "more than 10000000 items"):
            self.write("data.json", text)
            self.refuses('read_json("data.json")', words, status=1)

    def test_a_comment_hides_no_nesting(self):
        self.write("flow.json", '/* " */' + "[" * 10**6)
        self.assertIn("nested more than 500 deep", self.hag("gen", "flow.json", status=2).stderr)

    def test_tables(self):
        for text, words in [(",".join(map(str, range(4000))) + "\na" * 2600, "more than 10000000 cells"),
                            ("n" * 200_000 + "\na" * 6000, "repeated for each row, are over 1024 MiB")]:
            self.write("data.csv", text)
            self.refuses('read_csv("data.csv")', words, status=1)
        self.refuses('''let rows = []
                        for n in range(3200) { rows = append(rows, to_object([string(n)], [n])) }
                        write_csv("out.csv", rows)''', "more than 10000000 cells", status=1)

    def test_settings(self):
        for text, words in ("{}" + " " * MIB, "larger than 1 MiB"), ('{"a":' * 21, "nested more than 20 deep"):
            self.write("hag.json", text)
            self.refuses("", words)

    def test_a_map(self):
        self.write("map.json", json.dumps({"nodes": {n: {} for n in range(2001)}, "edges": []}))
        self.assertIn("over 2000 states", self.hag("map", "show", "map.json", status=2).stderr)


class Schemas(LimitTest):
    SCRIPT = 'output extract file "type.json" "it" { 1 }'

    def chain(self, length, link):
        """Each definition is made of references to the next."""
        definitions = {n: link({"$ref": f"#/$defs/{n + 1}"}) for n in range(length)}
        self.write("type.json", json.dumps({"$ref": "#/$defs/0", "$defs": definitions | {length: {"type": "number"}}}))

    def test_values(self):
        self.write("type.json", json.dumps({"enum": list(range(100_000))}))
        self.refuses(self.SCRIPT, "more than 100000 values")

    def test_definitions(self):
        self.chain(999, lambda following: {"properties": {"next": following}})
        self.assertEqual(self.run_script(self.SCRIPT).stdout, "1\n")
        self.chain(1000, lambda following: {"properties": {"next": following}})
        self.refuses(self.SCRIPT, "more than 1000 definitions")

    def test_references_that_are_deep_or_multiply(self):
        self.chain(600, lambda following: following)
        self.refuses(self.SCRIPT, "nested more than 500 deep")
        self.chain(60, lambda following: {"allOf": [following] * 2})
        self.refuses(self.SCRIPT, "more than 10000 schemas")


class Recordings(LimitTest):
    def test_each(self):
        calls = {f"t{n}": f"run | t{n + 1}" for n in range(102)} | {"t102": "echo | end"}
        for recording, words in [
            (flow(*(on("change", f"#password{n}", value=f"hunter-{n}") for n in range(1001))), "at most 1000 variables and passwords"),
            (flow(on("click", ["div"] * 31)), "at most 30 parts"),
            (flow(on("waitForElement", "#a", attributes={f"a{n}": "" for n in range(51)})), "at most 50 attributes"),
            (flow(on("click", "#a", frame=[0] * 21)), "at most 20 numbers"),
            (on_form("if | true\n" * 52), "at most 50 deep"),
            (project(**calls), "at most 100 deep"),
        ]:
            with self.subTest(words):
                self.write("recording.json", json.dumps(recording))
                self.assertIn(words, self.hag("gen", "recording.json", status=2).stderr)

    def test_a_frame_too_many_becomes_a_line_that_fails(self):
        self.write("recording.json", json.dumps(on_form("selectFrame | index=0\n" * 21)))
        self.assertRegex(self.hag("gen", "recording.json").stdout, "fail .*at most 20 deep")
