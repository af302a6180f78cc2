"""hag init --agents, and the examples of the skill that it writes."""

import json
import re

from cli.mcp.client import PASSWORD, McpTest

SKILL = ".claude/skills/hag/SKILL.md"
CATALOGUE = """<!doctype html><meta charset=utf-8><title>Catalogue</title>
    <label>Username <input></label><label>Password <input type=password></label><button>Sign in</button>
    <form onsubmit="rows.innerHTML = `<tr><td>${item.value}<td><a href='#/edit'>Edit</a>`;
                    out.textContent = item.value + ' was saved'; return false">
      <label>Name <input id=item></label><label>Category <select><option>None<option>Lighting</select></label>
      <label>In stock <input type=checkbox></label></form>
    <table><tr><th>Product<th>Actions<tbody id=rows></table><p id=out>"""


class Skill(McpTest):
    def test_its_examples_work(self):
        self.hag("init", "--agents")
        skill = (self.folder / SKILL).read_text()
        self.assertRegex(skill, r"\A---\nname: hag\ndescription: .+\n---\n")
        self.assertEqual(skill, (self.folder / ".agents/skills/hag/SKILL.md").read_text())
        steps, script = re.findall(r"(?ms)^```hag\n(.*?)^```$", skill)
        self.write("site/login/index.html", CATALOGUE)
        client = self.start(env={"HAG_SECRET_PASSWORD": PASSWORD})
        client.run(steps)
        client.call("save", file="a.hag", test="adds a lamp")
        self.assertEqual(client.call("test"), "1 passed.")
        self.hag("check", "--strict", "a.hag")
        self.write("b.hag", script)
        self.assertEqual(client.call("test", path="b.hag", list=True).count("no body"), 2)
        for tool in client.request("tools/list")["result"]["tools"]:
            self.assertIn(f"`{tool['name']}`", skill)

    def test_settings_are_merged_and_nothing_is_lost(self):
        old = {"z": [1.5, 12345678901234567890, "é"], "mcpServers": {"other": {"command": "x", "env": {"A": "b"}}}}
        file = self.write(".mcp.json", json.dumps(old))
        self.write(SKILL, "mine")
        self.hag("init", "--agents")
        old["mcpServers"]["hag"] = {"command": "hag", "args": ["mcp"]}
        self.assertEqual(list(json.loads(file.read_text()).items()), list(old.items()))
        self.assertEqual((self.folder / SKILL).read_text(), "mine")
        self.assertFalse((self.folder / "tests").exists())
        for text, status in ('{"mcpServers": {"hag": {"command": "mine"}}}', 0), ("// why\n{}", 2), ('{"mcpServers": []}', 2), ("[]", 2):
            self.write(".mcp.json", text)
            self.hag("init", "--agents", status=status)
            self.assertEqual(file.read_text(), text)
