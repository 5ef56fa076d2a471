"""An HTTP server on loopback, for as long as a `with` block lasts."""

import socket
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Event, Thread
from typing import Any, NamedTuple, Self


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str] = {}
    body: bytes = b""


class Connection(BaseHTTPRequestHandler):
    """A client's connection, which is kept open between requests."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Or each body would wait 40 ms behind its headers.
    server: "LoopbackServer"

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        if self.server.stopped.is_set():
            self.close_connection = True
        else:
            self.server.serve(self)

    def send(self, reply: Reply) -> None:
        self.send_response(reply.status)
        for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class LoopbackServer(ThreadingTCPServer, ABC):
    """Answers at `url`, on a free port, with a thread for each connection."""

    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Connection)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.stopped = Event()

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def serve(self, connection: Connection) -> None:
        connection.send(self.answer(connection.path))

    @abstractmethod
    def answer(self, target: str) -> Reply:
        """The reply to a request for this path and query."""
