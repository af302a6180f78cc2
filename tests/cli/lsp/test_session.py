"""The order of a session, and messages that are wrong."""

import json
import random
import signal

from cli.lsp.client import Client, ServerTest, framed, position
from support import ROOT


class Session(ServerTest):
    def code(self, method, **params):
        return self.client.ask(method, **params)["error"]["code"]

    def test_it_names_itself_and_its_features(self):
        self.assertEqual(f"hag {self.client.introduction['serverInfo']['version']}\n", self.hag("--version").stdout)
        self.assertEqual(set(self.client.introduction["capabilities"]), {
            "textDocumentSync", "completionProvider", "hoverProvider", "definitionProvider",
            "documentFormattingProvider"})

    def test_the_status_tells_whether_it_was_shut_down(self):
        self.assertIsNone(self.client.ask("shutdown")["result"])
        self.assertEqual(self.code("textDocument/hover"), -32600)
        self.client.notify("exit")
        self.assertEqual((self.client.process.wait(30), self.client.process.stderr.read()), (0, b""))
        for status, leave in [(1, lambda client: client.notify("exit")), (1, lambda client: client.process.stdin.close()),
                              (130, lambda client: client.process.send_signal(signal.SIGTERM))]:
            leave(client := self.start("--stdio"))
            self.assertEqual(client.process.wait(30), status)

    def test_requests_that_cannot_be_answered(self):
        self.type("back\n")
        self.assertEqual(self.code("initialize"), -32600)
        self.assertEqual(self.code("textDocument/rename"), -32601)
        self.assertEqual(self.code("textDocument/hover", textDocument={"uri": self.uri("closed.hag")}), -32602)
        self.assertEqual(self.code("textDocument/hover", textDocument={"uri": self.uri()}, position="top"), -32602)
        self.client = Client(self.folder)
        self.addCleanup(self.client.close)
        self.assertEqual(self.code("shutdown"), -32002)

    def test_a_position_past_an_end_means_that_end(self):
        self.type("reload\r\nback")
        for line, word in [(0, "reload"), (1e300, "back")]:
            reply = self.client.ask("textDocument/hover", textDocument={"uri": self.uri()},
                                    position={"line": line, "character": 1e300})
            self.assertIn(word, reply["result"]["contents"]["value"])

    def test_messages_may_come_in_pieces_and_with_other_headers(self):
        data = b"Content-Type: application/vscode-jsonrpc\r\n" + framed({"id": "é", "method": "shutdown"}).lower()
        for at in range(len(data)):
            self.client.write(data[at:at + 1])
        self.assertIn("result", self.client.reply_to("é"))

    def test_it_goes_on_after_a_message_that_it_cannot_use(self):
        for body, code in [(b"{", -32700), (b"[" * 100_000, -32700), (b"[]", -32600), (b'{"id": {}, "method": "a"}', -32600)]:
            self.client.write(framed(body))
            self.assertEqual(self.client.reply_to(None)["error"]["code"], code)
        self.assertEqual(self.type("back\n"), [])

    def test_a_lost_change_stops_formatting_until_the_next(self):
        self.type("print  1\n")
        self.client.notify("textDocument/didChange", textDocument={"uri": self.uri()},
                           contentChanges=[{"text": "#" * (8 << 20)}])
        self.assertEqual(self.code("textDocument/formatting", textDocument={"uri": self.uri()}), -32803)
        self.assertIn("over 8 MiB", json.dumps([one for one in self.client.others if one.get("method")]))
        self.type("print  2\n")
        self.assertTrue(self.client.ask("textDocument/formatting", textDocument={"uri": self.uri()})["result"])

    def test_a_wrong_header_ends_it(self):
        for header, words in [(b"hello\r\n\r\n", b"no Content-Length"), (b"Content-Length: -1\r\n\r\n", b"not a number"),
                              (b"x" * 9000, b"over 8 KiB")]:
            (client := self.start()).write(header)
            self.assertEqual(client.process.wait(30), 2)
            self.assertIn(words, client.process.stderr.read())

    def test_it_asks_to_hear_of_files_only_if_the_editor_can_watch_them(self):
        watcher = self.start(workspace={"didChangeWatchedFiles": {"dynamicRegistration": True}})
        for client, expected in [(watcher, True), (self.client, False)]:
            client.ask("shutdown")
            self.assertEqual("*.hag.lock" in json.dumps(client.others), expected)

    def test_any_place_in_a_damaged_script_gets_an_answer(self):
        chance = random.Random(1)
        scripts = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("examples/**/*.hag"))]
        for _ in range(150):
            text = chance.choice(scripts)
            for _ in range(3):
                at = chance.randrange(len(text))
                text = text[:at] + chance.choice([*"\"'{}()[]/#\n\\.😀\0", '"""', "${", ""]) + text[at + chance.randrange(9):]
            self.type(text)
            for feature in ("completion", "hover", "definition", "formatting"):
                self.assertIn("result", self.client.ask(f"textDocument/{feature}", textDocument={"uri": self.uri()},
                                                        position=position(text, min(at + 1, len(text)))))
