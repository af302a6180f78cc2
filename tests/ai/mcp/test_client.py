"""The MCP client against scripted servers: its settings, and the faults that real servers do not show on request."""

import json
import sys

from support import eventually, is_running, mcp_server
from support.network import TcpServer, read_request
from support.probe import ProbeTest, call, probe


def local(*fault, **settings):
    # Isolated, since the script's folder has a module named `site`.
    return {"command": sys.executable, "args": ["-I", mcp_server.__file__, *fault]} | settings


def results(config, *steps, **job):
    outcome = probe("mcp", config=config, steps=steps, **job)
    return outcome.get("results", outcome)


def has_ended(process):
    return eventually(lambda: not is_running(process), 10)


class Settings(ProbeTest):
    def test_mistakes_are_named(self):
        for config, phrase in [
            ("npx", "must be an object"),
            ({}, "either `command` or `url`"),
            ({"command": "a", "url": "http://localhost"}, "either `command` or `url`"),
            ({"comand": "a"}, "did you mean `command`?"),
            ({"command": "a", "args": "-y"}, "`args` must be a list"),
            ({"command": "a", "env": {"A": []}}, "`env` must be an object of text"),
            ({"command": "a", "headers": {"A": "b"}}, "`headers` goes with `url`"),
            ({"url": "localhost/mcp"}, "`url` must be an http"),
            ({"url": "http://localhost", "type": "htp"}, "did you mean `http`?"),
            ({"command": "a", "type": "sse"}, "does not fit its `command`"),
            ({"command": "a", "timeout": 0}, "`timeout` must be"),
            ({"command": "a", "disabled": "no"}, "true or false"),
        ]:
            self.assert_error(probe("mcp", config=config), 2, "MCP server `s`: ", phrase)

    def test_tools_are_listed_across_pages_and_can_be_chosen(self):
        def names(**settings):
            return list(probe("mcp", config=local(**settings))["tools"])

        self.assertEqual(names(autoApprove=[]), [f"s.{name}" for name in mcp_server.NAMES])
        self.assertEqual(names(includeTools=["die", "echo", "hang"], excludeTools=["hang"]), ["s.echo", "s.die"])
        self.assertEqual(names(disabled=True, command="no-such-program"), [])
        self.assert_error(
            probe("mcp", config=local(excludeTools=["ecko"])), 2, "has no tool `ecko`", "did you mean `echo`?"
        )

    def test_a_server_gets_its_own_variables_and_none_of_our_keys(self):
        seen = results(local(env={"PORT": 80}, cwd="/usr"), call("environment"), env={"OPENAI_API_KEY": "sk-1"})[0]
        self.assertEqual((seen["variables"]["PORT"], seen["folder"]), ("80", "/usr"))
        self.assertNotIn("OPENAI_API_KEY", seen["variables"])


class Stdio(ProbeTest):
    def test_the_forms_of_a_result(self):
        one, two = {"type": "text", "text": "one"}, {"type": "text", "text": "two"}
        image = {"type": "image", "mimeType": "image/png", "data": "AA=="}
        self.assertEqual(
            results(
                local("chatter"),
                call("result", content=[one, two]),
                call("result", content=[one, image]),
                call("result", content=[one], structuredContent={"n": 1}),
                call("result", content=[]),
                call("result", content=[one], structuredContent={"result": "one"}),
            ),
            ["one\ntwo", ["one", image], {"n": 1}, "", "one"],
        )

    def test_a_tools_own_errors_are_failures(self):
        flagged, refused, wanting, after = results(
            local(),
            call("result", isError=True, **mcp_server.text("No such file")),
            call("refuse"),
            call("result", resultType="input_required"),
            call("echo", text="a\nb"),
        )
        self.assert_error(flagged, 1, "s.result failed: No such file")
        self.assert_error(refused, 1, "s.refuse failed: Not today")
        self.assert_error(wanting, 1, "asks for more input")
        self.assertEqual(after, "a\nb")

    def test_a_result_with_only_a_state_is_asked_for_again(self):
        done, endless, asking = results(
            local(),
            call("result", rounds=2),
            call("result", rounds=11),
            call("result", resultType="input_required", requestState="a", inputRequests={"q": {"method": "roots/list"}}),
        )
        self.assertEqual(done, "ééé")
        self.assert_error(endless, 1, "not done after 10 more requests")
        self.assert_error(asking, 1, "asks for more input")

    def test_responses_in_any_order_reach_their_threads(self):
        steps = [call("echo", text=str(number), delay=(8 - number) / 100) for number in range(8)]
        self.assertEqual(results(local(), *steps, parallel=True), list("01234567"))

    def test_the_servers_requests_are_answered_even_when_their_ids_collide_with_ours(self):
        self.assertEqual(
            results(local(), call("ask_back")), [{"heard": [{}, {"code": -32601, "message": "Method not found"}]}]
        )

    def test_faults_of_start_up(self):
        self.assert_error(results({"command": "no-such-program -y"}), 3, "cannot find the program", "go in `args`")
        self.assert_error(
            results(local("exit", env={"API_KEY": "0123456789"})),
            3,
            "MCP server `s` exited with status 1",
            "its last words:\n  no database at ***",
        )
        self.assert_error(
            results(local("silent", timeout=1500)), 3, "did not answer within 1.5 s", "not an MCP message: Listening"
        )
        self.assert_error(results(local("old")), 3, 'version "1999"')
        self.assert_error(results(local("endless")), 3, "more than 1000 pages")
        self.assert_error(results(local("silent"), cancel_ms=100), 130)

    def test_a_server_that_dies(self):
        for outcome in results(local(), call("die"), call("echo", text="late")):
            self.assert_error(outcome, 3, "MCP server `s` exited with status 9", "out of memory")

    def test_a_call_that_hangs_is_cancelled(self):
        hung, count = results(local(), call("hang", timeout_ms=1000), call("cancelled"))
        self.assert_error(hung, 3, "MCP server `s` did not answer within 1 s", "  thinking\n  still thinking")
        self.assertEqual(count, "1")

    def test_a_server_that_will_not_leave_is_killed_with_its_children(self):
        self.assertEqual([has_ended(process) for process in results(local(), call("dig_in"))[0]["ids"]], [True, True])


def http(status, body="", **headers):
    fields = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} X\r\n{fields}Content-Length: {len(body.encode())}\r\n\r\n{body}"


def events(body):
    return http(200, body, Content_Type="text/event-stream; charset=utf-8")


class Http(ProbeTest):
    def serve(self, special):
        """special(head, message) may give a response in place of the usual one."""
        log = []

        def usual(message):
            if "id" not in message or "method" not in message:
                return http(202)
            return http(200, json.dumps(mcp_server.answer(message)), Mcp_Session_Id=f"id{len(log)}")

        def talk(peer, stream):
            while request := read_request(stream):
                head, message = request[0], json.loads(request[1] or "{}")
                log.append((head, message))
                peer.sendall((special(head, message) or usual(message)).encode())

        server = self.using(TcpServer(talk))
        server.log, server.config = log, {"url": server.url + "/mcp", "headers": {"Authorization": "Bearer 0123456789"}}
        return server

    def test_the_session_is_carried_renewed_and_ended(self):
        server = self.serve(
            lambda head, message: message.get("method") == "tools/call" and "id1\r\n" in head and http(404)
        )
        self.assertEqual(results(server.config, call("echo", text="a")), ["a"])
        self.assertEqual(
            [message.get("method") for _, message in server.log[-5:]],
            ["tools/call", "initialize", "notifications/initialized", "tools/call", None],
        )
        self.assertNotIn("Mcp-Session-Id", server.log[-4][0])
        goodbye = server.log[-1][0].splitlines()
        self.assertLessEqual(
            {
                "DELETE /mcp HTTP/1.1",
                "Mcp-Session-Id: id7",
                "MCP-Protocol-Version: 2025-06-18",
                "Authorization: Bearer 0123456789",
            },
            set(goodbye),
        )
        self.assertEqual(server.connections, 1)

    def test_events_in_every_spelling_with_a_ping_and_a_break(self):
        def special(head, message):
            if message.get("method") == "tools/call":
                special.lines = json.dumps(mcp_server.answer(message), indent=1).splitlines()
                return events(
                    '\ufeffretry: 1\n: hi\r\ndata:\r\n\r\nid: 7\rdata:{"jsonrpc":"2.0","id":0,"method":"ping"}\r\r'
                )
            return "Last-Event-ID: 7" in head and events(
                "".join(f"data: {line}\r\n" for line in special.lines) + "\r\n"
            )

        server = self.serve(special)
        self.assertEqual(results(server.config, call("echo", text="é")), ["é"])
        self.assertIn({"jsonrpc": "2.0", "id": 0, "result": {}}, [message for _, message in server.log])

    def test_faults_of_a_call(self):
        for response, phrase in [
            (events(": bye\n\n"), "closed its stream before it answered"),
            (http(500), "status 500"),
            (events("data: x")[:-1], "did not answer within 0.5 s"),
        ]:
            server = self.serve(lambda _, message, r=response: message.get("method") == "tools/call" and r)
            self.assert_error(results(server.config, call("echo", timeout_ms=500))[0], 3, "MCP server `s` ", phrase)

    def test_faults_of_connecting(self):
        denial = json.dumps({"jsonrpc": "2.0", "id": None, "error": {"message": "bad token 0123456789"}})
        for response, phrase in [
            (http(401, denial), "status 401: bad token ***"),
            (http(404), "status 404"),
            (http(200, "<html>"), "does not speak MCP"),
        ]:
            self.assert_error(results(self.serve(lambda *_, r=response: r).config), 3, phrase)

    def test_a_legacy_server_cannot_send_our_headers_elsewhere(self):
        other = self.serve(lambda *_: None)
        server = self.serve(lambda *_: events(f"event: endpoint\ndata: {other.url}/messages\n\n"))
        self.assert_error(results(server.config | {"type": "sse"}), 3, "another origin")
        self.assertEqual(other.connections, 0)
