from tests.support.blocks import text
from tests.support.commands import json_of
from tests.support.service import Message


def test_questions_and_batches_are_filed_in_a_project_that_is_made_once(quotetrail, service, tmp_path):
    service.responder = lambda params: Message([text("Yes.")])
    (table := tmp_path / "firms.csv").write_text("Company\nNorvane\n")
    json_of(quotetrail("ask", "First?", "--project", "Deal", "--json"))
    outside = json_of(quotetrail("ask", "Second?", "--json"))
    json_of(quotetrail("ask", "More?", "--continue", outside["id"], "--project", "deal", "--json"))
    json_of(
        quotetrail("batch", str(table), "--question", "Who audits {Company}?", "--project", "DEAL", "--json")
    )
    assert quotetrail("ask", "Third?", "--project", " ").returncode == 2
    outcome = quotetrail("export", "Deal", "-o", str(tmp_path / "all.md"))
    assert (outcome.returncode, "leaves out its 1 table" in outcome.stderr) == (0, True)
    exported = (tmp_path / "all.md").read_text()
    assert all(question in exported for question in ("First?", "Second?", "More?"))


def test_list_finds_memos_and_is_narrowed_by_project_kind_and_date(quotetrail, service):
    service.responder = lambda params: Message([text("Yes.")])
    quotetrail("ask", "Okapi inside?", "--project", "Deal")
    quotetrail("ask", "Okapi outside?")
    quotetrail("memo", "new", "Okapi memo", "--project", "Deal")

    def listed(*arguments):
        return [(each["title"], each["kind"]) for each in json_of(quotetrail("list", *arguments, "--json"))]

    memo, inside = ("Okapi memo", "memo"), ("Okapi inside?", "conversation")
    for words in ((), ("okapi",)):
        assert listed(*words, "--project", "deal") == [memo, inside]
        assert listed(*words, "--kind", "memo", "--since", "2001-01-01") == [memo]
        assert listed(*words, "--until", "2001-01-01") == []
    assert "no project “Other”" in quotetrail("list", "--project", "Other").stderr
    assert quotetrail("list", "--kind", "source").returncode == 2
