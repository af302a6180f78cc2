"""A small MCP server that misbehaves on request. Run as a program, it speaks over stdio.

Its argument names a fault of start-up: exit, silent, chatter, old or endless.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time

NAMES = ["echo", "result", "refuse", "environment", "ask_back", "hang", "die", "dig_in", "cancelled"]


def text(words):
    return {"content": [{"type": "text", "text": words}]}


def answer(request, fault=None):
    """The response to a request that needs no connection of its own."""
    parameters = request.get("params", {})
    arguments = parameters.get("arguments", {})
    response = {"jsonrpc": "2.0", "id": request["id"]}
    match request["method"], parameters.get("name"):
        case "initialize", _:
            return response | {"result": {"protocolVersion": "1999" if fault == "old" else "2025-06-18"}}
        case "tools/list", _:
            start = int(parameters.get("cursor", 0))
            tools = [{"name": name, "inputSchema": {"type": "object"}} for name in NAMES[start:start + 4]]
            more = {"nextCursor": str(start + 4)} if start + 4 < len(NAMES) or fault == "endless" else {}
            return response | {"result": {"tools": tools} | more}
        case "tools/call", "echo":
            time.sleep(arguments.get("delay", 0))
            return response | {"result": text(arguments["text"])}
        case "tools/call", "result" if "rounds" in arguments:
            state = parameters.get("requestState", "") + "é"
            is_done = len(state) > arguments["rounds"]
            return response | {"result": text(state) if is_done else {"resultType": "input_required", "requestState": state}}
        case "tools/call", "result":
            return response | {"result": arguments}
        case "tools/call", "environment":
            return response | {"result": {"structuredContent": {"variables": dict(os.environ), "folder": os.getcwd()}}}
    return response | {"error": {"code": -32602, "message": "Not today"}}


class StdioServer:
    def __init__(self, fault):
        self.fault, self.lock, self.cancelled, self.heard = fault, threading.Lock(), [], []

    def send(self, message):
        with self.lock:
            print(json.dumps({"jsonrpc": "2.0"} | message), end="\r\n", flush=True)

    def run(self):
        if self.fault == "exit":
            sys.exit("no database at " + os.environ.get("API_KEY", "all"))
        if self.fault in ("chatter", "silent"):
            print("Listening on stdio", flush=True)
        for message in map(json.loads, sys.stdin):
            if message.get("method") == "notifications/cancelled":
                self.cancelled.append(message["params"]["requestId"])
            elif "method" not in message:
                self.heard.append(message.get("result", message.get("error")))
            elif "id" in message and self.fault != "silent":
                threading.Thread(target=self.serve, args=(message,)).start()

    def serve(self, request):
        match request["params"].get("name"):
            case "hang":
                print("thinking\nstill thinking", file=sys.stderr, flush=True)
            case "die":
                print("out of \x1bmemory", file=sys.stderr, flush=True)
                os._exit(9)
            case "cancelled":
                self.send({"id": request["id"], "result": text(str(len(self.cancelled)))})
            case "ask_back":
                self.send({"id": request["id"], "method": "ping"})
                self.send({"method": "notifications/message", "params": {}})
                self.send({"id": "a", "method": "roots/list"})
                while len(self.heard) < 2:
                    time.sleep(0.005)
                self.send({"id": request["id"], "result": {"structuredContent": {"heard": self.heard}}})
            case "dig_in":
                child = subprocess.Popen(["sleep", "100"])
                self.send({"id": request["id"], "result": {"structuredContent": {"ids": [os.getpid(), child.pid]}}})
                time.sleep(100)
            case _:
                self.send(answer(request, self.fault))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    StdioServer(*sys.argv[1:] or [None]).run()
