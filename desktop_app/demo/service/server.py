"""Serves HTTP on loopback, with a thread for each connection."""

import socket
import socketserver
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from email.message import Message as Headers
from http.server import BaseHTTPRequestHandler
from typing import Any

import msgspec
from msgspec import Struct

from desktop_app.demo.service.replies import Pacing


class HttpRequest(Struct, frozen=True):
    method: str
    path: str
    """The path includes the query. A request to a proxy has the whole address here."""
    headers: Headers
    body: bytes

    @property
    def json(self) -> Any:
        return msgspec.json.decode(self.body) if self.body else None


class Whole(Struct, frozen=True):
    """This response is sent in one piece."""

    status: int
    content_type: str
    body: bytes
    headers: dict[str, str] = {}


class Streamed(Struct, frozen=True):
    """This response is sent one event at a time."""

    events: list[bytes]
    delivery: Pacing
    headers: dict[str, str] = {}


HttpResponse = Whole | Streamed


class LoopbackServer(socketserver.ThreadingTCPServer):
    """Listens on a free port from the moment it is made, and hands each request to `respond`."""

    request_queue_size = 128
    daemon_threads = True

    def __init__(
        self, respond: Callable[[HttpRequest], HttpResponse], handler: "type[LoopbackHandler]"
    ) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.respond = respond
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.closing = threading.Event()
        self.connections: set[socket.socket] = set()
        self._acceptor = threading.Thread(target=self._accept, name="loopback", daemon=True)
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


class LoopbackHandler(BaseHTTPRequestHandler):
    """Reads the requests of one connection and writes their responses."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: LoopbackServer

    def setup(self) -> None:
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
        self._send(self.server.respond(HttpRequest(self.command, self.path, self.headers, body)))

    do_POST = do_DELETE = do_GET

    def _send(self, response: HttpResponse) -> None:
        if isinstance(response, Whole):
            headers = {"content-type": response.content_type, "content-length": str(len(response.body))}
            self._begin(response.status, headers | response.headers)
            self.wfile.write(response.body)
            return
        headers = {"content-type": "text/event-stream; charset=utf-8", "transfer-encoding": "chunked"}
        self._begin(200, headers | response.headers)
        if self._stream(response.events, response.delivery):
            self._write_chunk(b"")
        else:
            self.close_connection = True

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, events: list[bytes], delivery: Pacing) -> bool:
        """Send the events, and return whether the response is to end as valid HTTP."""
        for event in events:
            if not self._wait_before(event, delivery):
                return False
            self._write_chunk(event)
        return True

    def _wait_before(self, event: bytes, delivery: Pacing) -> bool:
        """Wait until the event is due. Return false if the server closes meanwhile."""
        seconds = delivery.pace
        if b'_tool_result"' in event:
            seconds += delivery.search_seconds
        return not seconds or not self.server.closing.wait(seconds)

    def _write_chunk(self, data: bytes) -> None:
        self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
