"""Who may call `hag serve`, and what a submitted script may touch."""

import json
import socket
import sys

from support import ROOT
from support.server import TOKEN, ServerTest
from support.site import Site

PRIVATE = "the operator's own words"


class Callers(ServerTest):
    def test_the_token_is_needed(self):
        server = self.serve()
        for given in (None, "Bearer", "Bearer " + TOKEN[:-1], f"Bearer {TOKEN}x", "Basic " + TOKEN):
            server.call("GET", "/jobs", status=401, Authorization=given)
        server.call("GET", f"/jobs?token={TOKEN}", status=401, Authorization=None)
        server.call("POST", "/jobs", {"script": ""}, status=401, Authorization=None)
        server.call("GET", "/health", Authorization=None)
        server.call("GET", "/jobs", Authorization="bearer " + TOKEN)

    def test_where_the_token_comes_from(self):
        server = self.serve(env={"HAG_SERVER_TOKEN": ""})
        made = server.process.stderr.readline().removeprefix("token: ").strip()
        self.assertRegex(made, "^[0-9a-f]{32}$")
        server.call("GET", "/jobs", Authorization="Bearer " + made)
        (self.folder / "token").write_bytes("the-token-in-a-file\r\n".encode("utf-16"))
        self.serve("--token-file", "token").call("GET", "/jobs", Authorization="Bearer the-token-in-a-file")
        self.assertIn("16 or more", self.hag("serve", "--port", 0, env={"HAG_SERVER_TOKEN": "short"}, status=2).stderr)

    def test_foreign_hosts_and_origins_are_refused(self):
        server = self.serve("--allow-host", "hag.internal")
        for host in ("shop.example", f"localhost.shop.example:{server.port}", "127.0.0.1.shop.example", "",
                     "shop.example@localhost"):
            server.call("GET", "/doc", status=403, Host=host)
        for origin in ("https://shop.example", "null", "http://127.0.0.1:1", ""):
            server.call("GET", "/jobs", status=403, Origin=origin)
        server.call("GET", "/jobs", Origin=server.url)
        server.call("GET", "/jobs", Host=f"localhost:{server.port}")
        server.call("GET", "/jobs", Host="HAG.internal", Origin="https://hag.internal")

    def test_what_is_not_quite_http(self):
        server = self.serve()
        head = f"Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        for sent, statuses in [
            ("nonsense\r\n\r\n", [400]), (f"GET /{'a' * 40000} HTTP/1.1\r\n\r\n", [431]),
            (f"POST /jobs HTTP/1.1\r\n{head}Content-Length: 9\r\n\r\n{{", [400]),
            (f"PUT /jobs HTTP/1.1\r\n{head}\r\nGET /nowhere HTTP/1.1\r\n{head}\r\n", [405, 404]),
            (f"POST /jobs HTTP/1.1\r\n{head}Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n"
             '5\r\n{"scr\r\n8\r\nipt":""}\r\n0\r\n\r\n', [100, 202]),
            (f"POST /jobs HTTP/1.1\r\n{head}Transfer-Encoding: chunked\r\n\r\nffffff\r\n", [413]),
        ]:
            with self.subTest(sent=sent[:30]), socket.create_connection(("127.0.0.1", server.port)) as line:
                line.sendall(sent.encode())
                line.shutdown(socket.SHUT_WR)
                replies = b"".join(iter(lambda: line.recv(65536), b"")).split(b"HTTP/1.1 ")[1:]
                self.assertEqual([int(reply[:3]) for reply in replies], statuses)

    def test_wrong_flags_and_a_port_in_use(self):
        for flags in (["--allow", "everything"], ["--port", "99999"], ["--max-run-time", "soon"]):
            self.assertIn(flags[0], self.hag("serve", *flags, status=2).stderr)
        self.assertIn("cannot listen", self.hag("serve", "--port", self.serve().port, status=3).stderr)


class Scripts(ServerTest):
    def setUp(self):
        super().setUp()
        self.private = self.write("private.html", f"<title>{PRIVATE}</title>{PRIVATE}")
        self.write("helpers.hag", "fn answer() { return 42 }")
        self.write("type.json", '{"type": "string"}')

    def test_what_is_plain_in_the_text_is_refused_before_it_runs(self):
        server = self.serve()
        for privilege, lines in {
            "files": ['import "helpers.hag"', 'import "helper.hag"', 'let x = extract file "type.json" "it"',
                      'print read_text("private.html")', 'write_text("new.txt", "a")', 'screenshot "new.png"',
                      'pdf "new.pdf"', 'save session "new.json"', 'load session "type.json"',
                      'upload "private.html" into css "input"', 'download { click css "a" }',
                      'fn later() { return read_json("type.json") }'],
            "environment": ['print env("HOME")'], "processes": ['mcp tools { command: "true" }'],
        }.items():
            for line in lines:
                with self.subTest(line=line):
                    problem = server.call("POST", "/jobs", {"script": "print 1\n" + line}, status=422)
                    self.assertEqual((problem["line"], problem["hints"]),
                                     (2, [f"its operator can allow that with --allow {privilege}"]))
        self.assertEqual(server.run('import "std/forms"\nfn env(a) { return a }\noutput env(1)')["value"], 1)

    def test_no_address_leads_to_a_file(self):
        server, url = self.serve(), self.private.as_uri()
        for order in ({"script": "", "base_url": url}, {"objective": "read it", "start_url": url}):
            self.assertIn("file-urls", server.call("POST", "/jobs", order, status=422)["hints"][0])
        addresses = [url, " FILE" + url[4:], "view-source:" + url, "chrome://version", "about:version",
                     str(self.private), "private.html"]
        steps = [f"{verb} {json.dumps(address)}" for address in addresses for verb in ("open", "new tab")]
        result = server.run("".join(f'test "{rank}" {{ {step} }}\n' for rank, step in enumerate(steps)))
        self.assertEqual([test["error"]["kind"] for test in result["tests"]], ["usage"] * len(steps))

    def test_no_page_leads_to_a_file(self):
        url = self.private.as_uri()
        self.write("site/index.html", f'<a href="{url}">Here</a> <a href="/_/redirect?to={url}">There</a>'
                                      f'<iframe src="{url}"></iframe> <a href="/_/download?name=a.txt&text=a">Get</a>')
        with Site(self.folder / "site") as site:
            result = self.serve("--base-url", site.url).run(f"""
                for start in ["about:blank", "data:text/html,a", "/"] {{
                  open start
                  output js "fetch('{url}').then(reply => reply.text(), () => 'refused')"
                  js "window.open('{url}'); location = '{url}'"
                  wait 100ms
                  output page.title
                }}
                open "/"
                try {{ output text of css "body" in css "iframe" within 300ms }} catch {{ }}
                for name in ["Get", "Here", "There"] {{
                  try {{ click role link name }} catch {{ }}
                  output page.title
                }}
                try {{ switch tab "own words" within 300ms\noutput page.title }} catch {{ }}
            """, base_url=site.url)
        self.assertEqual((result["status"], result["outputs"].count("refused")), ("succeeded", 3), result)
        self.assertNotIn("own words", json.dumps(result))

    def test_the_operators_values_stay_out_of_reach(self):
        self.write("hag.json", json.dumps({"inventory": [{"name": "pin", "value": PRIVATE}]}))
        env = {"HAG_PARAM_USER": PRIVATE, "HAG_SECRET_KEY": PRIVATE}
        server = self.serve(env=env)
        self.assertEqual(server.run('param user = "nobody"\noutput user')["value"], "nobody")
        for name in ("key", "pin"):
            self.assertEqual(server.run(f"secret {name}")["error"]["message"], f"the secret `{name}` has no value")
        result = self.serve("--allow", "environment", env=env).run(
            'param user\nsecret key\nsecret pin\noutput [user == key and key == pin, env("HAG_SERVER_TOKEN")]')
        self.assertEqual(result["value"], [True, None])

    def test_a_job_leaves_no_file_behind(self):
        before = sorted(self.folder.iterdir())
        result = self.serve("--timeout", "200ms", "--load-timeout", "60s").run('open "about:blank"\nclick button "None"')
        self.assertEqual(result["error"]["kind"], "failure")
        self.assertNotIn("screenshot", json.dumps(result))
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_the_operator_can_allow_each(self):
        result = self.serve("--allow", "files").run('import "helpers.hag"\nwrite_json("new.json", answer())')
        self.assertEqual((result["status"], (self.folder / "new.json").read_text().strip()), ("succeeded", "42"))
        self.assertEqual(self.serve("--allow", "file-urls").run('open "private.html"\noutput page.title')["value"], PRIVATE)

    def test_the_settings_mcp_servers_need_allowing_too(self):
        peer = {"command": sys.executable, "args": ["-B", str(ROOT / "tests/support/mcp_server.py")]}
        self.write("hag.json", json.dumps({"mcpServers": {"peer": peer}}))
        script = 'output peer.echo({text: "hi"})'
        self.serve().call("POST", "/jobs", {"script": script}, status=422)
        self.assertIn("hi", json.dumps(self.serve("--allow", "processes,environment").run(script)["value"]))
