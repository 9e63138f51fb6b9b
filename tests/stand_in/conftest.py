import httpx
import pytest

from tests.support.service import service  # noqa: F401


@pytest.fixture
def http(service):  # noqa: F811
    headers = {"x-api-key": service.key, "anthropic-version": "2026-10-21"}
    with httpx.Client(base_url=service.url, headers=headers) as client:
        yield client
