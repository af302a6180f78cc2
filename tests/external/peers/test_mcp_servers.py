"""The MCP client against the protocol's reference servers, and against servers made with its SDK."""

import subprocess
import tempfile
import threading
from pathlib import Path

from support import environment
from support.probe import ProbeTest, call, complete, probe
from support.standin import PROVIDERS, StandIn, in_turn

HERE = Path(__file__).resolve().parent
EVERYTHING = str(HERE / "node_modules/@modelcontextprotocol/server-everything/dist/index.js")
FILESYSTEM = str(HERE / "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
MADE_WITH_SDK = str(HERE / "mcp_servers.mjs")


class PeerTest(ProbeTest):
    def listen(self, *arguments):
        """Starts a server, and gives its host and port."""
        server = subprocess.Popen(
            ["node", "--import", HERE / "loopback.mjs", *arguments],
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.addCleanup(lambda: (server.kill(), server.wait()))
        said = []
        for line in server.stdout:
            if line.startswith("port "):
                threading.Thread(target=lambda: (server.stdout.read(), server.stdout.close()), daemon=True).start()
                return f"127.0.0.1:{line.split()[1]}"
            said.append(line)
        self.fail("the server did not start:\n" + "".join(said))

    def run_steps(self, config, *steps, **job):
        outcome = probe("mcp", config=config, steps=steps, **job)
        self.assertIn("results", outcome)
        return outcome


class Everything(PeerTest):
    def check(self, config):
        outcome = self.run_steps(
            config,
            call("echo", message="Grüße\n" + "x" * 300_000),
            call("get-sum", a=2, b=3.5),
            call("get-sum", a="two"),
            call("get-structured-content", location="Chicago"),
            call("get-tiny-image"),
            call("toggle-simulated-logging"),
            call("trigger-long-running-operation", duration=0.3, steps=3),
            call("trigger-long-running-operation", timeout_ms=500, duration=60, steps=1),
            parallel=True,
        )
        echoed, summed, mistaken, weather, picture, _, slow, too_slow = outcome["results"]
        self.assertTrue(echoed == "Echo: Grüße\n" + "x" * 300_000, echoed)
        self.assertIn("5.5", summed)
        self.assert_error(mistaken, 1, "s.get-sum failed: ")
        self.assertEqual(weather.keys(), {"temperature", "conditions", "humidity"})
        self.assertEqual((picture[1]["type"], picture[1]["mimeType"]), ("image", "image/png"))
        self.assertIn("completed", slow)
        self.assert_error(too_slow, 3, "MCP server `s` did not answer within 0.5 s")
        self.assertNotIn("s.simulate-research-query", outcome["tools"])  # It can be called only as a task.

    def test_stdio(self):
        self.check({"command": "node", "args": [EVERYTHING, "stdio"]})

    def test_streamable_http(self):
        self.check({"url": f"http://{self.listen(EVERYTHING, 'streamableHttp')}/mcp"})

    def test_legacy_sse_whether_named_or_found(self):
        url = f"http://{self.listen(EVERYTHING, 'sse')}/sse"
        self.check({"url": url, "type": "sse"})
        self.check({"url": url})


class Filesystem(PeerTest):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.config = {"command": "node", "args": [FILESYSTEM, str(self.folder)]}

    def test_files_are_written_read_and_listed(self):
        note = str(self.folder / "note.txt")
        _, read, listed, missing = self.run_steps(
            self.config,
            call("write_file", path=note, content="é\nb"),
            call("read_text_file", path=note),
            call("list_directory", path=str(self.folder)),
            call("read_text_file", path=note + "x"),
        )["results"]
        self.assertEqual((Path(note).read_text(encoding="utf-8"), read, listed), ("é\nb", "é\nb", "[FILE] note.txt"))
        self.assert_error(missing, 1, "ENOENT")

    def test_its_own_complaint_at_start_up_is_passed_on(self):
        outcome = probe("mcp", config={"command": "node", "args": [FILESYSTEM, str(self.folder / "missing")]})
        self.assert_error(outcome, 3, "exited with status 1", "accessible")

    def test_every_provider_takes_the_real_servers_schemas(self):
        tools = (
            self.run_steps(self.config)["tools"] | self.run_steps({"command": "node", "args": [EVERYTHING]})["tools"]
        )
        for provider in PROVIDERS:
            model = self.using(StandIn(provider, in_turn("ok")))
            self.assertEqual(complete(model, tools={name[2:]: schema for name, schema in tools.items()})["text"], "ok")
            self.assertGreater(len(model.requests[0].tools), 20)


class MadeWithSdk(PeerTest):
    def check(self, config):
        plain, encoded, mistaken = self.run_steps(
            config, call("greet", name="Ada"), call("greet", name=" Zoë\r\n"), call("greet")
        )["results"]
        self.assertEqual((plain, encoded), ("Hello, Ada", "Hello,  Zoë\r\n"))
        self.assert_error(mistaken, 1, "s.greet failed: ", "name")

    def test_stateless_over_stdio(self):
        self.check({"command": "node", "args": [MADE_WITH_SDK, "stateless-stdio"]})

    def test_stateless_over_http(self):
        self.check({"url": f"http://{self.listen(MADE_WITH_SDK, 'stateless-http')}/"})

    def test_a_server_of_both_families(self):
        self.check({"url": f"http://{self.listen(MADE_WITH_SDK, 'both-http')}/"})

    def test_websocket(self):
        self.check({"url": f"ws://{self.listen(MADE_WITH_SDK, 'websocket')}/"})
