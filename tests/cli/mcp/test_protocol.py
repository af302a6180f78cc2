"""hag mcp: versions, bad messages, cancellation, and the ends of the browser and of the input."""

import contextlib
import os
import signal

from cli.mcp.client import McpTest
from support import is_running, wait_for

VERSION = "io.modelcontextprotocol/protocolVersion"


class Protocol(McpTest):
    def test_versions(self):
        client = self.start()
        for wanted, agreed in ("2024-11-05", "2024-11-05"), ("2099-01-01", "2025-11-25"), (7, "2025-11-25"):
            self.assertEqual(client.request("initialize", protocolVersion=wanted)["result"]["protocolVersion"], agreed)
        listed = client.request("tools/list", _meta={VERSION: "2026-07-28"})["result"]
        self.assertEqual(listed["resultType"], "complete")
        self.assertEqual([tool["name"] for tool in listed["tools"]], ["run", "look", "save", "test", "answer"])
        error = client.request("tools/list", _meta={VERSION: "2099-01-01"})["error"]
        self.assertEqual(error["code"], -32022)
        self.assertIn("2026-07-28", error["data"]["supported"])

    def test_a_bad_message_costs_only_itself(self):
        client = self.start()
        for line, code in [(b"{oops", -32700), (b"\xff\xfe", -32700), (b"[" * 100_000, -32700), (b"[]", -32600),
                           (b'"' + b"x" * 3_000_000 + b'"', -32700), (b'{"id": 1, "method": "ping"}', -32600),
                           (b'{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600),
                           (b'{"jsonrpc": "2.0", "id": 1, "method": "prompts/list"}', -32601),
                           (b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": 3}', -32602)]:
            client.write(line)
            self.assertEqual(client.receive()["error"]["code"], code, line[:60])
        client.write(b'\n{"jsonrpc": "2.0", "id": 5, "result": {}}')
        client.notify("notifications/cancelled", requestId=99)
        self.assertEqual(client.request("ping")["result"], {})
        self.assertIn("`run` takes: code, fresh?", client.call("run", fails=True, script="back"))
        self.assertIn("open one with `run`", client.call("look", fails=True))
        self.assertIn("nothing to save", client.call("save", fails=True, file="a.hag"))
        self.assertIn("no AI step is waiting", client.call("answer", fails=True))
        self.assertEqual(client.close(), 0)

    def test_settings_can_be_mended_while_it_runs(self):
        self.write("hag.json", "{")
        client = self.start()
        self.assertIn("hag.json", client.run('open "/"', fails=True))
        self.settings()
        self.assertIn("Lamps", client.run('open "/"'))

    def test_a_cancelled_call_is_told_of_in_the_next_reply(self):
        client = self.start()
        slow = client.send("tools/call", name="run", arguments={"code": 'open "/"\nclick button "Order"\nwait 1h'})
        queued = client.send("tools/call", name="run", arguments={"code": 'click button "Order"'})
        wait_for(self.orders)
        self.assertEqual(client.request("ping")["result"], {})
        client.notify("notifications/cancelled", requestId=queued)
        client.notify("notifications/cancelled", requestId=slow)
        self.assertRegex(client.call("look"), r"(?s)^A call was cancelled.*The lines before it were done.*Order placed")
        self.assertEqual(self.orders(), 1)

    def test_a_dead_browser_is_replaced_and_the_end_of_input_leaves_none(self):
        client = self.start()
        client.run('open "/"')
        first = client.descendants()
        for process in first:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        wait_for(lambda: not any(map(is_running, first)))
        self.assertRegex(client.run('click button "Order"', fails=True), r"(?s)browser had ended.*was not done.*`look`")
        self.assertIn("Order placed", client.run('click button "Order"'))
        self.assertEqual(self.orders(), 1)

        self.write("a.hag", 'open "/"\nai "order"')
        self.assertIn("paused", client.call("test", update=True))
        browsers = client.descendants()
        self.assertTrue(browsers)
        self.assertEqual(client.close(), 0)
        wait_for(lambda: not any(map(is_running, browsers)), seconds=10)
        self.assertFalse((self.folder / "a.hag.lock").exists())
