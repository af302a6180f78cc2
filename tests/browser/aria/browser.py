"""Chromium over its debugging pipe, for calling the page script's modules directly."""

import fcntl
import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

PAGE_SOURCES = Path(__file__).resolve().parents[3] / "runtime" / "injected"


def bundle(*modules):
    """A script that puts the exports of these modules of runtime/injected in the global `hag`."""
    entry = "".join(f'export * from "./{module}";' for module in modules)
    return subprocess.run(["esbuild", "--bundle", "--format=iife", "--global-name=hag", "--log-level=warning"],
                          input=entry, cwd=PAGE_SOURCES, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


class Browser:
    """One tab. After `open` or `show`, `evaluate` runs in an isolated world that holds `script`."""

    def __init__(self, script):
        self.script = script
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        theirs = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (their_input, their_output)]
        program = os.environ.get("HAG_BROWSER", "chromium-headless-shell")
        self.pid = os.posix_spawnp(
            program, [program, "--headless", "--no-sandbox", "--remote-debugging-pipe",
                      f"--user-data-dir={self.profile.name}"], os.environ, setpgroup=0,
            file_actions=[(os.POSIX_SPAWN_DUP2, theirs[0], 3), (os.POSIX_SPAWN_DUP2, theirs[1], 4),
                          (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
        for end in (their_input, their_output, *theirs):
            os.close(end)
        self.output, self.input = open(our_output, "wb"), open(our_input, "rb", buffering=0)
        self.unread, self.events, self.last_id, self.session, self.world = b"", [], 0, {}, None
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.frame = target["targetId"]
        self.call("Page.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=1280, height=900, deviceScaleFactor=1, mobile=False)

    def close(self):
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.output.close()
        self.input.close()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            chunk = self.input.read(1 << 20)
            if not chunk:
                raise RuntimeError("the browser has gone")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        self.events.append(message.get("method"))
        return message

    def call(self, method, **params):
        self.last_id += 1
        self.output.write(json.dumps({"id": self.last_id, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.output.flush()
        while (message := self.receive()).get("id") != self.last_id:
            pass
        if "error" in message or "exceptionDetails" in message["result"]:
            raise RuntimeError(f"{method}: {message}")
        return message["result"]

    def open(self, url):
        self.events.clear()
        if problem := self.call("Page.navigate", url=url).get("errorText"):
            raise RuntimeError(f"{url}: {problem}")
        while "Page.loadEventFired" not in self.events:
            self.receive()
        self.enter()

    def show(self, html):
        self.call("Page.setDocumentContent", frameId=self.frame, html="<!doctype html>" + html)
        self.enter()

    def enter(self):
        """Makes the isolated world in the current document."""
        self.world = self.call("Page.createIsolatedWorld", frameId=self.frame)["executionContextId"]
        self.evaluate(self.script)

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, contextId=self.world, returnByValue=True, awaitPromise=True)
        return answer["result"].get("value")
