"""An editor's side of the protocol. In a script, ‸ marks the cursor."""

import json
import queue
import subprocess
import textwrap
import threading

from support import HAG, HagTest, environment


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position(text, index):
    lines = text[:index].split("\n")
    return {"line": len(lines) - 1, "character": units(lines[-1])}


def index_of(text, where):
    lines = text.split("\n")
    before = lines[where["line"]].encode("utf-16-le")[:2 * where["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[:where["line"]]) + len(before)


def covered(text, span):
    return text[index_of(text, span["start"]):index_of(text, span["end"])]


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0"} | message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    def __init__(self, folder, *flags):
        self.process = subprocess.Popen([HAG, "lsp", *flags], cwd=folder, env=environment(),
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.inbox = queue.Queue()
        self.count = 0
        self.published = {}
        self.others = []
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.inbox.put(json.loads(self.process.stdout.read(int(header.removeprefix(b"Content-Length:")))))
        self.inbox.put(None)

    def close(self):
        self.process.kill()
        self.reader.join()
        self.process.__exit__(None, None, None)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def notify(self, method, **params):
        self.write(framed({"method": method, "params": params}))

    def receive(self):
        message = self.inbox.get(timeout=120)
        assert message is not None, f"the server ended with {self.process.wait()}: {self.process.stderr.read()}"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        else:
            self.others.append(message)
        return message

    def reply_to(self, identity):
        while "method" in (message := self.receive()) or message["id"] != identity:
            pass
        return message

    def ask(self, method, **params):
        self.count += 1
        self.write(framed({"id": self.count, "method": method, "params": params}))
        return self.reply_to(self.count)

    def diagnostics(self, uri):
        """The first that have come since the last call."""
        while uri not in self.published:
            self.receive()
        return self.published.pop(uri)["diagnostics"]


class ServerTest(HagTest):
    def setUp(self):
        super().setUp()
        self.texts = {}
        self.version = 0
        self.client = self.start()

    def start(self, *flags, **capabilities):
        client = Client(self.folder, *flags)
        self.addCleanup(client.close)
        client.introduction = client.ask("initialize", capabilities=capabilities)["result"]
        client.notify("initialized")
        return client

    def uri(self, name="script.hag"):
        return (self.folder / name).as_uri()

    def type(self, text, name="script.hag"):
        """Opens or changes a buffer, and gives its diagnostics."""
        if text.startswith("\n"):
            text = textwrap.dedent(text).lstrip("\n")
        self.version += 1
        document = {"uri": self.uri(name), "version": self.version}
        self.client.published.pop(self.uri(name), None)
        if name in self.texts:
            self.client.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            self.client.notify("textDocument/didOpen", textDocument=document | {"languageId": "hag", "text": text})
        self.texts[name] = text
        return self.client.diagnostics(self.uri(name))

    def at(self, feature, marked):
        if marked.startswith("\n"):
            marked = textwrap.dedent(marked).lstrip("\n")
        self.type(marked.replace("‸", ""))
        return self.client.ask(f"textDocument/{feature}", textDocument={"uri": self.uri()},
                               position=position(marked, marked.index("‸")))["result"]

    def offered(self, marked):
        return {item["label"] for item in self.at("completion", marked)}
