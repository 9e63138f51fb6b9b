"""Every test has its own home, keyring and environment, can reach loopback only, and fails on a warning."""

import ipaddress
import os
import signal
import socket

import keyring
import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtWidgets import QApplication

from tests.support.archive import archive  # noqa: F401
from tests.support.browser import chromium, screen  # noqa: F401
from tests.support.keyrings import MemoryKeyring
from tests.support.pages import PageServer
from tests.support.qt_messages import qt_warnings  # noqa: F401
from tests.support.research import opened
from tests.support.service import service  # noqa: F401

os.environ["QT_QPA_PLATFORM"] = os.environ.get("QUOTETRAIL_TEST_PLATFORM", "offscreen")
# A run in the background ignores Ctrl+C, and the commands that tests send it to would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def app():
    """A process has one application. Left to itself, a PDF export would make one that has no widgets."""
    application = QApplication.instance() or QApplication([])
    application.setQuitOnLastWindowClosed(False)
    return application


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith(("ANTHROPIC_", "QUOTETRAIL_TRUSTED")):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    monkeypatch.setenv("QUOTETRAIL_HOME", str(folder))
    # No test starts a browser unless it takes the `chromium` fixture.
    monkeypatch.setenv("QUOTETRAIL_BROWSER", str(tmp_path / "no-browser"))
    # For child processes, which would otherwise find the developer's own keyring.
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return folder


@pytest.fixture
def connected(home, service, monkeypatch):  # noqa: F811
    """Points this process and its children at the stand-in."""
    monkeypatch.setenv("ANTHROPIC_BASE_URL", service.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", service.key)


@pytest.fixture
async def research(home, connected):
    async with opened(home) as running:
        yield running


@pytest.fixture
def site(home, monkeypatch):
    """A trusted web site on loopback."""
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    with PageServer() as server:
        yield server


@pytest.fixture(autouse=True)
def memory_keyring():
    backend = MemoryKeyring()
    keyring.set_keyring(backend)
    return backend


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Refuse, and fail the test on, any look-up of a name or connection that would leave this machine."""
    strays = []
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def literal(host):
        try:
            return ipaddress.ip_address(host.decode() if isinstance(host, bytes) else host)
        except ValueError:
            return None

    def guarded_look_up(host, *args, **kwargs):
        if host not in (None, "localhost", b"localhost") and literal(host) is None:
            strays.append(host)
            raise socket.gaierror(f"tests may not look up {host}")
        return look_up(host, *args, **kwargs)

    def guarded_connect(sock, address):
        if sock.family in (socket.AF_INET, socket.AF_INET6) and address[0] != "localhost":
            target = literal(address[0])
            if target is None or not target.is_loopback:
                strays.append(address)
                raise OSError(f"tests may not reach {address}")
        return connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", guarded_look_up)
    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    yield
    assert not strays
