"""The service's `cited_text` is an extract with tags, entities and cuts. This makes it readable."""

import html
import re
from urllib.parse import quote as percent_encode
from urllib.parse import unquote

from desktop_app.text.plain import one_line, web_link

FROM_FRAGMENT = "\u2060"
"""Opens a quote that came from an address's `#:~:text=`. It gives only the two ends of a passage, and either
may be cut at a hyphen or a decimal point. The character is invisible."""
FROM_ANY_SOURCE = "\u2063"
"""Opens words that a report quotes before citing several sources. One of those is enough to hold them."""

_CUT = "..."
_TAG = re.compile(r"</?(?:strong|em|b|i|mark|span|br|p)\s*/?>", re.IGNORECASE)
_HALF_TAG_OR_ENTITY = re.compile(r"(?:</?[a-z]{0,6}|&#?\w{0,7})$")
_GAP = re.compile(r" · |\.\.\.|…|\n|\|")
_LINK = re.compile(
    r"!?\[([^\[\]]*)\]\((?:https?:|mailto:|[/#.])"
    r"(?:[^()\s]|\([^()\s]*\))*(?: \"[^\"\n]*\")?(?:\)|\Z)"
)
_ANCHOR = re.compile(r"[\w-]*")
_FRAGMENT_WORDS = 12
_LINE_NUMBER = re.compile(r"\Amatch at L\d+ ")  # ChatGPT leaves its own search's label in some fragments.
_PDF_PLACES = ("page=", "nameddest=")


def as_written(cited_text: str) -> str:
    """Return the quote without the sign of where a report had it."""
    return cited_text.lstrip(FROM_FRAGMENT + FROM_ANY_SOURCE)


def clean_quote(cited_text: str) -> tuple[str, bool]:
    """Return the quote as plain text, and whether the service cut it short (possibly inside a word)."""
    text = as_written(cited_text).rstrip()
    was_cut = text.endswith(_CUT)
    if was_cut:
        text = _HALF_TAG_OR_ENTITY.sub("", text.removesuffix(_CUT))
    return html.unescape(_TAG.sub("", text)), was_cut


def without_links(markdown: str) -> str:
    """Reduce Markdown links to their words, even where the text ends inside the address."""
    return _LINK.sub(r"\1", markdown)


def display_quote(cited_text: str) -> str:
    text, was_cut = clean_quote(cited_text)
    return one_line(text) + ("…" if was_cut else "")


def link_to_quote(url: str | None, cited_text: str, pdf_page: int | None = None) -> str | None:
    """Make an address that opens the live page at the quote, or a PDF at `pdf_page`, counted from 0.

    Only a plain anchor gives way to the quote. Any other fragment may be the route of an app, and stays:
    browsers that know text fragments take ours off before the page sees it.
    """
    link = web_link(url)
    if link is None:
        return None
    address, _, own = link.partition("#")
    own = own.partition(":~:")[0]
    own = "" if _ANCHOR.fullmatch(own) else own
    if pdf_page is not None:
        kept = [each for each in own.split("&") if "=" in each and not each.startswith(_PDF_PLACES)]
        return f"{address}#{'&'.join([f'page={pdf_page + 1}', *kept])}"
    if own.startswith("page="):  # A PDF viewer would take our words for part of the number.
        return link
    text, was_cut = clean_quote(cited_text)
    runs = [run.split() for run in _GAP.split(text)]
    if was_cut:
        runs[-1] = runs[-1][:-1]  # Browsers match whole words only.
    words = max(runs, key=len)[:_FRAGMENT_WORDS]
    if not words:
        return link
    fragment = percent_encode(" ".join(words), safe="").replace("-", "%2D")
    return f"{address}#{own}:~:text={fragment}"


def fragment_quote(directive: str) -> str:
    """Return the passage that an address asks a browser to show, given what follows its `:~:`."""
    wanted = next((part[5:] for part in directive.split("&") if part.startswith("text=")), "")
    ends = [part for part in wanted.split(",") if not part.endswith("-") and not part.startswith("-")]
    ends = [_LINE_NUMBER.sub("", one_line(unquote(part))) for part in ends]
    quote = " … ".join(filter(None, ends))
    return FROM_FRAGMENT + quote if any(map(str.isalpha, quote)) else ""
