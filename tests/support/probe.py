"""Drives the runtime's HTTP, WebSocket, model and MCP clients with no browser, through tests/support/probe.

An outcome is the result, or {"exit", "error", "hints"}. A job's steps share one client.
"""

import json
import subprocess
import unittest
from pathlib import Path

from . import HAG, environment

PROBE = str(Path(HAG).with_name("hag_probe"))


def probe(client, env=None, **job):
    done = subprocess.run([PROBE], input=json.dumps({"client": client} | job), env=environment(**(env or {})),
                          capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, f"the probe ended with status {done.returncode}:\n{done.stderr}"
    return json.loads(done.stdout)


def complete_all(standin, *requests, env=None, **job):
    """The replies of a stand-in model. A request has system, parts, tools, schema, timeout_ms and cancel_ms."""
    outcome = probe("model", standin.env() | (env or {}), **{"model": standin.model} | job,
                    steps=[{"parts": ["Hello"]} | request for request in requests])
    assert "replies" in outcome, outcome
    return outcome["replies"]


def complete(standin, **request):
    return complete_all(standin, request)[0]


def call(tool, timeout_ms=60000, **arguments):
    """A step of an MCP job, whose server is always named `s`."""
    return {"tool": f"s.{tool}", "arguments": arguments, "timeout_ms": timeout_ms}


class ProbeTest(unittest.TestCase):
    maxDiff = None

    def using(self, server):
        """Closes the server when the test ends."""
        self.addCleanup(server.close)
        return server

    def assert_error(self, outcome, status, *phrases):
        self.assertIsInstance(outcome, dict)
        self.assertEqual(outcome.get("exit"), status, outcome)
        for phrase in phrases:
            self.assertIn(phrase, "\n".join([outcome["error"], *outcome["hints"]]))
