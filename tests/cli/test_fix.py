from tests.support.blocks import cite, text
from tests.support.commands import json_of
from tests.support.service import Message, question_in
from tests.support.streams import A, searched


def test_fix_follows_up_once_and_then_has_nothing_to_send(quotetrail, service):
    cited = text("Oslo has 9 berths.", cite(A))
    service.reply(Message([text("Oslo has 12 berths.")]), Message([*searched(A), cited]))
    asked = json_of(quotetrail("ask", "How big is Oslo?", "--json"))
    fixed = json_of(quotetrail("fix", asked["id"], "--json", "--no-capture"))
    assert [turn["unsourced"] for turn in fixed["turns"]] == [["Oslo has 12 berths."], []]
    assert "<statement>Oslo has 12 berths.</statement>" in question_in(service.accepted[-1])

    again = quotetrail("fix", asked["id"])
    assert (again.returncode, "Nothing to fix" in again.stderr, len(service.accepted)) == (0, True, 2)


def test_adding_an_answer_with_its_fix_to_a_memo_says_so(quotetrail, service):
    service.reply(Message([text("Oslo has 12 berths.")]))
    asked = json_of(quotetrail("ask", "Berths?", "--json"))["id"]
    quotetrail("fix", asked)
    memo = quotetrail("memo", "new", "Ports").stdout.strip()
    assert "before it was fixed" in quotetrail("memo", "add", memo, asked).stderr
    assert "before it was fixed" not in quotetrail("memo", "add", memo, asked, "--turn", "2").stderr
