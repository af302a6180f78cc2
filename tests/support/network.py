"""Loopback pieces for testing clients: a certificate authority, a scripted TCP server, and a proxy."""

import contextlib
import socket
import socketserver
import ssl
import subprocess
import tempfile
import threading
from pathlib import Path


class Authority:
    """A new certificate authority, whose certificate is in `file`."""

    def __init__(self):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.file = str(self.folder / "ca.pem")
        self.issue("ca")

    def issue(self, name, *options):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc",
                        "-subj", f"/O={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem", *options],
                       cwd=self.folder, check=True, capture_output=True)

    def context(self, names):
        """For a server with these names, as in "DNS:a.test,IP:127.0.0.1". `asked` lists the names in SNI."""
        self.issue("server", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", f"subjectAltName={names}",
                   "-addext", "basicConstraints=CA:false")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.folder / "server.pem", self.folder / "server.key")
        context.asked = []
        context.sni_callback = lambda _socket, name, _context: context.asked.append(name)
        return context

    def close(self):
        self.scratch.cleanup()


def read_request(stream):
    """The head and body of the next HTTP request, or None."""
    head = b""
    while (line := stream.readline()).strip():
        head += line
    if not head:
        return None
    lengths = [line.split(b":")[1] for line in head.lower().splitlines() if line.startswith(b"content-length:")]
    return head.decode(), stream.read(int(lengths[0])) if lengths else b""


class TcpServer(socketserver.ThreadingTCPServer):
    """Calls serve(socket, stream) for each connection."""

    daemon_threads = True

    def __init__(self, serve, tls=None):
        super().__init__(("127.0.0.1", 0), None)
        self.serve, self.tls = serve, tls
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.connections = 0
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def finish_request(self, request, _address):
        self.connections += 1
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with contextlib.suppress(OSError):  # Clients that give up hang up.
            peer = self.tls.wrap_socket(request, server_side=True) if self.tls else request
            with peer, peer.makefile("rb") as stream:
                self.serve(peer, stream)

    def close(self):
        self.shutdown()
        self.server_close()


class Proxy(TcpServer):
    """Sends everything to one loopback port, whatever host is asked for, so that no name is ever looked up."""

    def __init__(self, port, authorization=None):
        super().__init__(self.relay)
        self.target, self.authorization, self.heads = port, authorization, []

    def relay(self, client, stream):
        head, body = read_request(stream)
        self.heads.append(head)
        if self.authorization and f"Proxy-Authorization: {self.authorization}\r\n" not in head:
            client.sendall(b"HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm=proxy\r\n"
                           b"Connection: close\r\nContent-Length: 0\r\n\r\n")
            return
        with socket.create_connection(("127.0.0.1", self.target)) as server:
            if head.startswith("CONNECT"):
                client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                server.sendall(head.encode() + b"\r\n" + body)
            threading.Thread(target=pump, args=(server, client), daemon=True).start()
            pump(client, server)


def pump(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def closed_port():
    """A socket of ours that refuses connections."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held
