"""The HTTP client: framing, kept-alive connections, redirects, TLS and proxies."""

import base64
import time

from support.network import Authority, Proxy, TcpServer, read_request
from support.probe import ProbeTest, probe

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
FINE = {"status": 200, "body": "ok"}


def fetch(url, env=None, ca_file="", **request):
    return probe("http", env, ca_file=ca_file, steps=[{"url": url} | request])[0]


def redirect(status, location):
    return f"HTTP/1.1 {status} Moved\r\nLocation: {location}\r\nContent-Length: 0\r\n\r\n".encode()


class HttpTest(ProbeTest):
    def serve(self, *responses, tls=None, keep_alive=True):
        """Gives the responses in turn, and the last from then on. A list is sent piece by piece."""
        waiting, requests = list(responses), []

        def answer(peer, stream):
            while request := read_request(stream):
                requests.append(request)
                response = waiting.pop(0) if len(waiting) > 1 else waiting[0]
                for piece in response if isinstance(response, list) else [response]:
                    peer.sendall(piece)
                    time.sleep(0.001)
                if not keep_alive:
                    return

        server = self.using(TcpServer(answer, tls))
        server.requests = requests
        return server


class Plain(HttpTest):
    def test_a_request_as_it_is_sent(self):
        server = self.serve(OK)
        url = f"http://ada:p%40ss@localhost:{server.port}/a b?q=é#top"
        self.assertEqual(fetch(url, method="PUT", headers=[["X-One", "1"]], body="é"), FINE)
        head, body = server.requests[0]
        self.assertEqual((head.splitlines()[0], body), ("PUT /a%20b?q=%C3%A9 HTTP/1.1", "é".encode()))
        self.assertLessEqual(
            {
                "X-One: 1",
                f"Host: localhost:{server.port}",
                "Authorization: Basic " + base64.b64encode(b"ada:p@ss").decode(),
            },
            set(head.splitlines()),
        )

    def test_every_framing_even_a_byte_at_a_time(self):
        for response in [
            OK,
            b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\no\r\n1;x=y\r\nk\r\n0\r\nT: 1\r\n\r\n",
            b"HTTP/1.0 200 OK\r\n\r\nok",
            b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\n\r\n" + OK,
        ]:
            for pieces in ([response], [bytes([byte]) for byte in response]):
                self.assertEqual(fetch(self.serve(pieces, keep_alive=False).url), FINE, pieces)
        self.assertEqual(fetch(self.serve(OK[:-2]).url, method="HEAD"), {"status": 200, "body": ""})
        self.assertEqual(fetch(self.serve(b"HTTP/1.1 204 No Content\r\n\r\n").url), {"status": 204, "body": ""})

    def test_large_bodies_and_headers(self):
        large = "x" * (20 << 20)
        server = self.serve(
            f"HTTP/1.1 200 OK\r\nX: {'h' * 40000}\r\nContent-Length: {len(large)}\r\n\r\n{large}".encode()
        )
        self.assertTrue(fetch(server.url, method="POST", body=large)["body"] == large)
        self.assertEqual(len(server.requests[0][1]), len(large))

    def test_broken_answers_are_errors_that_hide_the_query(self):
        for response, phrase in [
            (b"", "closed with no answer"),
            (OK[:20], "in the middle"),
            (OK[:-1], "in the middle"),
            (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n", "in the middle"),
            (b"SSH-2.0-OpenSSH\r\n\r\n", "is not HTTP"),
            (b"HTTP/1.1 200 OK\r\n" + b"X: y\r\n" * 100_000, "headers are over 256 KiB"),
        ]:
            server = self.serve(response, keep_alive=False)
            self.assert_error(fetch(server.url + "/p?key=hidden"), 3, f"cannot reach {server.url}/p: ", phrase)

    def test_an_answer_that_stalls(self):
        server = self.serve(OK[:-1])
        self.assert_error(fetch(server.url, timeout_ms=200), 3, "no answer within 0.2 s")
        self.assert_error(fetch(server.url, cancel_ms=50), 130)

    def test_a_server_that_does_not_read(self):
        server = self.using(TcpServer(lambda *_: time.sleep(30)))
        self.assert_error(
            fetch(server.url, method="POST", body="x" * (20 << 20), timeout_ms=300), 3, "no answer within"
        )

    def test_nothing_breaks_out_of_its_line(self):
        server = self.serve(OK)
        for request in [
            {"headers": [["X", "1\r\nY: 2"]]},
            {"headers": [["X: 1\r\nY", "2"]]},
            {"method": "GET / HTTP/1.1\r\n"},
            {"headers": [["Content-Length", "0"]]},
        ]:
            self.assert_error(fetch(server.url, **request), 3)
        self.assertEqual(server.connections, 0)
        fetch(server.url + "/\r\nY: 2")
        self.assertTrue(server.requests[0][0].startswith("GET /Y:%202 HTTP/1.1"))
        self.assert_error(fetch("file:///no/such/file"), 3, "starts with http: or https:")

    def test_connections_are_kept_unless_the_server_ends_them(self):
        for header, connections in [(b"", 1), (b"Connection: close\r\n", 3), (b"Keep-Alive: timeout=1\r\n", 3)]:
            server = self.serve(OK.replace(b"OK\r\n", b"OK\r\n" + header))
            self.assertEqual(probe("http", steps=[{"url": server.url}] * 3), [FINE] * 3)
            self.assertEqual(server.connections, connections)

    def test_a_connection_closed_while_idle_is_not_used(self):
        server, stalled = self.serve(OK, keep_alive=False), self.serve(b"")
        outcomes = probe(
            "http", steps=[{"url": server.url}, {"url": stalled.url, "timeout_ms": 500}, {"url": server.url}]
        )
        self.assertEqual(outcomes[::2], [FINE] * 2)

    def test_only_redirects_within_the_origin_that_keep_the_method_are_followed(self):
        server, other = self.serve(redirect(307, "/b"), redirect(308, "c"), OK), self.serve(OK)
        self.assertEqual(fetch(server.url + "/a", method="POST", body="1"), FINE)
        self.assertEqual(
            [(head.split()[1], body) for head, body in server.requests], [("/a", b"1"), ("/b", b"1"), ("/c", b"1")]
        )
        for status, location in [(307, other.url), (302, "/b"), (307, "/loop")]:
            self.assertEqual(fetch(self.serve(redirect(status, location)).url)["status"], status)
        self.assertEqual(other.connections, 0)


class Secure(HttpTest):
    def setUp(self):
        self.authority = self.using(Authority())

    def test_a_good_certificate(self):
        context = self.authority.context("DNS:localhost,IP:127.0.0.1")
        server = self.serve(OK, tls=context)
        steps = [{"url": f"https://localhost:{server.port}", "method": "POST", "body": "x" * (8 << 20)}] * 2
        self.assertEqual(probe("http", ca_file=self.authority.file, steps=steps), [FINE] * 2)
        self.assertEqual(fetch(server.url, {"HAG_CA_FILE": self.authority.file}), FINE)
        self.assertEqual(fetch(server.url, {"SSL_CERT_FILE": self.authority.file}), FINE)
        self.assertEqual(context.asked, ["localhost", None, None])

    def test_bad_certificates_are_refused_before_anything_is_sent(self):
        server = self.serve(OK, tls=self.authority.context("DNS:other.test"))
        self.assert_error(
            fetch(f"https://localhost:{server.port}", ca_file=self.authority.file), 3, "hostname mismatch"
        )
        self.assert_error(fetch(server.url, ca_file=self.authority.file), 3, "IP address mismatch")
        stranger = self.serve(OK, tls=self.using(Authority()).context("IP:127.0.0.1"))
        self.assert_error(fetch(stranger.url, ca_file=self.authority.file), 3, "is not trusted", "HAG_CA_FILE")
        self.assertEqual(server.requests + stranger.requests, [])

    def test_mistakes_in_setting_tls_up(self):
        server = self.serve(OK, tls=self.authority.context("IP:127.0.0.1"))
        self.assert_error(fetch(server.url, ca_file="/no/ca.pem"), 3, "certificates in /no/ca.pem: No such file")
        self.assert_error(fetch(server.url, ca_file=__file__), 3, "PEM")
        plain = self.using(TcpServer(lambda peer, stream: (peer.sendall(OK), stream.read())))
        self.assert_error(fetch(f"https://127.0.0.1:{plain.port}"), 3, "does not speak TLS")

    def test_a_body_that_ends_with_the_connection(self):
        server = self.serve(b"HTTP/1.0 200 OK\r\n\r\nok", tls=self.authority.context("IP:127.0.0.1"), keep_alive=False)
        self.assertEqual(fetch(server.url, ca_file=self.authority.file), FINE)

    def test_a_tunnel_keeps_the_proxys_password_from_the_server(self):
        server = self.serve(OK, tls=self.authority.context("DNS:api.test"))
        proxy = self.using(Proxy(server.port, "Basic " + base64.b64encode(b"me:p@ss").decode()))
        env = {
            "https_proxy": f"me:p%40ss@127.0.0.1:{proxy.port}",
            "HAG_CA_FILE": self.authority.file,
            "NO_PROXY": "b.test",
        }
        self.assertEqual(fetch("https://api.test/", env), FINE)
        self.assertNotIn("Proxy-Authorization", server.requests[0][0])
        refused = fetch("https://api.test/", env | {"https_proxy": f"http://me:wrong@127.0.0.1:{proxy.port}"})
        self.assert_error(refused, 3, f"through the proxy 127.0.0.1:{proxy.port}", "status 407")
        self.assertNotIn("wrong", str(refused))

    def test_plain_http_is_forwarded_and_loopback_is_not_proxied(self):
        server = self.serve(OK)
        proxy = self.using(Proxy(server.port))
        self.assertEqual(fetch("http://api.test:81/a?b", {"HTTP_PROXY": proxy.url}), FINE)
        self.assertEqual(fetch(server.url, {"HTTP_PROXY": proxy.url}), FINE)
        self.assertEqual([head.splitlines()[0] for head in proxy.heads], ["GET http://api.test:81/a?b HTTP/1.1"])
        self.assert_error(
            fetch("http://api.test/", {"HTTP_PROXY": proxy.url.replace("http", "socks5")}), 3, "an HTTP proxy"
        )
