"""No test sees what the one before it left in the browser. The cases are in isolation.hag."""

import select
import threading
from http.cookies import SimpleCookie
from pathlib import Path

from support import HagTest, eventually
from support.hyperbrowser import Session
from support.watched_site import WatchedHandler, WatchedSite

PAGE = """
<!doctype html>
<body>
<script>
  const other = location.hostname === "localhost" ? "127.0.0.1" : "localhost";
  if (window === top && !opener) document.body.innerHTML = `<iframe src="//${other}:${location.port}/state.html"></iframe>`;
  const files = () => navigator.storage.getDirectory();

  async function leave() {
    document.cookie = "partitioned=1; Secure; SameSite=None; Partitioned";
    localStorage.left = sessionStorage.left = 1;
    await new Promise(done => indexedDB.open("left").onsuccess = done);
    await caches.open("left");
    await (await files()).getFileHandle("left", {create: true});
    await navigator.serviceWorker.register("/idle/service.js");
  }
  const look = async () => ({
    cookie: document.cookie.includes("partitioned"),
    local: "left" in localStorage,
    session: "left" in sessionStorage,
    database: (await indexedDB.databases()).length > 0,
    cache: await caches.has("left"),
    file: !(await (await files()).keys().next()).done,
    service: (await navigator.serviceWorker.getRegistrations()).length > 0,
  });

  const shared = said => new Promise(done => {
    const {port} = window.worker = new SharedWorker("/shared.js");
    port.onmessage = event => done(event.data);
    port.postMessage(said);
  });
  async function hold() {
    await new Promise(done => navigator.locks.request("left", () => new Promise(() => done())));
    const channel = window.channel = new BroadcastChannel("left");
    channel.onmessage = () => channel.postMessage("here");
    await shared(true);
    await new Promise(done => (window.stream = new EventSource("/stream")).onopen = done);
  }
  const listen = async () => ({
    lock: (await navigator.locks.query()).held.length > 0,
    worker: await shared(false),
    connection: await (await fetch("/streams")).json(),
    channel: await new Promise(done => {
      const channel = new BroadcastChannel("left");
      channel.onmessage = () => done(true);
      channel.postMessage("anyone?");
      if (!window.channel) setTimeout(done, 200, false);
    }),
  });

  const popUp = url => open(url);
  // The other window may not be listening yet.
  const ask = (there, what) => new Promise(done => {
    const timer = setInterval(() => there.postMessage({what}, "*"), 20);
    addEventListener("message", ({data}) => data.done === what && done(data.result, clearInterval(timer)));
  });
  const answers = {};
  addEventListener("message", async ({data: {what}, source}) =>
    what && source.postMessage({done: what, result: await (answers[what] ??= {leave, look}[what]())}, "*"));
</script>
"""


class Handler(WatchedHandler):
    def do_GET(self):
        if self.path.startswith("/personal/"):
            self.send_personal(self.path.removeprefix("/personal/"))
        elif self.path == "/private/is-known":
            self.reply(200, str("Authorization" in self.headers).lower())
        elif self.path == "/stream":
            self.hold_stream()
        elif self.path == "/streams":
            # A browser takes a moment to hang up, so the second to ask waits for that.
            if not self.server.first_question.acquire(blocking=False):
                eventually(lambda: not self.server.streaming.is_set(), 5)
            self.reply(200, str(self.server.streaming.is_set()).lower())
        else:
            super().do_GET()

    def send_personal(self, kind):
        """It depends on who asks, and says that it may be kept."""
        who = SimpleCookie(f"who=nobody; {self.headers.get('Cookie', '')}")["who"].value
        lasting = {"Cache_Control": "public, max-age=3600, immutable"}
        if kind == "redirect":
            self.reply(301, Location=f"/_/echo?{who}", **lasting)
        elif kind == "script":
            self.reply(200, f"export default '{who}'", Content_Type="text/javascript", **lasting)
        else:
            self.reply(200, who, **lasting)

    def hold_stream(self):
        self.server.streaming.set()
        self.reply(200, Content_Type="text/event-stream", Content_Length=1000)
        select.select([self.connection], [], [])
        self.server.streaming.clear()
        self.close_connection = True


class Isolation(HagTest):
    def check(self, *arguments):
        self.write("state.html", PAGE)
        self.write("idle/service.js", "")
        self.write("shared.js", "let left = false; onconnect = ({ports: [port]}) => port.onmessage = ({data}) => port.postMessage(left ||= data)")
        with WatchedSite(self.folder) as site:
            site.RequestHandlerClass = Handler
            site.streaming, site.first_question = threading.Event(), threading.Lock()
            done = self.hag("run", Path(__file__).with_name("isolation.hag"), "--jobs", "1",
                            "--param", f"site={site.url}", "--param", f"other={site.other_url}", *arguments)
        self.assertIn("2 passed", done.stderr)

    def test_in_the_headless_shell(self):
        self.check("--browser", "chromium-headless-shell")

    def test_in_full_chromium(self):
        self.check("--browser", "chromium")

    def test_in_a_remote_browser(self):
        remote = Session({})
        self.addCleanup(remote.stop)
        self.check("--cdp-url", f"ws://127.0.0.1:{remote.port}{remote.path}")
