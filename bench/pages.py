"""Serves the benchmarks' site on loopback: the files in site/, Swagger UI, and pages too many to keep."""

import contextlib
import functools
import http.server
import json
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from timing import HERE

PRODUCTS = 500
OPERATIONS = 20


def document(title: str, body: str) -> str:
    return f'<!doctype html><meta charset="utf-8"><title>{title}</title>{body}'


def catalogue() -> Iterator[tuple[str, str]]:
    links = "".join(f'<li><a class=product href="product{n}.html">Lamp {n}</a>' for n in range(PRODUCTS))
    yield "catalogue.html", document("Catalogue", f"<ul>{links}</ul>")
    for n in range(PRODUCTS):
        facts = "".join(f"<dt>Fact {k}<dd>{n * k}" for k in range(20))
        body = f"<h1>Lamp {n}</h1><p class=price>${n}.50</p><p class=sku>L-{n}</p><dl>{facts}</dl>"
        yield f"product{n}.html", document(f"Lamp {n}", body)


def api() -> Iterator[tuple[str, str]]:
    """What site/api.html shows in Swagger UI."""
    operation: dict[str, object]
    operation = {"parameters": [{"name": "colour", "in": "query", "schema": {"type": "string"}}],
                 "responses": {"200": {"description": "The lamp"}}}
    paths = {f"/lamp{n}.json": {"get": operation | {"summary": f"Lamp {n}"}} for n in range(OPERATIONS)}
    yield "openapi.json", json.dumps({"openapi": "3.0.0", "info": {"title": "Lamps", "version": "1"}, "paths": paths})
    for n in range(OPERATIONS):
        yield f"lamp{n}.json", json.dumps({"lamp": n})


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128  # A connection that finds the queue full is tried again only after a second.


@contextlib.contextmanager
def serve() -> Iterator[str]:
    """Gives the site's address."""
    with tempfile.TemporaryDirectory() as folder:
        for kept in *(HERE / "site").iterdir(), HERE / "node_modules" / "swagger-ui-dist":
            Path(folder, kept.name).symlink_to(kept)
        for name, text in *catalogue(), *api():
            with open(Path(folder, name), "x", encoding="utf-8") as file:
                file.write(text)
        with Server(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}"
            server.shutdown()
