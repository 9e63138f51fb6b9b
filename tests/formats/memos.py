"""An invented memo with a claim in every state."""

from desktop_app.formats.export import Part, Selection
from desktop_app.model.checks import (
    Check,
    Conflict,
    Decision,
    Finding,
    Origin,
    Reason,
    Review,
    Sentence,
    Verdict,
)
from desktop_app.model.memos.memo import CitedMemo, Memo, Reference
from desktop_app.model.pages.publication import Publication
from desktop_app.model.sources import Attachment, Source
from desktop_app.text.markdown.tree import Heading, Listing, Marker, Paragraph, Table, Text
from tests.formats.samples import MEMO, NOTE, PAGE, REPORT, TRADE, WHEN, WIRE, copy_of

TITLE = "Harbour: credit memo"
LONG_TITLE = "Annual report and accounts of the harbour and its three terminals | Harbour Post"
ON_THE_PAGE = "Freight rates fell 5% in the third quarter."
NO_SOURCE = "The harbour employs 412 people."
MARK = "【5†L678-L686】"


def harbour_memo(*, is_audited=False):
    original = Attachment("report.docx", copy_of(MEMO, Origin.ATTACHED)) if is_audited else None
    memo = Memo(title=TITLE, updated_at=WHEN, original=original)

    def claim(words, source, finding, quote="", origin=Origin.DOWNLOADED, review=None):
        claim_id = memo.cite([Reference(source, quote)])
        memo.checks[f"{claim_id}.0"] = Check(finding, origin and copy_of(PAGE, origin))
        memo.reviews |= {claim_id: review} if review else {}
        return Text(words, claim=claim_id), Marker(claim_id)

    report, trade = Source(REPORT, LONG_TITLE, REPORT), Source(TRADE, "Freight rates", TRADE)
    found = Finding(Verdict.FOUND, publication=Publication("Harbour Post", ("Ada Quill",), (2026, 3, 2)))
    differs = Finding(
        Verdict.UNCHECKED,
        Reason.EMPTY_QUOTE,
        conflicts=(Conflict("rose 5%", "fell 5%", (14, 21)),),
        closest=(Sentence(ON_THE_PAGE, (0, 43)),),
    )
    gone, nowhere = Finding(Verdict.UNCHECKED, Reason.GONE), Finding(Verdict.UNCHECKED, Reason.NOT_WEB)
    mark = Source(f"unresolved:{MARK}", MARK, is_unresolved=True)
    volume = claim("Container volume rose 8%.", report, found, "Volume was up by 8% on the year.")
    rates = claim("Freight rates rose 5%.", trade, differs, origin=Origin.SUPPLIED)
    berths = claim("12", report, found, "twelve berths", Origin.BROWSER)
    cranes = claim(
        "Two cranes were sold.", report, found, "two cranes", review=Review(Decision.REJECTED, NOTE)
    )
    memo.body = (
        Heading(1, (Text(TITLE),)),
        Heading(2, (Text("Recommendation"),)),
        Paragraph(
            (Text("We recommend renewal. ", bold=True), *volume, Text(" "), *rates, Text(f" {NO_SOURCE}"))
        ),
        Table(("left", "right"), (((Text("Measure"),), (Text("2026"),)), ((Text("Berths"),), berths))),
        Heading(2, (Text("Risks"),)),
        Listing(
            (
                (Paragraph(cranes),),
                (Paragraph(claim("Dredging is late.", Source(WIRE, "Dredging", WIRE), gone, origin=None)),),
                (Paragraph(claim("The lease ends in 2031.", mark, nowhere, origin=None)),),
            )
        ),
    )
    return memo


def alone(memo, **choices):
    return Selection(memo.title, (Part(memo.title, (CitedMemo(memo),), is_whole=True),), **choices)
