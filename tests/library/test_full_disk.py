"""A library can be read when not one more byte fits beside it."""

import gzip
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.test_upgrade import BUNDLED, RELEASED, cut_to
from tests.support.commands import json_of, run

pytestmark = pytest.mark.skipif(not shutil.which("prlimit"), reason="prlimit is not installed")


@pytest.mark.parametrize("state", ["a backup", "released", "upgraded"])
def test_reading_writes_nothing(home, state):
    home.mkdir()
    (home / "library.db").write_bytes(gzip.decompress((RELEASED / "library.db.gz").read_bytes()))
    if state == "released":
        with closing(sqlite3.connect(home / "library.db")) as db:
            db.execute("PRAGMA journal_mode = WAL")
    elif state == "upgraded":
        run("list")
    before = (home / "library.db").read_bytes()
    full = ["prlimit", "--fsize=0"]
    assert BUNDLED["id"] in [each["id"] for each in json_of(run("list", "Kestrane", "--json", through=full))]
    assert cut_to(BUNDLED, json_of(run("show", BUNDLED["id"], "--json", through=full))) == BUNDLED
    deleting = run("delete", BUNDLED["id"], through=full)
    assert (deleting.returncode, "disk is full" in deleting.stderr) == (1, True)
    assert (home / "library.db").read_bytes() == before


def test_a_bundle_has_its_copies_while_the_upgrade_has_no_room(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    home.mkdir()
    (home / "library.db").write_bytes(gzip.decompress((RELEASED / "library.db.gz").read_bytes()))
    too_little = ["prlimit", f"--fsize={(home / 'library.db').stat().st_size // 2}"]
    assert run("export", BUNDLED["id"], "-o", "full.zip", through=too_little).returncode == 0
    assert not (home / "library.copies").exists()
    run("export", BUNDLED["id"], "-o", "usual.zip")
    full, usual = (zipfile.ZipFile(Path(name)) for name in ("full.zip", "usual.zip"))
    with full, usual:
        assert full.namelist() == usual.namelist()
        assert len(full.namelist()) > 3
