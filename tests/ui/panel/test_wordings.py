from desktop_app.evidence.checker import CitedQuote, PageChecker
from desktop_app.model.checks import Check
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.pages.page import PageFile
from desktop_app.ui.panel.wordings import wordings_of
from tests.support.blocks import cite, conversation_of, text
from tests.support.pages import html_page

SALES = "Sales rose 15% in Europe and fell 5% in Asia."
DRUG = "The agency has not approved the drug for children."
PAGE = PageFile.of(html_page("The harbour froze for nine days. " * 20, SALES, DRUG), "text/html")
CASES = [
    ("Sales rose 15% in Europe.", SALES, {"Page": [], "Claim": []}),
    ("Sales rose 18% in Europe.", SALES, {"Page": ["15%"], "Claim": ["18%"]}),
    ("The agency has approved the drug for children.", DRUG, {"Page": ["has", "not"], "Claim": ["approved"]}),
    ("Sales moved.", SALES.replace("Asia", "Africa"), {"Page": ["Asia"], "Quote": ["Africa"], "Claim": []}),
]


async def test_only_the_words_that_differ_are_marked():
    checker = PageChecker()
    try:
        for words, quote, expected in CASES:
            conversation = conversation_of([text(words, cite("https://a.example/", quote))])
            (claim,) = CitedAnswer(conversation, conversation.tip).claims.values()
            (finding,) = await checker.check_claim(claim.text, "", [CitedQuote(quote, PAGE)])
            conversation.tip.checks[claim.citations[0].key] = Check(finding)
            wordings = wordings_of(conversation.tip, claim, claim.citations[0])
            assert {each.label: [each.words[a:b] for a, b in each.marks] for each in wordings} == expected
    finally:
        await checker.aclose()
