#!/usr/bin/env python3
"""A faulty network in front of a Trino coordinator on loopback.

Usage: proxy.py PORT [--after TEXT] [--always] FAULT...

Prints its own port, then a line for each request. Each request meets the next fault once, or with
--always the first fault each time. With --after, faults begin with a statement that holds TEXT.
A fault is an HTTP status, `drop` (the request is lost), `mute` (the answer is) or `cut` (half of it).
"""

import argparse
import http.client
import itertools
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

parser = argparse.ArgumentParser()
parser.add_argument("port", type=int)
parser.add_argument("--after", default="")
parser.add_argument("--always", action="store_true")
parser.add_argument("faults", nargs="+")
settings = parser.parse_intermixed_args()
faults = itertools.chain(settings.faults, itertools.repeat(None))
seen: set[tuple[str, bytes]] = set()


def next_fault(path: str, body: bytes) -> str | None:
    if settings.after.encode() not in body:
        return None
    settings.after = ""
    if settings.always:
        return settings.faults[0]
    is_retry = (path, body) in seen
    seen.add((path, body))
    return None if is_retry else next(faults)


class Proxy(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def forward(self, body: bytes) -> tuple[int, bytes]:
        """Without the Host header, so that each nextUri points past the proxy."""
        trino = http.client.HTTPConnection("127.0.0.1", settings.port)
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        trino.request(self.command, self.path, body, headers)
        answer = trino.getresponse()
        return answer.status, answer.read()

    def serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = next_fault(self.path, body) or "none"
        print(self.command, fault, self.client_address[1], flush=True)
        self.close_connection = fault in ("drop", "mute", "cut")
        if fault == "drop":
            return
        status, answer = (int(fault), b"") if fault.isdigit() else self.forward(body)
        if fault == "mute":
            return
        self.send_response_only(status)
        if status == 429:
            self.send_header("Retry-After", "1")
        if status == 307:
            self.send_header("Location", f"http://127.0.0.1:{settings.port}{self.path}")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer[: len(answer) // 2] if fault == "cut" else answer)

    do_GET = do_POST = do_DELETE = serve


server = ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
print(server.server_port, flush=True)
server.serve_forever()
