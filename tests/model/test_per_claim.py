from desktop_app.model.checks import Check, Decision, Finding, Opinion, Review, Verdict
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.per_claim import PerClaim, standings_of
from desktop_app.model.standing import Standing
from tests.support.blocks import cite, conversation_of, text


def three_claims():
    conversation = conversation_of(
        [text(f"Plant {name} closed. ", cite("https://a.example/")) for name in "XYZ"]
    )
    return CitedAnswer(conversation, conversation.tip)


def test_only_the_claims_that_changed_are_worked_out_again():
    answer, asked = three_claims(), []
    values = PerClaim(lambda _, claim: asked.append(claim.id) or claim.statement)
    first = values.of(answer)
    assert values.of(answer) is first
    for change in (
        {"1.0": Check(Finding(Verdict.ABSENT)), "no citation": Check(Finding(Verdict.ABSENT))},
        {2: Review(Decision.ACCEPTED)},
        {0: Opinion.void("model", None)},
        {1: Review(correction="Plant Y opened.")},
    ):
        answer.turn.annotate(change)
        values.of(answer)
    assert asked[3:] == [1, 2, 0, 1]
    assert list(values.of(answer).values()) == ["Plant X closed.", "Plant Y opened.", "Plant Z closed."]


def test_values_follow_annotations_and_claims_that_go():
    answer = three_claims()
    answer.turn.annotate({"1.0": Check(Finding(Verdict.ABSENT))})
    assert standings_of(answer) == {0: Standing.PLAIN, 1: Standing.DOUBTED, 2: Standing.PLAIN}
    answer.turn.checks.clear()
    answer.turn.blocks.pop()
    answer.turn.revision += 1
    assert standings_of(answer) == {0: Standing.PLAIN, 1: Standing.PLAIN}
