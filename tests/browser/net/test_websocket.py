"""The WebSocket client, against a server that is scripted frame by frame."""

import base64
import hashlib
import re
import time

from support.network import Authority, Proxy, TcpServer, read_request
from support.probe import ProbeTest, probe

TEXT, CLOSE, PING, PONG = 1, 8, 9, 10


def frame(kind, data, is_last=True):
    size = len(data)
    length = (
        bytes([size])
        if size < 126
        else b"\x7e" + size.to_bytes(2, "big")
        if size < 65536
        else b"\x7f" + size.to_bytes(8, "big")
    )
    return bytes([0x80 * is_last | kind]) + length + data


def read_frame(stream):
    first, second = stream.read(2) or (CLOSE, 0)
    size = second & 0x7F
    size = size if size < 126 else int.from_bytes(stream.read(2 if size == 126 else 8), "big")
    mask = int.from_bytes((stream.read(4) * (size // 4 + 1))[:size], "big")
    return first & 0xF, (int.from_bytes(stream.read(size), "big") ^ mask).to_bytes(size, "big")


def echo(peer, stream):
    while (received := read_frame(stream))[0] == TEXT:
        peer.sendall(frame(*received))


class WebSockets(ProbeTest):
    def serve(self, talk, tls=None):
        def accept(peer, stream):
            server.head, _ = read_request(stream)
            key = re.search(r"Sec-WebSocket-Key: (\S+)", server.head)[1] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
            peer.sendall(
                b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                b"Sec-WebSocket-Accept: " + base64.b64encode(hashlib.sha1(key.encode()).digest()) + b"\r\n\r\n"
            )
            talk(peer, stream)

        server = self.using(TcpServer(accept, tls))
        server.url = server.url.replace("http", "ws")
        return server

    def test_large_messages_cross_in_both_directions_at_once(self):
        authority = self.using(Authority())
        messages = ["é", "", "x" * (18 << 20), *map(str, range(500)), "y" * 70000]
        for tls in (None, authority.context("IP:127.0.0.1")):
            server = self.serve(echo, tls)
            received = probe(
                "websocket",
                {"HAG_CA_FILE": authority.file},
                url=server.url + "/cdp?key=1",
                headers=[["X-One", "1"]],
                messages=messages,
            )
            self.assertTrue(received == messages, str(received)[:300])
            self.assertRegex(server.head, r"(?s)^GET /cdp\?key=1 HTTP/1.1.*X-One: 1")

    def test_fragments_pings_and_the_servers_goodbye(self):
        def talk(peer, stream):
            peer.sendall(frame(TEXT, b"a", False) + frame(PING, b"hi"))
            pong = next(data for kind, data in iter(lambda: read_frame(stream), None) if kind == PONG)
            peer.sendall(frame(0, pong) + frame(CLOSE, b"\x03\xe9going away"))
            stream.read()

        whole, end = probe("websocket", url=self.serve(talk).url, messages=["1", "2"])
        self.assertEqual(whole, "ahi")
        self.assert_error(end, 3, "going away")

    def test_either_side_can_end_a_wait(self):
        self.assert_error(probe("websocket", url=self.serve(lambda *_: None).url, messages=["1"])[0], 3, "closed")
        silent = self.serve(lambda *_: time.sleep(200))
        self.assert_error(
            probe("websocket", url=silent.url, messages=["x" * (18 << 20)], closes_early=True)[0], 3, "closed"
        )

    def test_a_message_over_the_limit(self):
        server = self.serve(
            lambda peer, stream: (peer.sendall(b"\x81\x7f" + (1 << 30).to_bytes(8, "big")), stream.read())
        )
        self.assert_error(probe("websocket", url=server.url, messages=["1"])[0], 3, "over 256 MiB")

    def test_handshakes_that_fail_do_not_show_the_query(self):
        refusal = b"HTTP/1.1 401 Unauthorized\r\nContent-Length: 2\r\n\r\nno"
        for serve, job, status, phrase in [
            (lambda peer, stream: (read_request(stream), peer.sendall(refusal)), {}, 3, "with status 401"),
            (lambda _, stream: stream.read(), {"timeout_ms": 200}, 3, "no answer within 0.2 s"),
            (lambda _, stream: stream.read(), {"cancel_ms": 50}, 130, "interrupted"),
        ]:
            outcome = probe("websocket", url=f"ws://127.0.0.1:{self.using(TcpServer(serve)).port}/?key=hidden", **job)
            self.assert_error(outcome, status, phrase)
            self.assertNotIn("hidden", str(outcome))

    def test_through_a_proxy(self):
        proxy = self.using(Proxy(self.serve(echo).port))
        self.assertEqual(probe("websocket", {"HTTP_PROXY": proxy.url}, url="ws://grid.test/", messages=["a"]), ["a"])
        self.assertTrue(proxy.heads[0].startswith("CONNECT grid.test:80 "))
