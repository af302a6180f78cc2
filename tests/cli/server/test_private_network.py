"""A job reaches loopback only if its operator says so. Every server here is the test's own, on loopback."""

from support.server import ServerTest
from support.site import Site

INSIDE = "for staff only"


class PrivateNetwork(ServerTest):
    def setUp(self):
        super().setUp()
        self.write("inside/index.html", f"<p>{INSIDE}")
        self.write("named/index.html", "<p>welcome")
        self.inside = self.enterContext(Site(self.folder / "inside"))
        self.named = self.enterContext(Site(self.folder / "named"))

    def reads(self, url):
        return [f'output http_get("{url}").body', f'open "{url}"\noutput text of css "p"']

    def test_by_default_it_does_not(self):
        server = self.serve()
        port = self.inside.server_port
        for host in "127.0.0.1", "localhost":
            for script in self.reads(f"http://{host}:{port}/index.html"):
                with self.subTest(script):
                    result = server.run(script, base_url=self.inside.url)
                    self.assertEqual(result["status"], "failed")
                    self.assertIn("--allow private-network", str(result["error"]))
        self.assertEqual(self.inside.requests, [])

    def test_a_named_host_is_no_way_to_another(self):
        there = f"{self.inside.url}/index.html"
        server = self.serve("--base-url", self.named.url)
        for script in self.reads("/index.html"):
            self.assertIn("welcome", server.run(script)["value"])
        for script in self.reads(f"/_/redirect?to={there}"):
            self.assertEqual(server.run(script)["status"], "failed")
        self.write("named/tries.html", f"""<iframe src="{there}"></iframe><img src="{there}"><script>
            const work = `fetch("{there}", {{mode: "no-cors"}}).then(() => "reached", () => "refused").then(postMessage)`;
            const tries = Promise.all([
              fetch("{there}", {{mode: "no-cors"}}).then(() => "reached", () => "refused"),
              new Promise(done => new Worker(URL.createObjectURL(new Blob([work]))).onmessage = event => done(event.data)),
              new Promise(done => new WebSocket("{there.replace("http", "ws")}").onerror = () => done("refused"))]);
            </script>""")
        self.assertEqual(server.run('open "/tries.html"\noutput js "await tries"')["value"], ["refused"] * 3)
        self.assertEqual(self.inside.requests, [])

    def test_the_operator_can_allow_it(self):
        self.write("hosts.json", '{"allowed_hosts": ["127.0.0.1"]}')
        for flags in ["--allow", "private-network"], ["--config", "hosts.json"]:
            server = self.serve(*flags)
            for script in self.reads(f"{self.inside.url}/index.html"):
                self.assertIn(INSIDE, server.run(script)["value"])

    def test_a_browser_that_cannot_be_held_to_it_is_refused(self):
        for flags in ["--cdp-url", self.named.url], ["--proxy", self.named.url], ["--engine", "lightpanda"]:
            self.assertIn("--allow private-network", self.hag("serve", "--port", "0", *flags, status=2).stderr)
