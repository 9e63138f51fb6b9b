"""The demo's server is defined in `demo_server`."""

from desktop_app.demo.demo_server import Demo

__all__ = ["Demo"]
