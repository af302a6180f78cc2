"""`hag serve` on a free port of loopback, and a client for it."""

import http.client
import json
import re
import subprocess
import textwrap
from pathlib import Path

from . import HAG, HagTest, environment

TOKEN = "a-token-for-tests-only"


class Server:
    def __init__(self, folder, *flags, env=None):
        self.process = subprocess.Popen([HAG, "serve", "--port", "0", *map(str, flags)], cwd=folder, encoding="utf-8",
                                        env=environment(**{"HAG_SERVER_TOKEN": TOKEN} | (env or {})),
                                        stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        greeting = self.process.stderr.readline()
        self.url, port = re.match(r"listening on (http://127\.0\.0\.1:(\d+))|", greeting).groups()
        assert port, greeting
        self.port = int(port)

    def close(self):
        """Stops it, and fails unless it ends well."""
        self.process.terminate()
        _, said = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, said

    def open(self, method, path, body=None, **headers):
        """Gives the response, unread. A header that is None is not sent."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Authorization": f"Bearer {TOKEN}", "Connection": "close"} | headers
        connection.request(method, path, body if body is None or isinstance(body, bytes) else json.dumps(body).encode(),
                           {name.replace("_", "-"): value for name, value in headers.items() if value is not None})
        return connection.getresponse()

    def call(self, method, path, body=None, status=200, **headers):
        with self.open(method, path, body, **headers) as response:
            text = response.read().decode()
        assert response.status == status, f"{response.status}, not {status}: {text}"
        return json.loads(text) if response.getheader("Content-Type") == "application/json" else text

    def submit(self, script=None, **fields):
        """Gives the job's path."""
        fields |= {"script": textwrap.dedent(script).lstrip("\n")} if script is not None else {}
        return "/jobs/" + self.call("POST", "/jobs", fields, status=202)["id"]

    def events(self, job, **headers):
        with self.open("GET", job + "/events", **headers) as response:
            yield from (json.loads(line[6:]) for line in response if line.startswith(b"data: "))

    def wait_for(self, job, **wanted):
        """Gives the first event that has these fields."""
        return next(event for event in self.events(job) if wanted.items() <= event.items())

    def result(self, job):
        while "ended_at" not in self.call("GET", job + "?wait=60"):
            pass
        return self.call("GET", job + "/result")

    def run(self, script=None, **fields):
        return self.result(self.submit(script, **fields))

    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024


class ServerTest(HagTest):
    def serve(self, *flags, env=None):
        server = Server(self.folder, *flags, env=env)
        self.addCleanup(server.close)
        return server
