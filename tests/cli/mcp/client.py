"""A bare client of `hag mcp`, and a small shop for it."""

import json
import queue
import re
import subprocess
import threading
from pathlib import Path

from support import HAG, HagTest, environment
from support.site import Site

PASSWORD = "correct-horse-battery"
SHOP = """<!doctype html><meta charset=utf-8><title>Shop</title><h1>Lamps</h1>
    <label>Customer <input id=customer></label><label>PIN <input type=password id=pin></label>
    <button onclick="out.textContent = `Hello ${customer.value}, ${pin.value}`">Sign in</button>
    <button onclick="fetch('/_/echo?order', {method: 'POST'}).then(() => out.textContent = 'Order placed')">Order</button>
    <button onclick="list.append(list.firstChild)">Rotate</button>
    <ul id=list><li>Brass<li>Oak<li>Paper</ul><p id=out role=status>Idle</p>"""


class Client:
    def __init__(self, folder, *flags, env=None):
        self.process = subprocess.Popen([HAG, "mcp", *flags], cwd=folder, env=environment(**(env or {})),
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.lines = queue.Queue()
        self.said = ""
        self.last_id = 0
        self.reader = threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout])
        self.reader.start()

    def close(self):
        self.process.stdin.close()
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()
            self.reader.join()
            self.process.stdout.close()

    def write(self, data):
        self.process.stdin.write(data + b"\n")
        self.process.stdin.flush()

    def notify(self, method, **params):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def send(self, method, **params):
        self.last_id += 1
        self.write(json.dumps({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).encode())
        return self.last_id

    def receive(self):
        line = self.lines.get(timeout=120).decode()
        self.said += line
        return json.loads(line)

    def request(self, method, **params):
        sent = self.send(method, **params)
        response = self.receive()
        assert response["id"] == sent, response
        return response

    def call(self, name, fails=False, **arguments):
        result = self.request("tools/call", name=name, arguments=arguments)["result"]
        text = result["content"][0]["text"]
        assert result["isError"] == fails, text
        return text

    def run(self, *lines, **options):
        return self.call("run", code="\n".join(lines), **options)

    def descendants(self, process=None):
        tasks = Path(f"/proc/{process or self.process.pid}/task").glob("*/children")
        children = [int(child) for task in tasks for child in task.read_text().split()]
        return children + [one for child in children for one in self.descendants(child)]


def ref(text, label):
    return "@" + re.search(re.escape(label) + r" \[(e\d+)\]", text)[1]


class McpTest(HagTest):
    def setUp(self):
        super().setUp()
        self.write("site/index.html", SHOP)
        self.site = Site(self.folder / "site")
        self.addCleanup(self.site.close)
        self.settings()

    def settings(self, **more):
        self.write("hag.json", json.dumps({"base_url": self.site.url} | more))

    def start(self, *flags, env=None):
        client = Client(self.folder, *flags, env=env)
        self.addCleanup(client.close)
        return client

    def orders(self):
        return sum(request.endswith("?order") for request in self.site.requests)
