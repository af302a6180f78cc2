"""A web server on loopback: the files of a folder, and routes under /_/ that misbehave on request.

/_/delay?ms=N[&file=PATH]   "ok", or that file, after N ms (every route takes ms)
/_/late-body?file=PATH      that file, a while after its headers
/_/hang                     no answer
/_/drop                     closes the connection
/_/status/N                 status N
/_/redirect?to=URL[&status=N]
/_/echo                     a page with the request's method, form fields and cookies
/_/download?name=F&text=T   an attachment
"""

import html
import mimetypes
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlsplit


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        self.server.requests.append(f"{self.command} {self.headers['Host']}{self.path}")
        if not url.path.startswith("/_/"):
            return self.send_file(unquote(url.path))
        time.sleep(int(query.get("ms", 0)) / 1000)
        match url.path.split("/")[2:]:
            case ["delay"] if "file" in query:
                self.send_file(query["file"])
            case ["delay"]:
                self.reply(200, "ok")
            case ["late-body"]:
                self.send_file(query["file"], pause=0.3)
            case ["hang"]:
                self.rfile.read()
                self.close_connection = True
            case ["drop"]:
                self.close_connection = True
            case ["status", status]:
                self.reply(int(status))
            case ["redirect"]:
                self.reply(int(query.get("status", 303)), Location=quote(query["to"], safe="/:?&=#%"))
            case ["echo"]:
                fields = "; ".join(f"{name}={value}" for name, value in parse_qsl(body, keep_blank_values=True))
                shown = {"method": self.command, "fields": fields, "cookies": self.headers.get("Cookie", "")}
                self.reply(200, "<!doctype html><title>Echo</title>" +
                           "".join(f'<p id="{key}">{html.escape(text)}</p>' for key, text in shown.items()))
            case ["download"]:
                self.reply(200, query["text"], Content_Type="application/octet-stream",
                           Content_Disposition="attachment; filename*=UTF-8''" + quote(query["name"]))
            case _:
                self.reply(404, "no such route")

    do_POST = do_GET

    def send_file(self, path, pause=0):
        file = (self.server.root / path.lstrip("/")).resolve()
        if file.is_dir():
            file /= "index.html"
        if self.server.root not in file.parents or not file.is_file():
            return self.reply(404, "not found")
        kind = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
        listed = file.with_name("headers.txt")
        headers = dict(line.split(": ", 1) for line in listed.read_text().splitlines()) if listed.is_file() else {}
        self.reply(200, file.read_bytes(), pause, Content_Type=kind + "; charset=utf-8" * kind.startswith("text/"), **headers)

    def reply(self, status, body=b"", pause=0, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        defaults = {"Cache_Control": "no-cache", "Content_Type": "text/html; charset=utf-8", "Content_Length": len(body)}
        for name, value in (defaults | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        time.sleep(pause)
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Serves at `url`, and at `other_url` as a second origin, until closed. `requests` lists what came."""

    request_queue_size = 128

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.root = Path(folder).resolve()
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.other_url = f"http://localhost:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def __exit__(self, *_):
        self.close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):  # Browsers hang up all the time.
            super().handle_error(request, client_address)
