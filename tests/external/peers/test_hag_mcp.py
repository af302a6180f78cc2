"""`hag mcp` under the clients of the protocol's own SDK, in both of its families."""

import json
import subprocess
from pathlib import Path

from cli.mcp.client import McpTest
from support import HAG, environment

BODY = 'click button "Order"\nexpect text "Order placed" is visible'
CALLS = [
    ("run", {"code": 'open "/"\nclick button "Rotate"'}),
    ("look", {"screenshot": True}),
    ("run", {"code": 'click button "Nope" within 100ms'}),
    ("save", {"file": "kept.hag", "test": "rotates"}),
    ("test", {"update": True}),
    ("run", {"code": 'click button "Order"'}),
    ("answer", {"tool": "done", "input": {"answer": "ok", "body": BODY}}),
]


class OfficialClients(McpTest):
    def converse(self, family):
        self.write("order.hag", 'open "/"\nai "order"')
        done = subprocess.run(["node", Path(__file__).with_name("hag_mcp_client.mjs"), family, HAG, json.dumps(CALLS)],
                              cwd=self.folder, env=environment(), capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        seen = json.loads(done.stdout)
        self.assertEqual(seen["server"], "hag")
        self.assertEqual(set(seen["tools"]), {name for name, _ in CALLS})
        self.assertEqual([at for at, result in enumerate(seen["results"]) if result["isError"]], [2])
        self.assertEqual(seen["results"][1]["content"][1]["mimeType"], "image/png")
        self.assertIn("2 passed", seen["results"][-1]["content"][0]["text"])
        self.hag("run", ".", "--frozen")

    def test_with_a_handshake(self):
        self.converse("handshake")

    def test_stateless(self):
        self.converse("stateless")
