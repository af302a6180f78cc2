"""Real applications on loopback. `./dev test apps` installs them; each context manager gives a base URL."""

import contextlib
import functools
import hashlib
import json
import re
import subprocess
import tempfile
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from . import ROOT

DOKUWIKI = Path("/usr/share/dokuwiki")
WIKI_USER = "ada"
WIKI_PASSWORD = "analytical-engine"
SWAGGER_UI = ROOT / "tests" / "external" / "apps" / "node_modules" / "swagger-ui-dist"


def require(folder):
    if not folder.is_dir():
        raise FileNotFoundError(f"{folder} is missing; `./dev test apps` installs it")


def lay_out_wiki(folder):
    for name in "attic cache index locks log media media_attic media_meta meta pages tmp".split():
        (folder / "data" / name).mkdir(parents=True)
    digest = hashlib.sha1(WIKI_PASSWORD.encode()).hexdigest()
    files = {
        "prepend.php": "<?php define('DOKU_CONF', __DIR__ . '/');",
        "local.php": "<?php $conf['title'] = 'Test wiki'; $conf['savedir'] = __DIR__ . '/data';"
                     " $conf['useacl'] = 1; $conf['superuser'] = '@admin';"
                     " $conf['updatecheck'] = 0; $conf['dnslookups'] = 0;",
        "acl.auth.php": "* @ALL 1\n* @user 8\n",
        "users.auth.php": f"{WIKI_USER}:{digest}:Ada Lovelace:ada@example.com:admin,user\n",
        "data/pages/start.txt": "====== Welcome ======\n\nA wiki for tests, with [[notes]].\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)


@contextlib.contextmanager
def dokuwiki(files=None):
    """Debian's DokuWiki under PHP's own server, with settings, pages and `files` in a scratch folder."""
    require(DOKUWIKI)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lay_out_wiki(folder)
        for name, text in (files or {}).items():
            (folder / name).write_text(text)
        log = folder / "server.log"
        command = ["php", "-d", f"auto_prepend_file={folder}/prepend.php", "-d", f"session.save_path={folder}",
                   "-S", "127.0.0.1:0", "-t", DOKUWIKI]
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
            try:
                deadline = time.monotonic() + 30
                while not (started := re.search(r"\((http://127\.0\.0\.1:\d+)\) started", log.read_text())):
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError("PHP did not start:\n" + log.read_text())
                    time.sleep(0.02)
                yield started[1]
            finally:
                server.kill()


BOOKS = [
    {"title": "Frankenstein", "author": "Shelley", "year": 1818},
    {"title": "The Last Man", "author": "Shelley", "year": 1826},
    {"title": "Middlemarch", "author": "Eliot", "year": 1871},
]
OPENAPI = {
    "openapi": "3.0.3",
    "info": {"title": "Library", "version": "1"},
    "paths": {"/api/books": {"get": {
        "operationId": "findBooks",
        "summary": "Find books",
        "parameters": [{"name": "author", "in": "query", "required": True, "schema": {"type": "string"}}],
        "responses": {"200": {"description": "The books", "content": {"application/json": {}}}},
    }}},
}


class SwaggerHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/swagger-initializer.js":
            # The packaged one names a public demo server.
            self.reply("text/javascript", (ROOT / "tests" / "external" / "apps" / "swagger-initializer.js").read_text())
        elif url.path == "/openapi.json":
            self.reply("application/json", json.dumps(OPENAPI))
        elif url.path == "/api/books":
            author = dict(parse_qsl(url.query)).get("author")
            self.reply("application/json", json.dumps([book for book in BOOKS if book["author"] == author]))
        else:
            super().do_GET()

    def reply(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def swagger_ui():
    """Swagger UI, showing a small API that the same server answers."""
    require(SWAGGER_UI)
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SwaggerHandler, directory=SWAGGER_UI)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
