"""Servers on loopback that misbehave on request. Each prints its port, and serves until it is killed.

    server.py FOLDER https      serves FOLDER/www, with FOLDER/server.pem
    server.py FOLDER http PORT  passes requests on to that port
    server.py FOLDER tcp PORT   passes bytes on to that port

The first two add each request to FOLDER/requests, and each connection to FOLDER/connections. A line of
FOLDER/faults is `TIMES PATTERN FAULT [ARGUMENT]`, and hits so many requests whose "METHOD,TARGET" the
pattern finds. For tcp, the one request is "TCP", and the fault comes after 200 kB of answers.

    status CODE      answers with that status      redirect URL   sends the client there
    body TEXT        answers 200 with that text    reset          hangs up without an answer
    cut              hangs up in the body          stall          stops in the body
    before SCRIPT    runs it before answering      during SCRIPT  runs it in the middle of the body
    bare             tells no ETag, time or length
"""

import contextlib
import email.utils
import hashlib
import http.client
import http.server
import re
import select
import socket
import socketserver
import ssl
import subprocess
import sys
import time
import urllib.parse
from pathlib import Path

FOLDER, MODE = Path(sys.argv[1]), sys.argv[2]


def note(name, line):
    with (FOLDER / name).open("a") as log:
        print(line, file=log)


def take_fault(request):
    faults = [line.split(" ", 3) for line in (FOLDER / "faults").read_text().splitlines()]
    for fault in faults:
        if int(fault[0]) > 0 and re.search(fault[1], request):
            fault[0] = str(int(fault[0]) - 1)
            (FOLDER / "faults").write_text("".join(" ".join(each) + "\n" for each in faults))
            return fault[2], "".join(fault[3:])
    return "", ""


def goes_on_after(fault, argument):
    """Commits a fault in the middle of an answer."""
    if fault == "during":
        subprocess.run(["bash", argument], check=True)
    if fault == "stall":
        note("stalled", "")
        time.sleep(60)
    return fault not in ("cut", "stall")


class Web(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        note("connections", self.client_address)

    def read_file(self):
        path = FOLDER / "www" / urllib.parse.unquote(urllib.parse.urlsplit(self.path).path).lstrip("/")
        if not path.is_file():
            return 404, {}, b"no such file"
        body = path.read_bytes()
        headers = {"ETag": f'"{hashlib.md5(body).hexdigest()}"',
                   "Last-Modified": email.utils.formatdate(path.stat().st_mtime, usegmt=True)}
        if self.headers["Range"] == "bytes=0-0":
            return 206, {**headers, "Content-Range": f"bytes 0-0/{len(body)}"}, body[:1]
        return 200, headers, body

    def pass_on(self):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", int(sys.argv[3]))) as server:
            server.request(self.command, self.path, headers=dict(self.headers))
            answer = server.getresponse()
            headers = {name: value for name, value in answer.getheaders() if name != "Transfer-Encoding"}
            return answer.status, headers, answer.read()

    def make_answer(self, fault, argument):
        if fault == "status":
            return int(argument), {}, f"an error page that repeats {self.path}".encode()
        if fault == "redirect":
            return 302, {"Location": argument}, b"moved"
        if fault == "body":
            return 200, {}, argument.encode()
        if fault == "before":
            subprocess.run(["bash", argument], check=True)
        return self.read_file() if MODE == "https" else self.pass_on()

    def do_GET(self):
        extras = [f"{name}: {self.headers[name]}" for name in ("Range", "Authorization", "x-amz-security-token")
                  if name in self.headers]
        note("requests", " ".join([self.command, self.path, *extras]))
        fault, argument = take_fault(f"{self.command},{self.path}")
        self.close_connection = fault in ("reset", "cut", "stall")
        if fault == "reset":
            return
        status, headers, body = self.make_answer(fault, argument)
        headers = {"Content-Length": len(body), **headers}
        if fault == "bare":
            headers, body = {"Transfer-Encoding": "chunked"}, b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:len(body) // 2])
            if goes_on_after(fault, argument):
                self.wfile.write(body[len(body) // 2:])

    def do_HEAD(self):
        self.do_GET()


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        left = 200_000
        with socket.create_connection(("127.0.0.1", int(sys.argv[3]))) as server:
            for end in (server, self.request):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                sender = select.select([server, self.request], [], [])[0][0]
                if not (data := sender.recv(65536)):
                    return
                if sender is server and left > 0:
                    left -= len(data)
                    if left <= 0 and not goes_on_after(*take_fault("TCP")):
                        return
                (self.request if sender is server else server).sendall(data)


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True


def main():
    server = Server(("127.0.0.1", 0), Relay if MODE == "tcp" else Web)
    if MODE == "https":
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(FOLDER / "server.pem")
        server.socket = context.wrap_socket(server.socket, server_side=True)
    print(server.server_address[1], flush=True)
    server.serve_forever()


main()
