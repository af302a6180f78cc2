"""Real applications on loopback. `./dev test apps` installs them; each context manager gives a base URL."""

import base64
import contextlib
import functools
import hashlib
import json
import os
import pwd
import re
import socket
import subprocess
import tempfile
import threading
import time
import urllib.request
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from . import ROOT

DOKUWIKI = Path("/usr/share/dokuwiki")
WIKI_USER = "ada"
WIKI_PASSWORD = "analytical-engine"
SWAGGER_UI = ROOT / "tests" / "external" / "apps" / "node_modules" / "swagger-ui-dist"
GITEA = ROOT / "build" / "gitea"
GITEA_USER = "ada"
GITEA_PASSWORD = "difference-engine"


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


GITEA_SETTINGS = """
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[ui]
ISSUE_PAGING_NUM = 5
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
"""


def gitea_api(base, method, path, body=None):
    credentials = base64.b64encode(f"{GITEA_USER}:{GITEA_PASSWORD}".encode()).decode()
    request = urllib.request.Request(f"{base}/api/v1{path}", body and json.dumps(body).encode(), method=method,
                                     headers={"Authorization": f"Basic {credentials}", "Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
        return json.load(reply)


def await_gitea(base, server, log):
    deadline = time.monotonic() + 120
    while True:
        try:
            return gitea_api(base, "GET", "/version")
        except OSError:
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("Gitea did not start:\n" + log.read_text()) from None
            time.sleep(0.1)


@contextlib.contextmanager
def gitea():
    """Gitea on SQLite, with one user and nothing else."""
    require(GITEA)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        # Gitea does not run as root.
        user = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        (folder / "app.ini").write_text(GITEA_SETTINGS.format(user=user.pw_name, folder=folder, port=port))
        for path in (folder, folder / "app.ini"):
            os.chown(path, user.pw_uid, -1)
        command = [GITEA / "bin" / "gitea", "--config", folder / "app.ini"]
        env = {"PATH": f"{GITEA}/bin:{os.environ['PATH']}", "HOME": scratch, "USER": user.pw_name}
        how = {"env": env, "cwd": folder, "user": user.pw_uid}
        account = ["--admin", "--username", GITEA_USER, "--password", GITEA_PASSWORD, "--email", "ada@example.com"]
        for arguments in (["migrate"], ["admin", "user", "create", *account, "--must-change-password=false"]):
            subprocess.run([*command, *arguments], **how, check=True, capture_output=True)
        base, log = f"http://127.0.0.1:{port}", folder / "server.log"
        with log.open("w") as output, subprocess.Popen([*command, "web"], **how, stdout=output, stderr=output) as server:
            try:
                await_gitea(base, server, log)
                yield base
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
