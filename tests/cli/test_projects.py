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
    assert quotetrail("export", "Deal", "-o", str(tmp_path / "all.md")).returncode == 0
    exported = (tmp_path / "all.md").read_text()
    assert all(question in exported for question in ("First?", "Second?", "More?"))
