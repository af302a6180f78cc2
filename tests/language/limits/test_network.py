"""Peers that send too much or ask for too much. tests/browser/net, tests/ai/mcp and tests/language/stdlib have the rest."""

import json
import sys

from language.limits.common import MIB, LimitTest
from support.network import TcpServer, read_request


class Peers(LimitTest):
    def endless(self, head, piece):
        def answer(peer, stream):
            read_request(stream)
            peer.sendall(head)
            while True:
                peer.sendall(piece)

        server = TcpServer(answer)
        self.addCleanup(server.close)
        return server.url

    def test_a_body(self):
        url = self.endless(b"HTTP/1.1 200 OK\r\n\r\n", b"x" * MIB)
        self.refuses(f'http_get("{url}") within 2m', "answer is over 256 MiB", status=1)

    def test_an_event(self):
        url = self.endless(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: ", b"x" * MIB)
        self.refuses(f'mcp peer {{ url: "{url}" }}\npeer.echo()', "an event of over 256 MiB", status=3)

    def test_a_message_from_a_process(self):
        command = json.dumps([sys.executable, "-c", "import os\nwhile True: os.write(1, b'x' * 65536)"])
        self.refuses(f"let line = {command}\nmcp peer {{ command: line[0], args: slice(line, 1) }}\npeer.echo()",
                     "a message of over 256 MiB", status=3)
