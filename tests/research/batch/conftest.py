import pytest

from tests.support.batches import echo


@pytest.fixture(autouse=True)
def _echoing(connected, service):
    service.responder = echo
