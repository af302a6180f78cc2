"""How JSON Schemas are made strict, and how replies are turned back."""

import json

from support.probe import ProbeTest, complete
from support.standin import StandIn, in_turn

TEXT, NUMBER, NULL = {"type": "string"}, {"type": "number"}, {"type": "null"}


def record(required=None, **properties):
    return {"type": "object", "properties": properties, "required": list(properties) if required is None else required}


def closed(**properties):
    return record(**properties) | {"additionalProperties": False}


class Schemas(ProbeTest):
    def send(self, schema, answer="{}"):
        model = self.using(StandIn("openai", in_turn(answer)))
        reply = complete(model, schema=schema)
        return model.requests[0], json.loads(reply["text"])

    def test_strict_forms(self):
        definitions = {"$defs": {"Name": TEXT | {"description": "Old"}}}
        cases = [
            ({"type": ["string", "null"]}, {"anyOf": [TEXT, NULL]}),
            (TEXT | {"nullable": True}, {"anyOf": [TEXT, NULL]}),
            ({"const": "a"}, TEXT | {"enum": ["a"]}),
            ({"enum": ["a", 1, None]}, {"anyOf": [TEXT | {"enum": ["a"]}, NUMBER | {"enum": [1]}, NULL]}),
            ({"oneOf": [TEXT, {"anyOf": [NUMBER, NULL]}]}, {"anyOf": [TEXT, NUMBER, NULL]}),
            ({"$ref": "#/$defs/Name", "description": "New"}, TEXT | {"description": "New"}),
            ({"allOf": [{"$ref": "#/$defs/Name"}]}, TEXT | {"description": "Old"}),
            (NUMBER | {"description": "Age", "minimum": 0, "title": "T"}, NUMBER | {"description": "Age (minimum: 0)"}),
            (
                {"items": {"properties": {"type": TEXT}}},
                {"type": "array", "items": closed(type={"anyOf": [TEXT, NULL]})},
            ),
        ]
        for written, sent in cases:
            with self.subTest(written):
                request, _ = self.send(record(field=written) | definitions)
                self.assertEqual((request.strict, request.reply_schema), (True, closed(field=sent)))

    def test_the_order_of_fields_is_kept(self):
        self.assertEqual(list(self.send(record(z=TEXT, a=TEXT, m=TEXT))[0].reply_schema["properties"]), ["z", "a", "m"])

    def test_what_strictness_would_narrow_is_sent_as_it_is(self):
        deep = TEXT
        for _ in range(12):
            deep = record(inner=deep)
        for written in [
            {},
            True,
            {"type": "object"},
            {"type": "array"},
            {"$ref": "#"},
            {"$ref": "#/nowhere"},
            deep,
            {"$ref": "#/properties/field"},
            {"allOf": [record(a=TEXT), record(b=TEXT)]},
            record(a=TEXT) | {"additionalProperties": TEXT},
            {"enum": list(range(1001))},
            {"type": "array", "items": [TEXT, NUMBER]},
        ]:
            with self.subTest(written):
                request, _ = self.send(record(field=written))
                self.assertEqual((request.strict, request.reply_schema), (False, record(field=written)))

    def test_references_that_multiply_are_not_expanded(self):
        levels = {f"L{n}": record(**{f"f{i}": {"$ref": f"#/$defs/L{n + 1}"} for i in range(30)}) for n in range(8)}
        self.assertFalse(self.send(record(field={"$ref": "#/$defs/L0"}) | {"$defs": levels | {"L8": TEXT}})[0].strict)

    def test_only_the_nulls_that_stand_for_absence_are_removed(self):
        pet = {
            "oneOf": [
                record(["kind", "age"], kind={"const": "cat"}, age={"type": ["number", "null"]}),
                record(["kind"], kind={"const": "dog"}, age=NUMBER),
            ]
        }
        schema = record(
            ["pets"], pets={"type": "array", "items": pet}, absent=TEXT, nullable={"type": ["string", "null"]}
        )
        _, reply = self.send(schema, {"pets": [{"kind": "cat", "age": None}, {"kind": "dog", "age": None}]})
        self.assertEqual(reply, {"pets": [{"kind": "cat", "age": None}, {"kind": "dog"}], "nullable": None})
