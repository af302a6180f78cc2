"""Stubs, blocks, waits, headers, passwords, proxies, certificates, cookies and the console."""

import json

from browser.browsers.common import ISOLATED, SiteTest
from support.network import Authority, Proxy
from support.watched_site import PASSWORD, USER, basic

FETCH = '''fn get(url) { return js 'fetch(url).then(async r => `${r.status} ${await r.text()}`, () => "failed")' using {url: url} }\n'''


class Stubs(SiteTest):
    def test_a_stub_answers_in_place_of_the_server(self):
        self.write("logo.svg", "<svg/>")
        found = self.outputs(FETCH + '''
            stub("/api", {json: {name: "Zoë"}})
            stub(/\\/api\\/broken$/, {status: 599, body: "later", headers: {"Retry-After": 3}, times: 2})
            stub("/api/saved", {method: "post", status: 201})
            stub("/picture", {file: "logo.svg"})
            open site
            output [get("/api"), get("/api/broken"), get("/api/saved"), get("/picture")]
            output js 'fetch("/api/broken").then(r => [r.headers.get("retry-after"), r.headers.get("content-type")])'
            output js 'fetch("/picture").then(r => r.headers.get("content-type"))'
            output js 'fetch("/api/saved", {method: "POST"}).then(r => r.status)'
            output get("/api/broken")
            unstub("/api")
            output get("/api")
            unstub()
            output get("/picture")
        ''')
        ada = '200 {"name":"Zoë"}'
        self.assertEqual(found, [[ada, "599 later", ada, "200 <svg/>"], ["3", "text/plain; charset=utf-8"],
                                 "image/svg+xml", 201, ada, "404 not found", "404 not found"])
        self.assertEqual(sum("/api" in request for request in self.site.requests), 1)

    def test_another_origin_can_be_stubbed_with_its_preflight(self):
        found = self.outputs('''
            stub("/api", {json: [1], method: "PUT", times: 1})
            open site
            output js 'fetch(url, {method: "PUT", credentials: "include", headers: {"X-A": "b"}}).then(r => r.json())' using {url: other + "/api"}
        ''')
        self.assertEqual(found, [[1]])
        self.assertFalse([request for request in self.site.requests if "/api" in request])

    def test_stubs_and_blocks_hold_in_frames_popups_new_tabs_and_workers(self):
        self.write("worker.js", 'fetch("/api").then(r => r.text()).then(postMessage)')
        self.write("inner.html", '<script src="/tracker.js"></script><script>fetch("/api").then(r => r.text()).then(t => out.append(t))</script><p id=out></p>')
        self.write("index.html", f'<iframe src="{self.site.other_url}/inner.html"></iframe><a target=_blank href="/inner.html">Pop</a>'
                                 '<button onclick="window.open(\'/page\')">Open</button>')
        self.run_on_site('''
            stub("/api", {body: "stubbed"})
            stub("/page", {body: "<h1>Made up</h1>"})
            block("tracker")
            open site
            expect text of css "#out" in css "iframe" == "stubbed"
            expect js 'new Promise(done => new Worker("/worker.js").onmessage = e => done(e.data))' == "stubbed"
            click link "Pop"
            switch tab "inner.html"
            expect text of css "#out" == "stubbed"
            close tab
            click button "Open"
            switch tab "/page"
            expect heading "Made up" is visible
            new tab other + "/inner.html"
            expect text of css "#out" == "stubbed"
        ''', ISOLATED)
        self.assertFalse([request for request in self.site.requests if "/api" in request or "tracker" in request or "/page" in request])

    def test_workers_run_when_nothing_is_stubbed(self):
        self.write("inner.js", "postMessage(1)")
        self.write("outer.js", 'new Worker("/inner.js").onmessage = event => postMessage(event.data + 1)')
        self.write("sound.js", "")
        found = self.outputs('''
            open site
            output js 'new Promise(done => new Worker("/outer.js").onmessage = event => done(event.data))'
            output js 'new OfflineAudioContext(1, 1, 8000).audioWorklet.addModule("/sound.js").then(() => "loaded")'
        ''')
        self.assertEqual(found, [2, "loaded"])

    def test_a_stub_comes_before_a_service_worker_and_ends_with_its_test(self):
        self.write("sw.js", 'oninstall = () => skipWaiting(); onactivate = () => clients.claim(); onfetch = e => e.respondWith(new Response("worker"))')
        self.run_on_site(FETCH + '''
            test "first" {
              open site
              js 'navigator.serviceWorker.register("/sw.js"); 0'
              expect get("/api") == "200 worker"
              stub("/api", {body: "stubbed"})
              expect get("/api") == "200 stubbed"
            }
            test "second" {
              open site
              expect get("/api") == "404 not found"
            }
        ''')

    def test_mistakes_are_named(self):
        for call, message in [('stub("a", {stauts: 1})', "did you mean `status`"),
                              ('stub("a", {status: 42})', "from 200 to 599"),
                              ('stub("a", {body: "", json: 1})', "only one of"),
                              ('unstub("a")', 'nothing is stubbed or blocked with "a"'),
                              ('set_headers({"X-A": "b\\nX-B: c"})', "must be one line"),
                              ('set_headers({Cookie: "a=b"})', "set_cookie"),
                              ('http_auth("a", "b", "https://*.example.com")', "is not an origin"),
                              ('set_cookie("a", "b")', "which site"),
                              ('set_cookie("a", "b;c", {url: site})', "refused the cookie")]:
            with self.subTest(call):
                self.assertIn(message, self.run_on_site(call, status=2).stderr)


class Waiting(SiteTest):
    def test_each_request_is_given_once_whether_it_came_before_or_after_the_wait(self):
        self.write("index.html", """<script>const save = n => fetch("/_/echo", {method: "POST", body: "n=" + n, headers: {"X-N": n}})</script>
                                    <button onclick="fetch('/_/echo'); save(1); setTimeout(save, 300, 2)">Save</button>""")
        first, second, statuses = self.outputs('''
            open site
            click button "Save"
            output wait_for_request("/echo", "POST")
            output wait_for_request(/echo$/, "post").body
            wait until requests("/echo")[2].status != null
            output pluck(requests("/echo"), "method")
        ''')
        self.assertEqual((first["url"], first["body"], first["headers"]["x-n"], first["type"]),
                         (self.site.url + "/_/echo", "n=1", "1", "fetch"))
        self.assertEqual((second, statuses), ("n=2", ["GET", "POST", "POST"]))

    def test_the_network_can_be_slowed_cut_and_restored(self):
        slow, cut, restored = self.outputs(FETCH + '''
            open site
            throttle({latency: 300ms})
            output js 'const start = Date.now(); fetch("/_/delay").then(() => Date.now() - start)'
            throttle({offline: true})
            output [get("/_/delay"), js 'navigator.onLine']
            throttle({})
            output get("/_/delay")
        ''')
        self.assertGreater(slow, 250)
        self.assertEqual((cut, restored), (["failed", False], "200 ok"))

    def test_a_request_that_never_comes_fails_the_step(self):
        done = self.run_on_site('let sent = wait_for_request("/never") within 200ms', status=1)
        self.assertIn('no request for "/never" was sent within', done.stderr)


class HeadersAndPasswords(SiteTest):
    def setUp(self):
        super().setUp()
        site, other = self.site.url, self.site.other_url
        self.write("inner.html", f'<img src="{site}/from-frame.png">')
        self.write("index.html", f'''<img src="/own.png"><img src="{other}/foreign.png"><img src="/_/redirect?to={other}/redirected.png">
                                     <iframe src="{other}/inner.html"></iframe><a target=_blank href="/popup">Pop</a>''')

    def check_header_reach(self, source, *arguments, **options):
        site, other = self.site.url, self.site.other_url
        self.site.seen.clear()
        self.run_on_site(source + '''
            open site
            wait until js 'document.readyState' == "complete"
            click link "Pop"
            switch tab "popup"
            new tab site + "/tab"
            open other + "/elsewhere"
        ''', ISOLATED, *arguments, **options)
        ours = {f"{site}/{path}": "t0ken" for path in ["", "own.png", "_/redirect", "from-frame.png", "popup", "tab"]}
        theirs = {f"{other}/{path}": None for path in ["foreign.png", "redirected.png", "inner.html", "elsewhere"]}
        self.assertEqual(self.site.header_by_url("X-Token"), ours | theirs)

    def test_a_header_goes_to_one_origin_only(self):
        self.check_header_reach('set_headers({"X-Token": "t0ken"})')
        self.check_header_reach('open other + "/elsewhere"', "--header", "X-Token: t0ken", "--base-url", self.site.url)
        self.check_header_reach("", env={"HAG_HEADERS": '{"X-Token": "t0ken"}'})

    def test_a_header_can_name_its_origin_and_be_taken_back(self):
        self.run_on_site('''
            set_headers({"X-Token": "a"}, other)
            open site + "/1"
            open other + "/2"
            set_headers({"x-token": null}, other)
            open other + "/3"
        ''')
        self.assertEqual(list(self.site.header_by_url("X-Token").values()), [None, "a", None])

    def test_a_password_goes_to_one_origin_only(self):
        visits = '''
            open site + "/private/1"
            expect heading "Inside" is visible
            try { new tab other + "/private/2" } catch err { }
        '''
        for source, arguments in [('secret password\nhttp_auth("ada", password)', []), ("", ["--http-auth", f"{USER}:{PASSWORD}"])]:
            self.site.seen.clear()
            self.run_on_site(source + visits, *arguments, env={"HAG_SECRET_PASSWORD": PASSWORD})
            self.assertEqual(self.site.header_by_url("Authorization"),
                             {self.site.url + "/private/1": basic(USER, PASSWORD), self.site.other_url + "/private/2": None})

    def test_a_wrong_password_is_tried_once_and_never_shown(self):
        done = self.run_on_site('open site + "/private/"\nprint text of css "h1"\nprint "not-the-password"',
                                env={"HAG_HTTP_AUTH": "ada:not-the-password"})
        self.assertEqual(done.stdout, "Keep out\n***\n")
        self.assertEqual(sum(url.endswith("/private/") for url, _ in self.site.seen), 2)


class Routes(SiteTest):
    def proxy(self, authorization=None):
        proxy = Proxy(self.site.server_port, authorization)
        self.addCleanup(proxy.close)
        return proxy

    def test_pages_load_through_a_proxy_unless_their_host_bypasses_it(self):
        for arguments in [], ["--user-data-dir", "profile"]:
            proxy = self.proxy()
            self.run_on_site('open site\nexpect heading "Home" is visible\nopen other',
                             "--proxy", f"127.0.0.1:{proxy.port}", "--proxy-bypass", "localhost", *arguments)
            self.assertEqual({head.split()[1] for head in proxy.heads if "favicon" not in head}, {self.site.url + "/"})

    def test_a_proxy_gets_its_password_and_a_site_does_not(self):
        proxy = self.proxy(basic("me", "p@ss/word"))
        self.run_on_site('open site\nexpect heading "Home" is visible\ntry { open site + "/private/" } catch err { }',
                         env={"HAG_PROXY": f"http://me:p%40ss%2Fword@127.0.0.1:{proxy.port}"})
        self.assertTrue(any("Proxy-Authorization" in head for head in proxy.heads))
        self.assertEqual(self.site.header_by_url("Authorization"), {self.site.url + "/": None, self.site.url + "/private/": None})

    def test_an_untrusted_certificate_is_accepted_only_when_asked(self):
        authority = Authority()
        self.addCleanup(authority.close)
        port = self.serve(tls=authority.context("IP:127.0.0.1")).server_port
        self.write("outer.html", f'<iframe src="https://localhost:{port}/"></iframe><a target=_blank href="/">Pop</a>')
        source = f'''open "https://127.0.0.1:{port}/outer.html"
            expect heading "Home" in css "iframe" is visible
            click link "Pop"
            switch tab 2
            expect heading "Home" is visible
        '''
        self.assertIn("--ignore-https-errors", self.run_script(source, status=1).stderr)
        self.run_script(source, "--ignore-https-errors", ISOLATED)


class CookiesAndConsole(SiteTest):
    def test_cookies_are_set_read_and_cleared(self):
        sent, visible, jar, left, none = self.outputs('''
            set_cookie("early", 1, {url: site, http_only: true, same_site: "strict", expires: 1m})
            set_cookie("foreign", "x", {domain: "localhost"})
            open site + "/_/echo"
            set_cookie("late", "b")
            reload
            output text of css "#cookies"
            output js 'document.cookie'
            output cookies()
            clear_cookies("early")
            output pluck(cookies(), "name")
            clear_cookies()
            output cookies()
        ''')
        self.assertEqual((sent, visible, left, none), ("early=1; late=b", "late=b", ["foreign", "late"], []))
        self.assertEqual((jar[0]["http_only"], jar[0]["same_site"], jar[0]["expires"] > 1e9), (True, "Strict", True))
        self.assertEqual(jar[2], {"name": "late", "value": "b", "domain": "127.0.0.1", "path": "/", "expires": None,
                                  "http_only": False, "secure": False, "same_site": "Lax"})

    def test_errors_are_kept_from_every_page_frame_and_tab(self):
        self.write("inner.html", "<script>console.error('from', location.hostname)</script><p>Done</p>")
        self.write("first.html", "<script>console.log('hello', 2, {a: 1}, [3]);\nnull.x</script>")
        self.write("index.html", f'<iframe src="{self.site.other_url}/inner.html"></iframe><a target=_blank href="/inner.html">Pop</a>')
        errors, messages = self.outputs('''
            open site + "/first.html"
            open site
            wait until text "Done" in css "iframe" is visible
            click link "Pop"
            switch tab 2
            js 'Promise.reject(new RangeError("late")); 0'
            wait until len(console_errors()) == 4
            output console_errors()
            output console_messages()
        ''', ISOLATED)
        self.assertEqual(errors, ["Uncaught TypeError: Cannot read properties of null (reading 'x')", "from localhost",
                                  "from 127.0.0.1", "Uncaught (in promise) RangeError: late"])
        self.assertEqual(messages[0], {"level": "log", "text": "hello 2 {a: 1} [3]", "url": self.site.url + "/first.html", "line": 1})
        self.assertEqual(messages[1]["line"], 2)

    def test_a_flood_of_messages_is_bounded_and_pushes_no_error_out(self):
        self.write("index.html", "<script>console.error('first'); for (let n = 0; n < 10100; n++) console.log(n)</script>")
        done = self.run_on_site("open site\noutput [len(console_messages()), console_errors()]")
        self.assertEqual(json.loads(done.stdout), [10000, ["first"]])
