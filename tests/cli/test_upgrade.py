"""What the first release stored opens whole. `tests/released` holds files that it wrote, from the demo."""

import gzip
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from desktop_app.library import conversations, listing
from desktop_app.library.database import connect
from desktop_app.library.pages import earlier_copies
from desktop_app.library.schema import MIGRATIONS
from desktop_app.library.spending import ledger
from desktop_app.model.checks import CHECK_VERSION
from desktop_app.system.settings import Capture, SettingsFile
from tests.support.research import files_holding

RELEASED = Path(__file__).parent.parent / "released"
PRINTED = json.loads(gzip.decompress((RELEASED / "printed.json.gz").read_bytes()))
"""What the release's `show --json` and `batch --show --json` printed for that library."""
BUNDLED = next(each for each in PRINTED["conversations"] if "Kestrane" in each["title"])

DYING_UPGRADE = """
import os, sys
from pathlib import Path
from desktop_app.library.database import connect, migrate

path, last_words = Path(sys.argv[1]), sys.argv[2]
db = connect(path)
db.set_trace_callback(lambda statement: last_words in statement and os._exit(9))
migrate(db, path, may_be_new=False)
"""


@pytest.fixture
def library(home):
    home.mkdir()
    shutil.copy(RELEASED / "settings.json", home)
    (home / "library.db").write_bytes(gzip.decompress((RELEASED / "library.db.gz").read_bytes()))
    return home / "library.db"


def cut_to(old, new):
    """`new` without the fields that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(value, new[key]) for key, value in old.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def assert_whole(quotetrail):
    for old in PRINTED["conversations"]:
        assert cut_to(old, json.loads(quotetrail("show", old["id"], "--json").stdout)) == old
    old = PRINTED["batch"]
    assert cut_to(old, json.loads(quotetrail("batch", "--show", old["id"], "--json").stdout)) == old


def test_a_released_library_prints_what_it_did(library, quotetrail):
    assert_whole(quotetrail)
    assert "Is sodium-ion ready" in quotetrail("list", "Matches the filing").stdout
    assert quotetrail("export", "Norvane review", "-o", "review.zip").returncode == 0


def test_only_the_turns_from_a_bundle_count_as_imported(library, quotetrail):
    quotetrail("list")
    with closing(connect(library)) as db:
        loaded = [conversations.load(db, each["id"]) for each in PRINTED["conversations"]]
    imported = {each.id for each in loaded if any(turn.is_imported for turn in each.turns.values())}
    assert imported == {BUNDLED["id"]}


@pytest.mark.parametrize("last_words", ["UPDATE turns", "PRAGMA application_id", "PRAGMA user_version ="])
def test_a_kill_during_the_upgrade_loses_nothing(library, quotetrail, last_words):
    assert subprocess.run([sys.executable, "-c", DYING_UPGRADE, library, last_words]).returncode == 9
    assert_whole(quotetrail)
    with closing(sqlite3.connect(library)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)


def test_a_half_finished_batch_goes_on_without_asking_a_row_twice(library, quotetrail, service):
    resumed = quotetrail("batch", "--resume", PRINTED["batch"]["id"], "--max-cost", "20", "--json")
    assert [row["status"] for row in json.loads(resumed.stdout)["rows"]] == ["complete"] * 5
    assert len(service.accepted) == 4


def test_a_released_bundle_imports_with_its_copies_and_decisions(quotetrail):
    assert quotetrail("import", str(RELEASED / "bundle.zip")).stdout.split() == [BUNDLED["id"]]
    assert cut_to(BUNDLED, json.loads(quotetrail("show", BUNDLED["id"], "--json").stdout)) == BUNDLED


def test_released_settings_are_read(library, home):
    file = SettingsFile(home)
    assert file.damage is None
    assert (file.current.monthly_limit, file.current.capture) == (35, Capture.NEVER)
    assert file.current.profiles()["Ports"].allowed_sites == ("velmouth-port.example",)


def stored_turns(library):
    with closing(connect(library)) as db:
        return list(conversations.load(db, BUNDLED["id"]).branch())


@pytest.mark.parametrize("command", [("show",), ("export", "-o", "answer.md")])
def test_released_answers_get_the_new_check_from_their_copies(library, quotetrail, service, command):
    quotetrail("list")
    before = stored_turns(library)
    assert quotetrail(command[0], BUNDLED["id"], *command[1:]).returncode == 0
    after = stored_turns(library)
    findings = [check.finding for turn in after for check in turn.checks.values() if check.copy]
    assert {finding.version for finding in findings} == {CHECK_VERSION}
    assert all(finding.closest for finding in findings if finding.passage)
    assert [(turn.reviews, turn.copies()) for turn in after] == [
        (turn.reviews, turn.copies()) for turn in before
    ]
    assert not service.accepted


def test_the_copies_of_the_release_can_stand_in_for_their_sites(quotetrail, library):
    assert quotetrail("list").returncode == 0
    with closing(connect(library)) as db:
        for old in PRINTED["conversations"]:
            cited = [each for turn in old["turns"] for each in turn["citations"]]
            kept = {(each["url"], each["sha256"]) for each in cited if each["url"] and each["sha256"]}
            listed = {(url, copy.sha256) for url, _ in kept for copy in earlier_copies.of(db, url)}
            # That one came from a bundle, and someone else's copies are never reused.
            assert listed == (set() if old is BUNDLED else kept)


def test_the_upgrade_says_what_it_does_once(library, quotetrail):
    first, second = quotetrail("list"), quotetrail("list")
    assert "Upgrading the library" in first.stderr
    assert "% of the saved pages are moved" in first.stderr
    assert (first.stdout, "") == (second.stdout, second.stderr)


def test_a_deletion_leaves_nothing_of_what_the_upgrade_moved(library, quotetrail, home):
    assert quotetrail("delete", BUNDLED["id"]).returncode == 0
    assert files_holding(home, BUNDLED["id"], BUNDLED["turns"][0]["id"]) == []


def test_earlier_batch_rows_count_their_doubts(library, quotetrail):
    with closing(sqlite3.connect(library)) as db, db:
        db.execute(
            "UPDATE annotations SET value = CAST(json_set(CAST(value AS TEXT), '$.finding.verdict', 'absent')"
            " AS BLOB) WHERE kind = 'checks'"
        )
    quotetrail("batch", "--show", PRINTED["batch"]["id"])
    with closing(connect(library)) as db:
        outcomes = db.execute("SELECT outcome FROM batch_rows WHERE state = 'complete'").fetchall()
    assert {json.loads(outcome).get("doubted", 0) > 0 for (outcome,) in outcomes} == {True}


def test_what_the_release_paid_counts_towards_the_cost_of_its_folder(quotetrail, library):
    quotetrail("list")
    with closing(connect(library)) as db:
        (project_id,) = listing.projects(db)
        held = [conversations.load(db, each.id) for each in listing.in_project(db, project_id)]
        paid = sum(turn.cost.usd for each in held for turn in each.turns.values() if not turn.is_imported)
        assert ledger.of_project(db, project_id).usd == pytest.approx(paid)
        assert paid > 0
