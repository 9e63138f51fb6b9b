"""Small pages of our own, and a loopback server for them."""

import threading
import time
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from desktop_app.model.pages.page import PDF_TYPE, PageFile

HTML = "text/html; charset=utf-8"


def html_page(*blocks, title="A page", head=""):
    """Each block is markup if it starts with `<`, and otherwise the text of a paragraph."""
    body = "".join(block if block.startswith("<") else f"<p>{escape(block)}</p>" for block in blocks)
    start = f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>'
    return f"{start}<body>{body}</body></html>".encode()


def html_file(*blocks, **options):
    return PageFile.of(html_page(*blocks, **options), HTML)


def pdf_document(*pdf_pages, locked=False, rotate=0):
    """One US Letter page for each text, whose lines are 14 points apart. None makes a scanned page.

    A form feed in the text starts another column. Bytes are the page's own drawing operators.
    """
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pdf_pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pdf_pages)}/Kids[{kids}]>>".encode(),
        font,
    ]
    for text in pdf_pages:
        if text is None:
            content = b"612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \xc0 EI"
        elif isinstance(text, bytes):
            content = text
        else:
            content = b" ".join(_column(index, part) for index, part in enumerate(text.split("\f")))
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Rotate %d/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (rotate, len(objects) + 2),
            b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content),
        ]
    body, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    lock = (
        f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"
        if locked
        else ""
    )
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return bytes(body) + b"xref\n0 %d\n" % size + table + trailer.encode()


def _column(index, text):
    lines = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in text.split("\n"))
    return f"BT /F 11 Tf 14 TL {72 + 200 * index} 720 Td {lines} ET".encode()


def pdf_file(*pdf_pages, **options):
    return PageFile.of(pdf_document(*pdf_pages, **options), PDF_TYPE)


@dataclass
class Request:
    path: str
    headers: dict
    at: float = field(default_factory=time.monotonic)


class PageServer:
    """Use it in a `with` block, and trust `PageServer.host`.

    It is a plain HTTP proxy too: add a page under its whole address, and use `url` as the proxy.
    """

    host = "127.0.0.1"
    poll_seconds = 0.01

    def __init__(self, tls=None):
        self.requests = []
        self.most_at_once = 0
        self._pages = {}
        self._active = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                answer(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer((self.host, 0), Handler)
        self._server.handle_error = lambda *_: None  # Clients hang up on purpose.
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{self.host}:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(self.poll_seconds,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def add(self, path, body=b"", content_type=HTML, *, status=200, headers=None, delay=0, cookie=None):
        """Serve `body` at `path`, in place of what was there, and return its address.

        With `cookie`, it is served only to visitors who send that.
        """
        headers = {"Content-Type": content_type, "Content-Length": len(body), **(headers or {})}
        self._pages[(path, cookie) if cookie else path] = (status, headers, body, delay)
        return self.url + path if path.startswith("/") else path

    def redirect(self, path, location):
        return self.add(path, status=302, headers={"Location": location})

    def _answer(self, handler):
        own = self._pages.get((handler.path, handler.headers.get("Cookie")))
        status, headers, body, delay = own or self._pages.get(handler.path, (404, {}, b"", 0))
        with self._lock:
            self.requests.append(Request(handler.path, {k.lower(): v for k, v in handler.headers.items()}))
            self._active += 1
            self.most_at_once = max(self.most_at_once, self._active)
        self._closing.wait(delay)
        with self._lock:
            self._active -= 1
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(body)
