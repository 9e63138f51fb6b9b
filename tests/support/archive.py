"""A stand-in for the Wayback Machine."""

import gzip
import json
from datetime import UTC
from urllib.parse import urlencode

import pytest

from tests.support.pages import PageServer


@pytest.fixture
def archive(site, monkeypatch):
    with PageServer() as server:
        monkeypatch.setenv("QUOTETRAIL_ARCHIVE_URL", server.url)
        yield server


def look_up_path(url, day):
    return (
        f"/wayback/available?{urlencode({'url': url, 'timestamp': day.astimezone(UTC).strftime('%Y%m%d')})}"
    )


def archived(archive, url, day, body):
    """Hold a copy from 5 March 2024, as the nearest to `day`. Its index is a day out, as happens."""
    closest = {"available": True, "status": "200", "timestamp": "20240304000000"}
    reply = json.dumps({"archived_snapshots": {"closest": closest}}).encode()
    archive.add(look_up_path(url, day), reply, "application/json")
    archive.redirect(f"/web/20240304000000id_/{url}", f"/web/20240305120000id_/{url}")
    headers = {
        "Memento-Datetime": "Tue, 05 Mar 2024 12:00:00 GMT",
        "content-encoding": "",
        "Content-Encoding": "gzip",
    }
    archive.add(f"/web/20240305120000id_/{url}", gzip.compress(body), headers=headers)
