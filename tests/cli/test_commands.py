import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.blocks import text
from tests.support.commands import QUOTETRAIL, json_of, launch, run
from tests.support.pages import PageServer, html_page, pdf_document
from tests.support.research import files_holding
from tests.support.service import Message, question_in
from tests.support.streams import ANSWERS, PAGE

QUOTE = "Revenue rose 12% in 2026."


@pytest.fixture
def asked(quotetrail):
    return json_of(quotetrail("ask", "Who audits Zyxwell?", "--json"))["id"]


def test_list_show_and_delete(quotetrail, asked, home):
    newer = json_of(quotetrail("ask", "And\nAT&T?", "--json"))["id"]
    assert [(each["id"], each["title"]) for each in json_of(quotetrail("list", "--json"))] == [
        (newer, "And AT&T?"),
        (asked, "Who audits Zyxwell?"),
    ]
    assert re.match(
        rf"{asked}  \d{{4}}-\d\d-\d\d  Who audits Zyxwell\?\n", quotetrail("list", "zyx", "who").stdout
    )
    shown = quotetrail("show", asked).stdout
    assert all(
        part in shown for part in ("# Who audits Zyxwell?", QUOTE, "[1]", "source.example", "Cost: $0.01")
    )
    assert quotetrail("delete", asked).returncode == 0
    assert (json_of(quotetrail("list", "zyxwell", "--json")), files_holding(home, "zyxwell")) == ([], [])
    for command in ("show", "delete"):
        outcome = quotetrail(command, asked)
        assert (outcome.returncode, outcome.stdout, "no conversation" in outcome.stderr) == (1, "", True)


def test_key(quotetrail, service, monkeypatch, memory_keyring):
    assert "ANTHROPIC_API_KEY" in quotetrail("key", "status").stdout
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "quotetrail key set" in quotetrail("ask", "Well?").stderr
    steps = [
        ("status", ""),
        ("set", "two words"),
        ("set", service.key + "\n"),
        ("status", ""),
        ("delete", ""),
    ]
    outcomes = [quotetrail("key", action, typed=typed) for action, typed in steps]
    assert ([each.returncode for each in outcomes], memory_keyring.secrets) == ([1, 2, 0, 0, 0], {})
    assert service.key not in repr([(each.stdout, each.stderr) for each in outcomes])
    memory_keyring.locked = True
    outcome = quotetrail("key", "set", typed=service.key)
    assert (outcome.returncode, "locked" in outcome.stderr) == (1, True)


def test_export(quotetrail, asked):
    for suffix in ("md", "docx", "html", "xlsx", "csv", "ris", "JSON", "zip"):
        assert quotetrail("export", asked, "-o", f"memo.{suffix}").returncode == 0
    assert QUOTE in Path("memo.md").read_text(encoding="utf-8")
    Path("memo.md").write_text("Mine")
    outcome = quotetrail("export", asked, "-o", "memo.md")
    assert (outcome.returncode, "--force" in outcome.stderr, Path("memo.md").read_text()) == (1, True, "Mine")
    assert quotetrail("export", asked, "-o", "memo.md", "--force", "--turn", "1").returncode == 0
    assert quotetrail("export", asked, "-o", "other.md", "--turn", "2").returncode == 2
    assert quotetrail("export", asked, "-o", "memo.exe").returncode == 2
    assert quotetrail("export", "nothing", "-o", "other.md").returncode == 1


def test_import(quotetrail, asked, monkeypatch):
    original = json_of(quotetrail("show", asked, "--json"))
    quotetrail("export", asked, "-o", "memo.zip")
    monkeypatch.setenv("QUOTETRAIL_HOME", "elsewhere")
    assert [quotetrail("import", "memo.zip").stdout for _ in range(2)] == [f"{asked}\n"] * 2
    assert json_of(quotetrail("show", asked, "--json")) == original
    assert len(json_of(quotetrail("ask", "And?", "--continue", asked, "--json"))["turns"]) == 2
    Path("cut.zip").write_bytes(Path("memo.zip").read_bytes()[:-30])
    outcome = quotetrail("import", "cut.zip")
    assert (outcome.returncode, outcome.stdout, "fault" in outcome.stderr) == (1, "", False)


def test_check_reads_files_and_addresses_and_exits_0_whatever_it_finds(quotetrail, monkeypatch):
    monkeypatch.setenv("QUOTETRAIL_TRUSTED_HOSTS", PageServer.host)
    Path("work/saved").mkdir(parents=True)
    Path("work/saved/a.pdf").write_bytes(pdf_document(PAGE))
    with PageServer() as site:
        url = site.add("/a", html_page(PAGE, "The timetable of sailings is new. " * 40))
        rows = [
            (url, QUOTE, "It rose 21%.", "found", None, ["21%"]),
            ("saved\\a.pdf", QUOTE, "", "found", None, []),
            (url, "The chairman resigned over the weekend.", "", "absent", None, []),
            (url, "", "It rose 12% on 30%.", "unchecked", "empty quote", ["30%"]),
            (site.add("/b", status=403), QUOTE, "", "unchecked", "blocked", []),
            ("missing.html", QUOTE, "", "unchecked", "not found", []),
        ]
        with Path("work/quotes.csv").open("w", newline="") as file:
            csv.writer(file, delimiter=";").writerows(
                [("Source", "Quote", "Claim"), *(row[:3] for row in rows)]
            )
        outcome = quotetrail("check", "work/quotes.csv", "--json", "-o", "work/checked.xlsx")
        unasked = quotetrail("check", "work/checked.xlsx", "--no-capture")
    found = [json.loads(line) for line in outcome.stdout.splitlines()]
    assert [(each["source"], each["verdict"], each["reason"], each["missing_figures"]) for each in found] == [
        (row[0], *row[3:]) for row in rows
    ]
    assert (outcome.returncode, sorted(request.path for request in site.requests)) == (0, ["/a", "/b"])
    assert "   2  found      saved\\a.pdf\n      The quote is on this page." in unasked.stdout
    assert "Add --capture" in unasked.stderr


def test_check_names_what_is_wrong_with_a_table(quotetrail):
    Path("quotes.csv").write_text("company,year\nNorvane,2026\n")
    outcome = quotetrail("check", "quotes.csv")
    assert (outcome.returncode != 0, "source" in outcome.stderr) == (True, True)
    assert quotetrail("check", "quotes.csv", "-o", "checked.doc").returncode == 2


def test_a_fault_is_logged_without_its_message(quotetrail, home, monkeypatch):
    monkeypatch.setattr("desktop_app.cli.ask.tidy_question", int)
    outcome = quotetrail("ask", "Confidential?")
    assert (outcome.returncode, "faults.log" in outcome.stderr) == (1, True)
    assert "ValueError" in (home / "faults.log").read_text()
    assert (files_holding(home, "confidential"), "Confidential" in outcome.stderr) == ([], False)


def test_commands_import_no_qt(quotetrail, asked, tmp_path):
    Path("quotes.csv").write_text(f"source,quote\nmemo.md,{QUOTE}\n")
    commands = ["key status", "ask Well", "list", f"show {asked}", f"export {asked} -o memo.md"]
    commands += [f"export {asked} -o a.zip", "import a.zip", "check quotes.csv", f"delete {asked}"]
    script = """if True:
        import sys
        from desktop_app.__main__ import main
        for command in sys.argv[1:]:
            sys.argv[1:] = command.split()
            assert main() == 0
        assert not {"PySide6", "qasync"} & sys.modules.keys()
    """
    outcome = subprocess.run([sys.executable, "-c", script, *commands], capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr


def test_an_answer_is_finished_and_saved_when_its_reader_leaves(quotetrail, service):
    service.reply(Message(ANSWERS["two searches"]))
    with launch("ask", "Well?") as process:
        process.stdout.close()
        process.stderr.close()
    (listed,) = json_of(quotetrail("list", "--json"))
    assert (process.returncode, listed["sources"]) == (0, 2)


def test_a_pipe_is_utf8_whatever_the_locale(connected, service, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    service.reply(Message([text("收入增长")]))
    assert run("ask", "-", input="收入？").stdout == "收入增长\n"
    assert question_in(service.accepted[0]) == "收入？"


def test_a_table_pasted_from_a_terminal_or_slides_gives_clean_questions(quotetrail):
    link = "\x1b]8;;https://a.example\x1b\\Marrow\x1b]8;;\x1b\\"
    Path("firms.csv").write_text(f"\x1b[1mCompany\x1b[0m\n\x1b[32mNorvane\x1b[m\n{link}\vFreight\n")
    outcome = quotetrail("batch", "firms.csv", "--question", "Who audits {Company}?", "--dry-run")
    assert outcome.stdout == "Who audits Norvane?\nWho audits Marrow Freight?\n"


def test_a_batch_says_how_to_turn_downloads_on(quotetrail):
    Path("firms.csv").write_text("Company\nNorvane\n")
    command = ("batch", "firms.csv", "--question", "Who audits {Company}?")
    assert "--capture" in quotetrail(*command).stderr
    assert "--capture" not in quotetrail(*command, "--no-capture").stderr


def test_blocking_a_site_adds_to_those_of_a_profile(quotetrail, service):
    quotetrail("ask", "Well?", "--profile", "no social media", "--block", "a.example")
    assert {"a.example", "reddit.com"} <= set(service.accepted[0]["tools"][0]["blocked_domains"])
    assert quotetrail("ask", "Well?", "--profile", "academic", "--block", "a.example").returncode == 2


def test_one_exported_answer_is_not_titled_with_another_question(quotetrail, asked):
    quotetrail("ask", "And its revenue?", "--continue", asked)
    quotetrail("export", asked, "--turn", "2", "-o", "memo.md")
    memo = Path("memo.md").read_text(encoding="utf-8")
    assert (memo.startswith("# And its revenue?"), "Zyxwell" in memo) == (True, False)


def test_delete_says_when_traces_are_left(quotetrail, asked, monkeypatch):
    monkeypatch.setattr("desktop_app.library.scrubbing.scrub", lambda *_: False)
    outcome = quotetrail("delete", asked)
    assert (outcome.returncode, "traces" in outcome.stderr) == (1, True)


def test_a_question_in_another_encoding_is_refused_and_not_paid_for(quotetrail, service):
    piped = subprocess.run([*QUOTETRAIL, "ask", "-"], input="Müller?".encode("cp1252"), capture_output=True)
    typed = quotetrail("ask", "M\udcfcller?")
    assert (piped.returncode, b"UTF-8" in piped.stderr, typed.returncode, service.requests) == (
        2,
        True,
        2,
        [],
    )


def test_check_takes_a_path_as_windows_copies_it(quotetrail):
    Path("a page.html").write_bytes(html_page(PAGE))
    Path("quotes.jsonl").write_text(json.dumps({"source": '"a page.html"', "quote": QUOTE}))
    assert json_of(quotetrail("check", "quotes.jsonl", "--json"))["verdict"] == "found"


def test_an_id_of_another_kind_is_named_as_such_and_a_table_is_deleted_by_its_id(quotetrail, monkeypatch):
    Path("firms.csv").write_text("Company\nZyxwell\n")
    first, second = (
        json_of(quotetrail("batch", "firms.csv", "--column", "Owner", "--json"))["id"] for _ in "12"
    )
    memo = quotetrail("memo", "new", "Notes").stdout.strip()
    assert f"batch --show {first}" in quotetrail("show", first).stderr
    assert "a memo's" in quotetrail("fix", memo).stderr
    assert quotetrail("delete", first).returncode == 0
    monkeypatch.setattr("desktop_app.library.scrubbing.scrub", lambda _: False)
    outcome = quotetrail("batch", "--delete", second)
    assert (outcome.returncode, "traces" in outcome.stderr) == (1, True)
    assert json_of(quotetrail("batch", "--list", "--json")) == []


def test_a_project_is_exported_whatever_the_capitals_of_its_name(quotetrail):
    quotetrail("ask", "Well?", "--project", "Ports")
    assert quotetrail("export", "ports", "-o", "all.md").returncode == 0
    assert Path("all.md").read_text(encoding="utf-8").startswith("# Ports")
