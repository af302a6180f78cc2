"""What coding agents and workflows on GitHub rely on."""

import json
import re

from cli.mcp.client import McpTest
from compat.common import HERE
from support import ROOT, HagTest


class McpTools(McpTest):
    def test_the_tools_are_those_listed(self):
        """A new tool or input is added to the file. Nothing in it is taken away, or becomes required."""
        tools = {tool["name"]: tool["inputSchema"] for tool in self.start().request("tools/list")["result"]["tools"]}
        self.assertEqual({name: {"inputs": {key: field["type"] for key, field in schema["properties"].items()}, "required": schema["required"]}
                          for name, schema in tools.items()}, json.loads((HERE / "mcp-tools.json").read_text()))

    def test_each_tool_works(self):
        client = self.start()
        client.run('open "/"', fresh=True)
        self.assertIn("Oak", client.call("look", **{"in": "#list"}, part=1))
        client.call("save", file="a.hag", test="opens", force=True)
        self.assertRegex((self.folder / "a.hag").read_text(), r'test "opens" \{\s+open "/"')
        self.write("b.hag", 'open "/"\nai "order"')
        self.assertIn("b.hag:2", client.call("test", path="b.hag", list=True))
        client.call("test", path="b.hag", update=True)
        client.run('click button "Order"')
        client.call("answer", tool="done", input={"answer": "ok", "body": 'click button "Order"\nexpect text "Order placed" is visible'})
        self.assertIn('click button "Order"', (self.folder / "b.hag.lock").read_text())
        self.assertEqual(self.orders(), 1)


class Action(HagTest):
    def test_its_inputs_and_outputs(self):
        """Each with its default. None is required."""
        text = (ROOT / "action.yml").read_text()

        def section(name):
            entries = re.findall(r"(?m)^  (\S+):\n((?:    .*\n)*)", re.search(rf"(?m)^{name}:\n((?: .*\n)*)", text)[1])
            return {key: re.findall(r"(?m)^    (?:default|required): (.*)", fields) for key, fields in entries}

        self.assertEqual(section("inputs"), {"package": [], "sha256": [], "tests": ["tests"], "arguments": [], "merge": [], "artifact": ["hag-report"]})
        self.assertEqual(section("outputs"), {"folder": []})
