"""Tells a page that is hiding its text from one that does not hold the quote.

Ordinary articles have cookie banners and subscription offers too, so a phrase counts only
where there is little else to read.
"""

import re

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser

from desktop_app.model.checks import Reason
from desktop_app.model.page import LineKind, Page

_PHRASES = {
    "robot": r"(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re|’re) (?:a |not a )?(?:human|robot)"
    r"|are you a (?:ro)?bot|checking (?:your browser|if the site)|^just a moment|access (?:to this page has been |is )?denied"
    r"|unusual (?:traffic|activity)|(?:complete|solve) the (?:captcha|security check)|attention required"
    r"|you have been blocked|request (?:was |has been )?(?:blocked|rejected|unsuccessful)|403 forbidden"
    r"|pardon our interruption|undeclared automated tool|too many requests|not available in your (?:country|region)",
    "paywall": r"(?:subscribe|subscription|sign in|sign up|log in|login|register|account)\b.{0,40} to "
    r"(?:continue|keep reading|read|unlock|view|access)|to (?:continue|keep) reading|subscribers? only"
    r"|(?:only|exclusively) (?:available )?(?:for|to) (?:\w+ )?(?:subscribers|members)|already (?:a )?subscriber"
    r"|(?:reached|used) (?:all )?your .{0,30}(?:limit|articles)|subscription (?:is )?required|unlock this (?:article|story)"
    r"|réservée? aux abonnés|nur für abonnenten|weiterlesen mit|jetzt weiterlesen|para (?:seguir|continuar) le[yn]e?n?do"
    r"|riservato agli abbonati|有料会員",
    "consent": r"before you continue|(?:accept|reject|allow) (?:all|cookies)|we (?:and our .{0,20})?use cookies"
    r"|(?:site|website) uses cookies|we value your privacy|your privacy choices|consent to|cookie (?:consent|settings)"
    r"|(?:alle|cookies) akzeptieren|akzeptieren und weiter|verwenden cookies|tout accepter|utilisons des cookies"
    r"|aceptar (?:todo|todas|cookies)|accetta tutt",
    "scripts": r"(?:enable|requires?|turn on|activate|without|need) (?:javascript|js\b)"
    r"|javascript (?:is |must be )?(?:required|disabled|enabled|not available|aktivieren)|^loading\W*$",
    "gone": r"(?:page|404) not found|^(?:error )?404\b|page .{0,30}(?:could not be found|does not exist|no longer exists)",
}
# What each phrase means, and the most prose beside it that still makes a wall.
_MEANINGS = {
    "robot": (Reason.BLOCKED, 800),
    "paywall": (Reason.WALL, 2000),
    "consent": (Reason.WALL, 300),
    "scripts": (Reason.NEEDS_SCRIPTS, 300),
    "gone": (Reason.GONE, 300),
}
_PHRASE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PHRASES.items()), re.MULTILINE)
_ABOUT_PRIVACY = re.compile(r"cookie|privacy|personali[sz]ed|personal data|our partners|datenschutz")
_PAID = re.compile(r'isAccessibleForFree"\s*:\s*"?[fF]alse')
_PROSE_LINE = 50


class Signs(Struct, frozen=True):
    """What the markup says about itself."""

    scripted: bool
    paid: bool


def signs_in(tree: LexborHTMLParser, markup: str) -> Signs:
    loader = tree.css_first('script:not([type*="json"]), iframe, frame, meta[http-equiv="refresh" i]')
    return Signs(scripted=loader is not None, paid=_PAID.search(markup) is not None)


def obstacle_in(page: Page, signs: Signs) -> Reason | None:
    prose, shown = 0, []
    for line in page.lines():
        is_row = line.kind is LineKind.TABLE_ROW
        if line.kind is not LineKind.EMBEDDED:
            shown.append(line.text)
        if (is_row or len(line.text) >= _PROSE_LINE) and _says_something(line.text):
            prose += len(line.text)
        if prose > max(limit for _, limit in _MEANINGS.values()):
            return None
    phrases = {found.lastgroup for found in _PHRASE.finditer(page.text.lower())}
    if signs.paid:
        phrases.add("paywall")
    for name, (reason, limit) in _MEANINGS.items():
        if name in phrases and prose <= limit:
            return reason
    has_sentence = any(
        len(line) >= _PROSE_LINE or line.endswith((".", "。")) or "\t" in line for line in shown
    )
    return Reason.NEEDS_SCRIPTS if signs.scripted and not has_sentence else None


def has_content(page: Page) -> bool:
    """Whether anything besides the wall is left, such as a teaser or a description."""
    return any(
        line.text != page.title
        and (len(line.text) >= _PROSE_LINE or re.search(r"\d", line.text))
        and _says_something(line.text)
        for line in page.lines()
    )


def _says_something(line: str) -> bool:
    lowered = line.lower()
    return len(line) > 1000 or not (_PHRASE.search(lowered) or _ABOUT_PRIVACY.search(lowered))
