"""Stands in for Hyperbrowser's API, with a real Chromium behind each session."""

import contextlib
import json
import os
import re
import secrets
import signal
import socket
import subprocess
import tempfile
import threading
import uuid

from .network import TcpServer, pump, read_request

KEY = "hb_0123456789abcdef"
OPTIONS = {"useStealth": bool, "useProxy": bool, "proxyCountry": str, "solveCaptchas": bool, "adblock": bool,
           "acceptCookies": bool, "screen": dict, "profile": dict, "timeoutMinutes": int, "saveDownloads": bool,
           "region": str, "browserArgs": list}


class Session:
    def __init__(self, options):
        self.id, self.token, self.options = str(uuid.uuid4()), secrets.token_hex(16), options
        self.status = "active"
        self.is_silent = False
        self.sockets = []
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = ["--remote-debugging-port=0", f"--user-data-dir={self.profile.name}", "--disable-background-networking",
                 *["--no-sandbox"] * (os.geteuid() == 0), *options.get("browserArgs", []), "about:blank"]
        self.browser = subprocess.Popen(["chromium-headless-shell", *flags], stderr=subprocess.PIPE, text=True, start_new_session=True)
        found = next(filter(None, (re.search(r"ws://127.0.0.1:(\d+)(\S+)", line) for line in self.browser.stderr)))
        self.port, self.path = int(found[1]), found[2]
        threading.Thread(target=self.discard_log, daemon=True).start()

    def discard_log(self):
        with self.browser.stderr as log:
            log.read()

    def relay(self, client, head):
        with socket.create_connection(("127.0.0.1", self.port)) as browser:
            browser.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.sockets += [client, browser]
            browser.sendall(f"GET {self.path} HTTP/1.1\r\n{head.split(chr(10), 1)[1]}\r\n".encode())
            threading.Thread(target=pump, args=(client, browser), daemon=True).start()
            while data := browser.recv(65536):
                if not self.is_silent:
                    client.sendall(data)

    def drop(self):
        for one in self.sockets:
            with contextlib.suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)

    def stop(self):
        if self.status == "active":
            self.status = "closed"
            os.killpg(self.browser.pid, signal.SIGKILL)
            self.browser.wait()
            self.profile.cleanup()


class Hyperbrowser(TcpServer):
    """`faults` lists statuses for the next requests to start or stop a session. `before_answer` runs once one has been made."""

    def __init__(self):
        super().__init__(self.answer)
        self.sessions = []
        self.faults = {"POST": [], "PUT": []}
        self.refuses_sockets = False
        self.before_answer = lambda: None
        self.env = {"HYPERBROWSER_API_KEY": KEY, "HYPERBROWSER_BASE_URL": self.url}

    def statuses(self):
        return [session.status for session in self.sessions]

    def answer(self, client, stream):
        head, body = read_request(stream)
        method, target, _ = head.split(maxsplit=2)
        headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in head.splitlines()[1:])}
        for session in self.sessions:
            if target == f"/?token={session.token}" and session.status == "active" and not self.refuses_sockets:
                return session.relay(client, head)
        status, reply = self.route(method, target, headers, body)
        text = json.dumps(reply).encode()
        client.sendall(b"HTTP/1.1 %d Status\r\nContent-Type: application/json\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s"
                       % (status, len(text), text))

    def route(self, method, target, headers, body):
        if headers.get("x-api-key") != KEY:
            return 401, {"message": f"Invalid API key {headers.get('x-api-key')}"}
        if self.faults.get(method):
            return self.faults[method].pop(0), {"error": "Try again later"}
        if (method, target) == ("POST", "/api/session") and headers.get("content-type") == "application/json":
            return self.create(json.loads(body))
        for session in self.sessions:
            if (method, target) == ("PUT", f"/api/session/{session.id}/stop"):
                session.stop()
                return 200, {"success": True}
        return 404, {"message": "Not found"}

    def create(self, options):
        for name, value in options.items():
            if type(value) is not OPTIONS.get(name):
                return 400, {"message": f"Invalid option {name}"}
        session = Session(options)
        self.sessions.append(session)
        self.before_answer()
        return 200, {"id": session.id, "status": "active", "token": session.token,
                     "wsEndpoint": f"ws://127.0.0.1:{self.port}/?token={session.token}"}

    def close(self):
        for session in self.sessions:
            session.stop()
        super().close()
