"""Stretches of saved sources, as they are sent to Claude, and the citations that come back of them."""

from collections.abc import Sequence

from msgspec import Struct

from desktop_app.model.blocks import Block, count_at, text_at
from desktop_app.model.checks import Copy
from desktop_app.model.sources import Source
from desktop_app.text.plain import one_line, site_of, web_link


class Passage(Struct, frozen=True, omit_defaults=True):
    """Sentences of one source that follow each other. Claude can cite any run of them."""

    source: Source
    sentences: tuple[str, ...]
    copy: Copy | None = None
    """What they were read from. It is None where a quote stands in for a page that we do not have."""
    pdf_page: int | None = None

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def cited_passage(citation: Block, passages: Sequence[Passage]) -> Passage:
    """Return the sentences that a `search_result_location` cites, given all that were sent, in order.

    Its index is off if turns were left out, so it counts only where the source agrees.
    """
    key, quote = text_at(citation, "source"), text_at(citation, "cited_text")
    index = count_at(citation, "search_result_index")
    candidates = [each for each in (*passages[index : index + 1], *passages) if each.source.key == key]
    if not candidates:
        url = key if web_link(key) else None
        title = one_line(text_at(citation, "title")) or site_of(url) or "Saved source"
        return Passage(Source(key, title, url), (quote,))
    passage = candidates[0]
    cited = passage.sentences[count_at(citation, "start_block_index") : count_at(citation, "end_block_index")]
    # The service may join blocks with nothing between them.
    return Passage(
        passage.source, cited if "".join(cited) == quote else (quote,), passage.copy, passage.pdf_page
    )
