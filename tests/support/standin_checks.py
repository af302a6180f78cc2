"""The rules for schemas, names and images that the stand-ins share."""

import base64
import binascii
import json
import re

from .standin_neutral import Rejected, require

SCHEMA_LEAD = "fits this JSON Schema:\n"
IMAGE_SIGNATURES = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8", "image/webp": b"RIFF", "image/gif": b"GIF8"}
OPENAI_REFUSES = {"oneOf", "allOf", "not", "if", "then", "else", "patternProperties", "propertyNames", "prefixItems",
                  "uniqueItems", "contains", "minProperties", "maxProperties", "dependentRequired",
                  "dependentSchemas", "unevaluatedItems", "unevaluatedProperties"}
ANTHROPIC_REFUSES = {"oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
                     "minLength", "maxLength", "maxItems"}


def only(value, allowed, where, required=""):
    """Refuses an object with a field that is unknown, or that lacks one that is required."""
    require(isinstance(value, dict), f"{where} must be an object")
    unknown = value.keys() - allowed.split() - set(required.split())
    require(not unknown, f"Unknown parameter in {where}: {sorted(unknown)}")
    missing = set(required.split()) - value.keys()
    require(not missing, f"Missing required parameter in {where}: {sorted(missing)}")
    return value


def nonblank(text, where):
    require(isinstance(text, str) and text.strip(), f"{where} must hold text that is not white space")
    return text


def add_tool(request, name, tool):
    require(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", name), f"Invalid tool name {name!r}")
    require(name not in request.tools, f"Tool names must be unique: {name}")
    require(len(request.tools) < 128, "At most 128 tools are allowed")
    check_root(tool.parameters)
    request.tools[name] = tool


def image(media_type, data):
    try:
        decoded = base64.b64decode(data, validate=True)
    except binascii.Error as error:
        raise Rejected("Invalid base64 in an image") from error
    require(media_type in IMAGE_SIGNATURES and decoded.startswith(IMAGE_SIGNATURES[media_type]),
            f"The image is not {media_type}")
    return decoded


def image_from_url(url):
    match = re.fullmatch(r"data:([\w/]+);base64,(.*)", url)
    require(match, "Invalid image URL")
    return image(*match.groups())


def check_root(schema):
    require(isinstance(schema, dict) and schema.get("type") == "object"
            and not schema.keys() & {"anyOf", "oneOf", "allOf", "not", "enum"},
            "Invalid schema: the top level must have type 'object', and no anyOf, oneOf, allOf, not or enum")


def subschemas(schema, depth=1):
    """Each schema within this one, with its depth."""
    require(isinstance(schema, dict), "Invalid schema: expected an object")
    yield schema, depth
    for inner in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from subschemas(inner, depth + 1)
    for inner in [*schema.get("anyOf", []), *schema.get("$defs", {}).values()]:
        yield from subschemas(inner, depth)


def check_strict(schema, refused):
    check_root(schema)
    for node, _ in subschemas(schema):
        require(not node.keys() & refused, f"Invalid schema: {sorted(node.keys() & refused)} is not permitted")
        require(node.keys() & {"type", "anyOf", "$ref"}, "Invalid schema: it must have a 'type' key")
        require(node.get("$ref", "#").startswith("#"), "Invalid schema: only local references are permitted")
        if node.get("type") == "object":
            require(node.get("additionalProperties") is False, "Invalid schema: 'additionalProperties' must be false")
        if node.get("type") == "array":
            require("items" in node, "Invalid schema: array schema missing items")


def check_openai_strict(schema):
    check_strict(schema, OPENAI_REFUSES)
    for node, depth in subschemas(schema):
        require(depth <= 10, "Invalid schema: more than 10 levels of nesting")
        require(set(node.get("required", [])) == set(node.get("properties", {})),
                "Invalid schema: 'required' must list every key in 'properties'")


def check_anthropic_strict(schemas):
    """The limits hold for all the strict schemas of a request together."""
    require(len(schemas) <= 20, "Too many strict tools: the limit is 20")
    for schema in schemas:
        check_strict(schema, ANTHROPIC_REFUSES)
    nodes = [node for schema in schemas for node, _ in subschemas(schema)]
    for node in nodes:
        require(not ("anyOf" in node and "type" in node), "Invalid schema: 'anyOf' cannot stand beside 'type'")
        require(node.get("minItems", 0) <= 1, "Invalid schema: 'minItems' must be 0 or 1")
        require(node.get("$ref") != "#", "Invalid schema: recursion is not supported")
    optional = sum(len(node.get("properties", {}).keys() - node.get("required", [])) for node in nodes)
    require(optional <= 24, "Schemas contain too many optional parameters: the limit is 24")
    unions = sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes)
    require(unions <= 16, "Schemas contain too many parameters with union types: the limit is 16")


def schema_in_prompt(system):
    """The reply's schema, where hag could only tell it to the model in words."""
    _, lead, schema = system.rpartition(SCHEMA_LEAD)
    return json.loads(schema) if lead else None


def as_enforced(value, schema):
    """The value as a service that enforces the schema would give it: with null for each required field left out."""
    for branch in schema.get("anyOf", [schema]):
        if isinstance(value, list) and "items" in branch:
            return [as_enforced(item, branch["items"]) for item in value]
        if isinstance(value, dict) and "properties" in branch and value.keys() <= branch["properties"].keys():
            fields = branch["properties"]
            nulls = {name: None for name in branch.get("required", [])
                     if name not in value and {"type": "null"} in fields[name].get("anyOf", [])}
            return {name: as_enforced(item, fields[name]) for name, item in value.items()} | nulls
    return value
