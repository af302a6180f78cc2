"""A site that notes the headers of each request, and asks for a password under /private/."""

import base64
from urllib.parse import urlsplit

from .site import Handler, Site

USER, PASSWORD = "ada", "analytical:engine"


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


class WatchedHandler(Handler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.seen.append((f"http://{self.headers['Host']}{url.path}", self.headers))
        self.path = url._replace(scheme="", netloc="").geturl()  # A proxy passes on the whole URL.
        if not self.path.startswith("/private/"):
            return super().do_GET()
        if self.headers["Authorization"] == basic(USER, PASSWORD):
            return self.reply(200, "<h1>Inside</h1>")
        self.reply(401, "<h1>Keep out</h1>", WWW_Authenticate='Basic realm="tests"')

    do_POST = do_GET


class WatchedSite(Site):
    def __init__(self, folder, tls=None):
        self.tls = tls
        self.seen = []
        super().__init__(folder)
        self.RequestHandlerClass = WatchedHandler

    def get_request(self):
        peer, address = super().get_request()
        if self.tls:
            peer = self.tls.wrap_socket(peer, server_side=True, do_handshake_on_connect=False)
        return peer, address

    def handle_error(self, request, client_address):
        if not self.tls:  # Browsers break off handshakes that they do not trust.
            super().handle_error(request, client_address)

    def header_by_url(self, name):
        """What the last request for each address had for that header, or None."""
        return {url: headers[name] for url, headers in self.seen if not url.endswith("/favicon.ico")}
