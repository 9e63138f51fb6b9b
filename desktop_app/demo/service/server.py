"""HTTP on loopback, a thread to a connection, with every way that a response can go wrong."""

import random
import select
import socket
import socketserver
import ssl
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from email.message import Message as Headers
from http.server import BaseHTTPRequestHandler
from typing import Any

import msgspec
from msgspec import Struct

from desktop_app.demo.service.events import encode_event
from desktop_app.demo.service.replies import Disconnect, Success


class Request(Struct, frozen=True):
    method: str
    path: str
    """With its query. A request to a proxy has the whole address here."""
    headers: Headers
    body: bytes

    @property
    def json(self) -> Any:
        return msgspec.json.decode(self.body) if self.body else None


class Whole(Struct, frozen=True):
    status: int
    content_type: str
    body: bytes
    headers: dict[str, str] = {}


class Streamed(Struct, frozen=True):
    events: list[bytes]
    delivery: Success
    headers: dict[str, str] = {}


Response = Whole | Streamed | Disconnect


class Server(socketserver.ThreadingTCPServer):
    request_queue_size = 128
    daemon_threads = True

    def __init__(self, respond: Callable[[Request], Response], tls: ssl.SSLContext | None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.tls = respond, tls
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}"
        self.closing = threading.Event()
        self.hung: set[threading.Event] = set()
        self.connections: set[socket.socket] = set()
        self._acceptor = threading.Thread(target=self._accept, name="stand-in", daemon=True)
        self._acceptor.start()

    def _accept(self) -> None:
        # Unlike `serve_forever`, this neither polls while idle nor takes time to stop.
        while not self.closing.is_set():
            self.handle_request()

    def close(self) -> None:
        self.closing.set()
        socket.create_connection(("127.0.0.1", self.server_address[1])).close()
        self._acceptor.join()
        self.server_close()
        for connection in self.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A client may leave at any moment.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def setup(self) -> None:
        if self.server.tls:
            self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        super().setup()
        self.server.connections.add(self.connection)

    def finish(self) -> None:
        self.server.connections.discard(self.connection)
        super().finish()
        self.connection.close()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        match self.server.respond(Request(self.command, self.path, self.headers, body)):
            case Whole(status, content_type, body, headers):
                self._begin(
                    status, {"content-type": content_type, "content-length": str(len(body))} | headers
                )
                self.wfile.write(body)
            case Streamed(events, delivery, headers):
                chunked = {"content-type": "text/event-stream; charset=utf-8", "transfer-encoding": "chunked"}
                self._begin(200, chunked | headers)
                if self._stream(events, delivery):
                    self.wfile.write(b"0\r\n\r\n")
                else:
                    self.close_connection = True
            case Disconnect():
                self.close_connection = True

    do_POST = do_GET

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, events: list[bytes], delivery: Success) -> bool:
        """Returns whether the response is to end as valid HTTP."""
        if delivery.error_after is not None:
            events = [*events[: delivery.error_after], encode_event(delivery.error.json())]
        sizes = None if delivery.chunk_seed is None else random.Random(delivery.chunk_seed)
        room = sys.maxsize if delivery.cut_after_bytes is None else delivery.cut_after_bytes
        for sent, event in enumerate(events):
            if sent == delivery.hang_after and not self._hang():
                return False
            if sent == delivery.cut_after:
                return delivery.clean_cut
            wait = delivery.pace + (delivery.search_seconds if b'_tool_result"' in event else 0)
            if wait and self.server.closing.wait(wait):
                return False
            self._send(event[:room], sizes)
            if (room := room - len(event)) < 0:
                return delivery.clean_cut
        return True

    def _send(self, data: bytes, sizes: random.Random | None) -> None:
        while data:
            size = sizes.randint(1, sizes.choice((4, 64, 4096))) if sizes else len(data)
            piece, data = data[:size], data[size:]
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))

    def _hang(self) -> bool:
        """Returns whether we were released, as opposed to abandoned."""
        released = threading.Event()
        self.server.hung.add(released)
        try:
            while not released.wait(0.01):
                # A client sends nothing while it waits, so a readable socket is a closed one.
                if self.server.closing.is_set() or select.select([self.connection], [], [], 0)[0]:
                    return False
            return True
        finally:
            self.server.hung.discard(released)
