"""No answer can crash or hang the check against a JSON Schema."""

import json

from ai.agent.common import AgentTest

LONG = 300_000


class SchemaFiles(AgentTest):
    def repaired(self, schema, bad, good):
        """What the model is told of `bad`, after which `good` is accepted."""
        self.write("type.json", json.dumps(schema))
        done = self.play("<p>Data", 'output extract file "type.json" "it"', {"answer": bad, "found": True},
                         {"answer": good, "found": True}, context_tokens=10**7)
        self.assertEqual(json.loads(done.stdout), good)
        return self.requests[1].text.rpartition("It could not be used: ")[2]

    def test_pattern_properties(self):
        schema = {"type": "object", "patternProperties": {"^(a+)+$": {"$ref": "#/$defs/n"}, "^aa$": {"minimum": 5}},
                  "additionalProperties": False, "$defs": {"n": {"type": "number"}}}
        said = self.repaired(schema, {"a" * 60 + "!": 1, "a": "one", "aa": 1}, {"a" * LONG: 1, "aa": 5})
        for part in ("`a` does not fit", "`aa` does not fit", "!` is not a field"):
            self.assertIn(part, said)

    def test_formats(self):
        fields = {name: {"type": ["string", "object"], "format": name} for name in ("date", "time", "date-time", "uri")}
        good = {"date": "2028-02-29", "time": "16:52:45+02:00", "date-time": "2030-12-31T23:59:59.5Z", "uri": {"a": 1}}
        said = self.repaired({"type": "object", "properties": fields},
                             good | {"date": "1" * LONG, "time": "10:00:00." + "1" * LONG, "date-time": "2030-04-31T00:00:00Z"}, good)
        self.assertEqual(said.count("it must be written like"), 3)

    def test_a_field_named_like_a_keyword_keeps_its_pattern(self):
        schema = {"type": "object", "properties": {"enum": {"type": "string", "pattern": "^(A|B)+$"}}}
        self.assertIn("`enum` does not fit", self.repaired(schema, {"enum": "C"}, {"enum": "A" * LONG}))

    def test_unique_items(self):
        said = self.repaired({"type": "array", "uniqueItems": True}, [{"a": 1, "b": 2}, {"b": 2, "a": 1.0}] * 10_000,
                             [1, "1", [1], [[], 1], [[1]], None, *range(2, 20_000)])
        self.assertIn("its items must all differ", said)

    def test_keywords_of_other_drafts(self):
        pair = [{"type": "string", "pattern": r"^\u00e9$"}, {"minimum": 0, "exclusiveMinimum": True}]
        schema = {"type": "object", "dependentRequired": {"pair": ["unit"]},
                  "properties": {"pair": {"type": "array", "prefixItems": pair, "items": False}}}
        said = self.repaired(schema, {"pair": ["e", 0]}, {"pair": ["é", 1], "unit": "m"})
        for part in ("`pair[0]`", "`pair[1]`", "unit"):
            self.assertIn(part, said)

    def test_multiples_are_decimal(self):
        schema = {"type": "array", "items": {"multipleOf": 0.01}}
        said = self.repaired(schema, [19.99, 19.995, 1e-9], [19.99, -0.07, 0, 1234567.89, 1e22, 2 ** 60 + 1, "text"])
        self.assertEqual((said.count("must be a multiple of 0.01"), "`[0]`" in said), (2, False))

    def test_keywords_beside_a_reference_count_from_2019_on(self):
        schema = {"type": "object", "properties": {"n": {"$ref": "#/$defs/n", "maximum": 5}, "old": {"$ref": "#/properties/n"}},
                  "unevaluatedProperties": False, "$defs": {"n": {"type": "number"}}}
        said = self.repaired(schema, {"n": 9, "old": "a", "spare": 1}, {"n": 5, "old": 1})
        for part in ("`n` does not fit", "`old` must be a number", "`spare` is not a field"):
            self.assertIn(part, said)
        self.write("type.json", json.dumps(schema | {"$schema": "http://json-schema.org/draft-07/schema#"}))
        self.run_script('print extract file "type.json" "it" { return {n: 9} }', "--frozen")

    def test_a_keyword_that_would_not_be_checked_is_refused(self):
        self.write("type.json", json.dumps({"type": "array", "contains": {"const": 1}, "minContains": 2}))
        self.assertIn("cannot check this schema's `minContains`", self.run_script('print extract file "type.json" "it"', status=2).stderr)

    def test_a_pattern_with_lookaround_is_refused_with_advice(self):
        self.write("type.json", json.dumps({"type": "string", "pattern": "^(?!x)"}))
        done = self.run_script('print extract file "type.json" "it"', status=2)
        self.assertIn("the schema's pattern /^(?!x)/ cannot be used", done.stderr)
