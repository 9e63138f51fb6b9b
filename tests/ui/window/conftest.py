import pytest

from tests.support.service import Service


@pytest.fixture(autouse=True)
def service(monkeypatch, home):
    """Every window here talks to the stand-in, with its key in the environment."""
    with Service() as running:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", running.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", running.key)
        yield running
