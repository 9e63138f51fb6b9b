"""Invented conversations with every kind of content and every state that an export has to show."""

from datetime import UTC, datetime

from desktop_app.formats.export import Part, Selection, render
from desktop_app.formats.printed import printed_page
from desktop_app.formats.report import build_report
from desktop_app.model.checks import (
    Check,
    Copy,
    Decision,
    FigureCheck,
    Finding,
    Origin,
    Place,
    Reason,
    Review,
    Verdict,
)
from desktop_app.model.conversation import Conversation
from desktop_app.model.options import Options
from desktop_app.model.pages.page import PageFile
from desktop_app.model.sources import Attachment
from desktop_app.model.turn import Setup, Status, Turn
from tests.support.blocks import cite, result, results, text, thinking, use

WHEN = datetime(2027, 1, 2, 12, 0, tzinfo=UTC)
REPORT, TRADE = "https://harbour.example/annual-report?year=2026&lang=en", "https://www.trade.example/rates"
WIRE, UNCITED = "https://wire.example/dredging", "https://blog.example/ports"
REPORT_TITLE = "Ports & Terminals: annual report"
PAGE = PageFile.of(b"<p>Container volume rose 8% to 4.1 million units in 2026.</p>", "text/html")
MEMO = PageFile.of(b"Board memo. The offer for Kestrel is 412 million. Keep it quiet.", "text/plain")
FILES = {file.sha256: file for file in (PAGE, MEMO)}
NOTE = "Ask finance about this"


def copy_of(file, origin=Origin.DOWNLOADED):
    return Copy(file.sha256, file.content_type, None, WHEN, origin)


def found(passage, *figures):
    finding = Finding(
        Verdict.FOUND,
        passage=passage,
        before="The year began slowly, with two berths closed for repair. ",
        after=" The board expects a similar year ahead.",
        figures=figures,
    )
    return Check(finding, copy_of(PAGE))


def harbour_turn(parent_id=None):
    """Sources 1, 2, 1 and 3: found, doubted, accepted and rejected, in a paragraph, a table and a list."""
    blocks = [
        thinking(),
        use("harbour container volume 2026"),
        results(
            result(REPORT, REPORT_TITLE, "March 4, 2026"),
            result(TRADE, "Freight rates", "3 days ago"),
            result(WIRE, "Dredging delayed"),
            result(UNCITED, "Ten ports to watch"),
        ),
        use("harbour dredging permit", "srvtoolu_2"),
        results(use_id="srvtoolu_2", error="unavailable"),
        text("## Volumes\n\nThe harbour had a **strong year**. "),
        text(
            "Container volume rose 8% to 4.1 million units.",
            cite(REPORT, "Container volume rose 8% to 4.1 million units in 2026.", REPORT_TITLE),
        ),
        text("\n\n| Measure | 2026 |\n|---|--:|\n| Berths | 12 |\n| Freight rates | "),
        text("up 18%", cite(TRADE, "Rates were up 8% on the ye...", "Freight rates")),
        text(" |\n\n## Risks\n\n1. "),
        text("Two berths were closed", cite(REPORT, "two berths closed for repair", REPORT_TITLE)),
        text("\n   - for *most* of the spring\n2. "),
        text("Dredging is late.", cite(WIRE, "The dredging has been put off.", "Dredging delayed")),
        text("\n\n> Capex (~$9bn) is not yet funded.\n\n```\nmargin = profit / sales\n```"),
    ]
    options = Options(blocked_sites=("social.example",))
    return Turn(
        parent_id=parent_id,
        question="How did the harbour do in 2026?",
        options=options,
        asked_at=WHEN,
        status=Status.COMPLETE,
        setup=Setup(endpoint="https://gateway.example", system="", tools=(), tools_for=options, preamble=""),
        blocks=blocks,
        replayed=list(range(len(blocks))),
        checks={
            "6.0": found("Container volume rose 8% to 4.1 million units in 2026."),
            "8.0": found("Rates were up 8% on the year.", FigureCheck("18%", Place.MISSING, "8%")),
            "10.0": found("two berths closed for repair"),
            "12.0": Check(Finding(Verdict.UNCHECKED, Reason.BLOCKED)),
        },
        reviews={10: Review(Decision.ACCEPTED), 12: Review(Decision.REJECTED, NOTE)},
    )


def memo_turn(parent_id=None):
    """Cites an attached file. Only the file says "Kestrel", "412" and "quiet"."""
    cited = {
        "type": "char_location",
        "document_index": 0,
        "document_title": "memo.txt",
        "cited_text": "The offer for Kestrel is 412 million.",
    }
    copy = copy_of(MEMO, Origin.ATTACHED)
    finding = Finding(
        Verdict.FOUND,
        passage=cited["cited_text"],
        after=" Keep it quiet.",
        figures=(FigureCheck("400 million", Place.MISSING, "412 million"),),
    )
    return Turn(
        parent_id=parent_id,
        question="What does the memo say?",
        attachments=(Attachment("memo.txt", copy),),
        asked_at=WHEN,
        status=Status.COMPLETE,
        blocks=[thinking("It names Kestrel."), text("The offer is 400 million.", cited)],
        checks={"1.0": Check(finding, copy)},
    )


def conversation_from(*makers, title="Harbour review"):
    conversation = Conversation(title=title, created_at=WHEN)
    for make in makers:
        conversation.add(make(conversation.tip_id))
        conversation.answer(conversation.tip)
    return conversation


def harbour():
    return conversation_from(harbour_turn)


def whole(*conversations, title=None, **choices):
    parts = tuple(Part.of_turns(each, tuple(each.branch()), is_whole=True) for each in conversations)
    return Selection(title or conversations[0].title, parts, **choices)


def exported(suffix, selection):
    """For `.pdf`, the HTML that the renderer is given."""
    if suffix == ".pdf":  # The page that is printed, whose text can be searched. test_pdf.py prints it.
        return printed_page(build_report(selection, suffix)).encode()
    return render(suffix, selection, load_file=FILES.get)
