"""Serves the help desk on loopback: its bundle, and a REST API in ra-data-simple-rest's dialect."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from operator import itemgetter
from urllib.parse import parse_qsl, urlsplit

from data import Row, Tables

DELAY_SECONDS = 0.15
PAGE = b"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Help desk</title><link rel="icon" href="data:,">
<body style="margin: 0"><div id="root"></div><script src="/app.js"></script></body></html>"""
NEW_TICKET: Row = {"subject": "", "customer_id": None, "agent_id": None, "status": "Open", "priority": "Normal", "minutes": 0}


def matches(row: Row, field: str, wanted: object) -> bool:
    if field == "q":
        return any(str(wanted).strip().lower() in row.get(name, "").lower() for name in ("subject", "name", "email"))
    return row[field] in wanted if isinstance(wanted, list) else bool(row[field] == wanted)


def listing(rows: list[Row], query: dict[str, str]) -> tuple[list[Row], int]:
    """One page of the rows that match, and how many match in all."""
    filters = json.loads(query.get("filter", "{}"))
    field, order = json.loads(query.get("sort", '["id", "ASC"]'))
    found = [row for row in rows if all(matches(row, *item) for item in filters.items())]
    found.sort(key=itemgetter(field), reverse=order == "DESC")
    first, last = json.loads(query.get("range", "[0, 999]"))
    return found[first:last + 1], len(found)


def change(tables: Tables, method: str, table: str, row: Row | None, sent: Row) -> tuple[int, Row]:
    rows = tables[table]
    if method == "POST" and table == "tickets":
        rows.append({"id": max((other["id"] for other in rows), default=0) + 1}
                    | {field: sent.get(field, default) for field, default in NEW_TICKET.items()})
        return 201, rows[-1]
    if row is None:
        return 404, {"message": "There is no such record"}
    if method == "PUT":
        if "email" in sent and any(other is not row and other.get("email") == sent["email"] for other in rows):
            return 409, {"message": "Another customer already has this email address"}
        row.update({field: value for field, value in sent.items() if field in row and field != "id"})
    elif method == "DELETE":
        if any(ticket.get(f"{table[:-1]}_id") == row["id"] for ticket in tables["tickets"]):
            return 409, {"message": "Someone who has tickets cannot be deleted"}
        rows.remove(row)
    return 200, row


@contextmanager
def serve(tables: Tables, bundle: bytes) -> Iterator[str]:
    """Gives the address of a help desk that changes these tables in place."""
    lock = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> None:
            url = urlsplit(self.path)
            if url.path == "/":
                return self.reply(200, "text/html", PAGE)
            if url.path == "/app.js":
                return self.reply(200, "text/javascript", bundle)
            table, _, number = url.path.removeprefix("/api/").partition("/")
            if table not in tables:
                return self.reply(404, "text/plain", b"Not found")
            sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            with lock:
                if self.command == "GET" and not number:
                    page, total = listing(tables[table], dict(parse_qsl(url.query)))
                    status, body = 200, json.dumps(page)
                else:
                    row = next((row for row in tables[table] if str(row["id"]) == number), None)
                    status, result = change(tables, self.command, table, row, sent)
                    total, body = 1, json.dumps(result)
            time.sleep(DELAY_SECONDS)
            self.reply(status, "application/json", body.encode(), ("Content-Range", f"{table} */{total}"))

        do_GET = do_POST = do_PUT = do_DELETE = answer

        def reply(self, status: int, kind: str, body: bytes, *headers: tuple[str, str]) -> None:
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Security-Policy", "default-src 'self' 'unsafe-inline' data:")
            for header in headers:
                self.send_header(*header)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
