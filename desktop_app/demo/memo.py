"""The demo's prepared memo. It is marked up like an answer, and cites the quotes of the first topic."""

from desktop_app.demo.answers import CLAIM
from desktop_app.demo.content import pages, topics
from desktop_app.model.checks import Decision, Review
from desktop_app.model.conversation import Project
from desktop_app.model.memos.memo import CitedMemo, Memo, Reference
from desktop_app.model.sources import Source
from desktop_app.system.bundled import resource
from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece


def sample_memo() -> tuple[Project, Memo]:
    """Return a project and its memo. One claim is wrong and one has no source, to leave something to do."""
    project = Project(name="Norvane credit review")
    memo = Memo(title="Norvane Cells: credit memo", project_id=project.id)
    first, *rest = CLAIM.split(resource("demo", "memo.md").read_text(encoding="utf-8"))
    pieces = [Piece(first)]
    for words, key, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        page_key, quote = topics()[0].quotes[key]
        page = pages()[page_key]
        pieces += [
            Piece(words, memo.cite([Reference(Source(page.url, page.title, page.url), quote)])),
            Piece(after),
        ]
    memo.body = parse(pieces)
    *views, _left_to_do = CitedMemo(memo).unsourced
    memo.reviews = {view.id: Review(Decision.ACCEPTED) for view in views}
    return project, memo
