"""A site that also sets cookies, compresses JSON and answers on a WebSocket."""

import base64
import gzip
import hashlib
from urllib.parse import parse_qsl, urlsplit

from .site import Handler, Site

TEXT, BINARY = 1, 2


class TalkingHandler(Handler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/socket":
            self.converse()
        elif url.path == "/user.json":
            user = b'{"name": "Ada", "plan": {"name": "Free", "seats": 1}, "tags": ["a"]}'
            self.reply(200, gzip.compress(user), Content_Type="application/json", Content_Encoding="gzip", X_Real="yes")
        elif url.path == "/coded":
            whole = gzip.compress(b"one ") + gzip.compress(b"two")
            self.reply(200, whole[:-9] if url.query == "x-gzip" else whole, Content_Encoding=url.query)
        elif url.path == "/nothing":
            self.reply(204, b"")
        elif url.path.endswith("/cookies"):
            self.set_cookies(parse_qsl(url.query))
        else:
            super().do_GET()

    do_POST = do_GET

    def set_cookies(self, query):
        """Sets each `set`, and then redirects `to`, or tells which cookies came."""
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = self.headers.get("Cookie", "").encode()
        self.send_response(303 if "to" in dict(query) else 200)
        for name, value in query:
            self.send_header({"set": "Set-Cookie", "to": "Location"}[name], value)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def converse(self):
        """Echoes short messages, texts in capitals."""
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(hashlib.sha1(key.encode()).digest()).decode())
        self.end_headers()
        self.close_connection = True
        while (head := self.rfile.read(6)) and head[0] & 0xF in (TEXT, BINARY):
            data = bytes(byte ^ head[2 + at % 4] for at, byte in enumerate(self.rfile.read(head[1] & 0x7F)))
            self.wfile.write(bytes([head[0], len(data)]) + (data.upper() if head[0] & 0xF == TEXT else data))


class TalkingSite(Site):
    def __init__(self, folder):
        super().__init__(folder)
        self.RequestHandlerClass = TalkingHandler
