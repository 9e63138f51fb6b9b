"""`quotetrail batch`, as a real process."""

import asyncio
import json
import math
import signal
import subprocess
import sys
import threading

import pytest

from desktop_app.research.jobs.answers import PARTS_AT_ONCE
from tests.support.batches import TEMPLATE, asked, costing, echo
from tests.support.waiting import until

COMMAND = [sys.executable, "-m", "desktop_app", "batch"]


def batch(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8")


def table(folder, rows):
    (path := folder / "firms.csv").write_text("Company\n" + "".join(f"Firm {at}\n" for at in range(rows)))
    return path


def test_a_thousand_rows_killed_midway_finish_with_no_finished_row_asked_twice(service, tmp_path):
    midway = threading.Event()
    service.responder = lambda params: (len(service.accepted) >= 500 and midway.set()) or echo(params)
    arguments = [table(tmp_path, 1000), "--question", TEMPLATE]
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.DEVNULL) as process:
        assert midway.wait(100)
        process.kill()
    (listed,) = json.loads(batch("--list", "--json").stdout)
    assert listed["detail"].endswith("of 1,000 rows · paused")
    before = json.loads(batch("--show", listed["id"], "--json").stdout)["rows"]
    finished = [row["question"] for row in before if row["status"] == "complete"]
    assert len(finished) >= 500 - PARTS_AT_ONCE

    resumed = batch("--resume", listed["id"])
    assert (resumed.returncode, resumed.stdout.count("About Who audits")) == (0, 1000)
    counts = asked(service)
    assert {counts[question] for question in finished} == {1}
    assert len(counts) == 1000
    assert counts.total() <= 1000 + PARTS_AT_ONCE


def test_a_dry_run_prints_only_the_questions_and_needs_no_key(tmp_path, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    (path := tmp_path / "firms.csv").write_text('Firms\n\ncompany;No\n"Two\nlines";1\n;2\n{No} & Co;3\n')
    done = batch(path, "--question", "Who audits { Company } {{briefly}}?", "--dry-run")
    assert done.stdout == "Who audits Two lines {briefly}?\nWho audits {No} & Co {briefly}?\n"
    assert "1 row with an empty cell will be skipped" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--question", "Who audits it?"], "names no column"),
        (["--question", "Who audits {Firm}?"], "no column “Firm”"),
        (["--question", TEMPLATE, "--max-cost", "nan"], "above zero"),
        (["--question", TEMPLATE, "-o", "out.docx"], ".xlsx or .csv"),
    ],
)
def test_wrong_usage_asks_nothing(service, tmp_path, arguments, says):
    done = batch(table(tmp_path, 2), *arguments)
    assert (done.returncode, service.requests) == (2, [])
    assert says in done.stderr


def test_a_cap_leaves_the_batch_incomplete_until_it_is_raised(service, tmp_path):
    service.responder, output = costing(0.1), tmp_path / "out.csv"
    held = batch(table(tmp_path, 5), "--question", TEMPLATE, "--max-cost", 0.25, "--json")
    report = json.loads(held.stdout)
    assert (held.returncode, report["cost_usd"]) == (1, 0.2)
    assert batch("--resume", report["id"], "--max-cost", 1, "-o", output).returncode == 0
    assert output.read_text(encoding="utf-8-sig").count("Complete") == 5


def test_ctrl_c_leaves_queued_rows_with_the_service(service, tmp_path):
    service.batches.seconds = math.inf
    command = [*COMMAND, table(tmp_path, 3), "--question", TEMPLATE, "--queued", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        asyncio.run(until(lambda: len(service.requests) > 1))
        process.send_signal(signal.SIGINT)
        report = json.load(process.stdout)
    assert (process.returncode, [row["status"] for row in report["rows"]]) == (1, ["queued"] * 3)
    service.batches.seconds = 0
    assert (batch("--resume", report["id"]).returncode, len(service.batches.created)) == (0, 1)
