"""Adds TLS to the loopback server, and every way that a response can go wrong on the wire."""

import random
import select
import sys
import threading

from desktop_app.demo.service.events import encode_event
from desktop_app.demo.service.server import LoopbackHandler, LoopbackServer
from tests.stand_in.replies import Disconnect


class FaultyServer(LoopbackServer):
    def __init__(self, respond, tls):
        self.tls = tls
        self.hung = set()
        super().__init__(respond, _FaultyHandler)
        if tls:
            self.url = self.url.replace("http:", "https:")


class _FaultyHandler(LoopbackHandler):
    def setup(self):
        if self.server.tls:
            self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        super().setup()

    def _send(self, response):
        if isinstance(response, Disconnect):
            self.close_connection = True
        else:
            super()._send(response)

    def _stream(self, events, delivery):
        if delivery.error_after is not None:
            events = [*events[: delivery.error_after], encode_event(delivery.error.json())]
        sizes = None if delivery.chunk_seed is None else random.Random(delivery.chunk_seed)
        room = sys.maxsize if delivery.cut_after_bytes is None else delivery.cut_after_bytes
        for sent, event in enumerate(events):
            if sent == delivery.hang_after and not self._hang():
                return False
            if sent == delivery.cut_after:
                return delivery.clean_cut
            if not self._wait_before(event, delivery):
                return False
            self._write_in_pieces(event[:room], sizes)
            room -= len(event)
            if room < 0:
                return delivery.clean_cut
        return True

    def _write_in_pieces(self, data, sizes):
        while data:
            size = sizes.randint(1, sizes.choice((4, 64, 4096))) if sizes else len(data)
            self._write_chunk(data[:size])
            data = data[size:]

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
