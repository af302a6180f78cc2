"""http_get, http_post and http_request, against a server on loopback that says what it was sent."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from support import HagTest

SECRET = {"HAG_SECRET_TOKEN": "tok-4711-abc"}


class Mirror(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        seen = {"method": self.command, "path": self.path, "body": body, "host": self.headers["Host"].split(":")[0],
                "type": self.headers["Content-Type"], "authorization": self.headers["Authorization"]}
        self.server.seen.append(seen)
        query = dict(parse_qsl(urlsplit(self.path).query))
        if "hang" in query:
            return self.rfile.read()
        self.send_response(int(query.get("status", 200)))
        self.send_header("Location", query.get("to", self.path))
        self.send_header("Content-Type", "application/json" + ("; charset=ISO-8859-1" if "latin" in query else ""))
        self.end_headers()
        if "latin" in query:
            return self.wfile.write('"café €"'.encode("cp1252"))
        self.wfile.write(json.dumps(seen | {"count": len(self.server.seen), "other": self.server.other}).encode())

    do_GET = do_POST = do_PUT = answer

    def log_message(self, *_):
        pass


class Requests(HagTest):
    def setUp(self):
        super().setUp()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
        self.seen = self.server.seen = []
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.other = self.server.other = f"http://localhost:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def go(self, source, **options):
        return self.run_script(source, "--base-url", self.url, **options)

    def test_a_body_is_decoded_by_its_charset(self):
        self.assertEqual(self.go('print http_get("/?latin=1").json').stdout, "café €\n")

    def test_methods_and_bodies(self):
        done = self.go("""
            let answer = http_get("/a?x=1", {query: {q: "b c", status: 404}})
            print [answer.status, answer.headers["content-type"], answer.json.method, parse_json(answer.body) == answer.json]
            http_post("/b", {json: {n: [1]}})
            http_post("/c", {form: {name: "A&B", n: 2}})
            http_request("put", "/d", {body: "<a/>", headers: {"content-type": "text/xml"}})
        """)
        self.assertEqual(done.stdout, '[404, "application/json", "GET", true]\n')
        self.assertIn('✓ http_post("/b", {json: {n: [1]}}) → 200', done.stderr)
        self.assertEqual([(one["method"], one["path"], one["type"], one["body"]) for one in self.seen], [
            ("GET", "/a?x=1&q=b%20c&status=404", None, ""),
            ("POST", "/b", "application/json", '{"n":[1]}'),
            ("POST", "/c", "application/x-www-form-urlencoded", "name=A%26B&n=2"),
            ("PUT", "/d", "text/xml", "<a/>")])

    def test_a_check_asks_again_but_never_posts_again(self):
        self.go('expect http_get("/").json.count >= 3')
        self.go('expect http_post("/").json.count == 0', status=1)
        self.assertEqual([one["method"] for one in self.seen], ["GET", "GET", "GET", "POST"])

    def test_a_redirect_takes_no_header_to_another_origin(self):
        done = self.go(f"""
            let options = {{headers: {{Authorization: "Bearer x"}}, json: 1}}
            print http_post("/?status=303&to=/home", options).url
            http_post("/?status=307&to={self.other}/away", options)
        """)
        self.assertEqual(done.stdout, f"{self.url}/home\n")
        self.assertEqual([(one["method"], one["body"], one["authorization"]) for one in self.seen[1::2]],
                         [("GET", "", "Bearer x"), ("POST", "1", None)])
        self.assertIn("redirects more than 10 times", self.go('http_get("/?status=302")', status=1).stderr)

    def test_allowed_hosts_hold_at_every_hop(self):
        self.write("hag.json", '{"allowed_hosts": ["shop.test"]}')
        for address in (self.other, f"/?status=302&to={self.other}"):
            self.assertIn("localhost is not among the allowed hosts", self.go(f'http_get("{address}")', status=2).stderr)
        self.assertEqual({one["host"] for one in self.seen}, {"127.0.0.1"})

    def test_a_secret_goes_only_where_the_user_said(self):
        send = 'secret token\nlet answer = http_get({}, {{headers: {{Authorization: "Bearer ${{token}}"}}}})\n'
        done = self.go(send.format(f'"{self.other}"') + "print [answer.status, answer.json.authorization]", env=SECRET)
        self.assertEqual(self.seen.pop()["authorization"], "Bearer tok-4711-abc")
        self.assertRegex(done.stdout, r"^\[200, .*\*\*\*")
        self.assertNotIn("4711", done.stdout + done.stderr)
        self.run_script("param api\n" + send.format("api"), "--param", f"api={self.other}", env=SECRET)
        self.go(send.format('env("API")'), env=SECRET | {"API": self.other})
        self.seen.clear()

        done = self.go(send.format('http_get("/").json.other'), env=SECRET | {"API": self.other}, status=2)
        self.assertIn("a secret may not be sent to localhost", done.stderr)
        self.go('secret token\nhttp_post("/", {query: {status: 307, to: http_get("/").json.other}, json: [token]})', env=SECRET, status=2)
        self.assertEqual({one["host"] for one in self.seen}, {"127.0.0.1"})

    def test_faults(self):
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            for source, status, words in (
                    (f'http_get("http://127.0.0.1:{unheard.getsockname()[1]}")', 1, "cannot reach"),
                    ('http_get("/?hang=1") within 300ms', 1, "cannot reach"),
                    ('http_get("file:///none")', 1, "not an http or https URL"),
                    ('http_get("/", {headers: {A: "b\\r\\nC: d"}})', 1, "header"),
                    ('http_post("/", {jsno: 1})', 2, "did you mean `json`"),
                    ('http_post("/", {json: 1, body: ""})', 2, "only one of"),
                    ('http_request("GET /", "/")', 2, "not an HTTP method")):
                with self.subTest(source):
                    self.assertIn(words, self.go(source, status=status).stderr)
