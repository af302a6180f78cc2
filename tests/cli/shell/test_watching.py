"""hag trace and hag stream."""

import json
import stat
import urllib.error
import urllib.request

from cli.shell.common import ShellTest

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def trace_calls(test, *flags):
    """Gives the HAR file of a page that sends credentials in every way."""
    test.hag("trace", *flags)
    test.open("login.html")
    test.hag("click", 'button "Call"')
    test.hag("wait", "--text", "called")
    test.hag("trace", "stop", "calls.har")
    return test.folder / "calls.har"


class Trace(ShellTest):
    def test_requests_are_kept_and_credentials_are_not(self):
        self.open("other.html")
        file = trace_calls(self, "--bodies")
        self.assertNotIn("-sealed", file.read_text())
        self.assertEqual(stat.S_IMODE(file.stat().st_mode), 0o600)
        page, query, as_json, form, parts, moved, missing, dropped = json.loads(file.read_text())["log"]["entries"]
        self.assertIn("<title>Sign in</title>", page["response"]["content"]["text"])
        self.assertEqual([(one["name"], one["value"]) for one in query["request"]["queryString"]],
                         [("page", "2"), ("access_token", "***"), ("odd", "{a|b}[1]%"), ("next", "***")])
        self.assertEqual(json.loads(as_json["request"]["postData"]["text"]), {"item": "lamp", "login": {"apiKey": "***"}})
        self.assertIn({"name": "Authorization", "value": "***"}, as_json["request"]["headers"])
        self.assertEqual(form["request"]["postData"]["text"], "item=mug&client_secret=***")
        self.assertRegex(parts["request"]["postData"]["text"], r"(?s)\*\*\*\r\n.*chair")
        self.assertEqual([(one["response"]["status"], one["response"]["redirectURL"]) for one in (moved, missing, dropped)],
                         [(303, "/_/status/404"), (404, ""), (0, "")])
        self.assertIn("ERR_", dropped["response"]["_error"])

    def test_a_trace_that_cannot_be_written_goes_on(self):
        self.hag("trace", "start")
        self.hag("trace", status=2)
        self.open("other.html")
        self.write("file", "")
        self.hag("trace", "stop", "file/a.har", status=1)
        self.assertEqual(self.data("trace", "stop", "a.har")["requests"], 1)
        self.assertNotIn("Remember", (self.folder / "a.har").read_text())
        self.assertIn("no trace is running", self.hag("trace", "stop", "a.har", status=2).stderr)


def pictures(stream):
    unread = b""
    while chunk := stream.read1():
        *parts, unread = (unread + chunk).split(b"\r\n--picture")
        yield from (part.partition(b"\r\n\r\n")[2] for part in parts)


class Stream(ShellTest):
    def status_of(self, url, **headers):
        try:
            with DIRECT.open(urllib.request.Request(url, headers=headers), timeout=60) as reply:
                return reply.status
        except urllib.error.HTTPError as refusal:
            with refusal:
                return refusal.code

    def test_the_view_needs_its_token_and_follows_the_current_tab(self):
        self.open()
        url = self.out("stream", "start")
        self.assertRegex(url, r"^http://127\.0\.0\.1:\d+/\?token=\w{32}$")
        self.assertEqual(self.data("stream", "start"), {"url": url})
        root, frames = url.partition("?")[0], url.replace("/?", "/frames?")
        self.assertEqual([self.status_of(url), self.status_of(root), self.status_of(root + "frames?token=0"),
                          self.status_of(url, Host="shop.example")], [200, 401, 401, 403])

        with DIRECT.open(frames, timeout=60) as stream:
            shown = pictures(stream)
            first = next(shown)
            self.assertEqual(first[:2], b"\xff\xd8")
            self.hag("tab", "new", f"{self.site.url}/other.html")
            self.assertTrue(any(picture != first for picture in shown))

            self.hag("open", url, "--session", "viewer")
            self.hag("wait", "role=img", "--session", "viewer")
            self.hag("stream", "stop")
        self.assertRaises(urllib.error.URLError, self.status_of, url)
        self.assertNotEqual(self.out("stream", "start").partition("?")[2], url.partition("?")[2])
