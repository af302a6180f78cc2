"""Scripts and models use the protocol's reference servers, through `hag run` and `hag do`."""

import base64
import json

from cli.common import DONE, PASSWORD, SettingsTest
from external.peers import test_mcp_servers as peers
from support.standin import Call

EVERYTHING = {"command": "node", "args": [peers.EVERYTHING]}
FILES = {"command": "node", "args": [peers.FILESYSTEM, "."]}


class References(SettingsTest):
    listen = peers.PeerTest.listen

    def test_a_script_calls_the_filesystem_server(self):
        done = self.run_script(f"""
            mcp files {{ command: "node", args: {json.dumps(FILES["args"])} }}
            files.write_file({{path: "note.txt", content: "Grüße"}})
            print files.read_text_file({{path: "note.txt"}})
            files.read_text_file({{path: "none.txt"}})""", status=1)
        self.assertEqual((done.stdout, (self.folder / "note.txt").read_text()), ("Grüße\n", "Grüße"))
        self.assertIn("files.read_text_file failed: ENOENT", done.stderr)

    def test_a_script_calls_the_everything_server_over_each_transport(self):
        for entry in (EVERYTHING, {"url": f"http://{self.listen(peers.EVERYTHING, 'streamableHttp')}/mcp"},
                      {"url": f"http://{self.listen(peers.EVERYTHING, 'sse')}/sse", "type": "sse"}):
            self.settings(mcpServers={"all": entry})
            done = self.run_script("""
                secret pin
                output all.get_sum({a: 2, b: 3.5})
                output all.echo({message: pin})
                output all.get_structured_content({location: "Chicago"})
                output all.get_tiny_image()[1].data""", env={"HAG_SECRET_PIN": PASSWORD})
            summed, echoed, weather, picture = map(json.loads, done.stdout.splitlines())
            self.assertIn("5.5", summed)
            self.assertEqual(echoed, "Echo: ***")
            self.assertIn("temperature", weather)
            self.assertEqual(base64.b64decode(picture)[1:4], b"PNG")
            self.assertNotIn(PASSWORD, done.stderr)

    def test_a_model_calls_both_and_is_sent_no_base64(self):
        self.settings(mcpServers={"all": EVERYTHING, "files": FILES | {"excludeTools": ["write_file"]}})
        self.write("note.txt", f"the code is {PASSWORD}")
        (self.folder / "dot.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(300))
        self.write("secrets.env", f"pin={PASSWORD}")
        self.write("script.hag", 'secret pin\nai "use the tools"')
        calls = [Call("all_get_sum", {"a": 2, "b": 3.5}), Call("files_read_text_file", {"path": "note.txt"}),
                 Call("all_get_tiny_image", {}), Call("files_read_media_file", {"path": "dot.png"})]
        for command, provider in ((["run", "script.hag"], "anthropic"), (["do", "use the tools"], "openai")):
            model = self.model(calls, DONE, provider=provider)
            done = self.hag(*command, "--secrets-file", "secrets.env", env=model.env())
            self.assertNotIn("files_write_file", model.requests[0].tools)
            told = model.requests[1].text
            self.assertIn("5.5", told)
            self.assertIn("the code is {{pin}}", told)
            self.assertEqual(told.count("bytes, not shown"), 2)
            self.assertNotIn("iVBORw0KGgo", told)
            self.assert_hidden(PASSWORD, done, model)
