"""Tells a page that is hiding its text from one that does not hold the quote.

Ordinary articles have cookie banners and subscription offers too, so a phrase counts only
where there is little else to read.
"""

import re

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser

from desktop_app.evidence.reading.html_markup import refresh_target
from desktop_app.model.checks import Reason
from desktop_app.model.pages.page import LineKind, Page

_ROBOT = (
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re|’re) (?:a |not a )?(?:human|robot)"
    r"|are you a (?:ro)?bot|checking (?:your browser|if the site)|^just a moment|attention required"
    r"|access (?:to this page has been |is )?denied|unusual (?:traffic|activity)|you have been blocked"
    r"|(?:complete|solve) the (?:captcha|security check)|403 forbidden|pardon our interruption"
    r"|request (?:was |has been )?(?:blocked|rejected|unsuccessful)|undeclared automated tool"
    r"|too many requests|not available in your (?:country|region)"
    r"|you(?: are|'re|’re) not a (?:ro)?bot|(?:human|bot|browser) (?:verification|check)\b"
    r"|press (?:&|and) hold"
    r"|kein (?:ro)?bot(?:er)? sind|dass sie ein mensch sind|n['’]êtes pas un robot|no eres un robot"
)
_PAYWALL = (
    r"(?:subscribe|subscription|sign in|sign up|log in|login|register|account)\b.{0,40} to "
    r"(?:continue|keep reading|read|unlock|view|access)|to (?:continue|keep) reading|subscribers?[ -]only"
    r"|(?:only|exclusively|reserved) (?:available )?(?:for|to) (?:\w+ )?(?:subscribers|members)"
    r"|is for (?:\w+ )?subscribers|already (?:a )?subscriber|subscription (?:is )?required"
    r"|(?:reached|used) (?:all )?your .{0,30}(?:limit|articles)|unlock this (?:article|story)"
    r"|réservée? aux abonnés|nur für abonnenten|weiterlesen mit|jetzt weiterlesen"
    r"|para (?:seguir|continuar) (?:leyendo|lendo)|riservato agli abbonati|有料会員"
)
_CONSENT = (
    r"before you continue|(?:accept|reject|allow) (?:all|cookies)|we (?:and our .{0,20})?use cookies"
    r"|site uses cookies|we value your privacy|your privacy choices|cookie (?:consent|settings)"
    r"|(?:alle|cookies) akzeptieren|akzeptieren und weiter|verwenden cookies|tout accepter"
    r"|utilisons des cookies|aceptar (?:todo|todas|cookies)|accetta tutt"
)
_SCRIPTS = (
    r"(?:enable|requires?|turn on|activate|without|need) (?:javascript|js\b)|^loading\W*$"
    r"|javascript (?:is |must be )?(?:required|disabled|enabled|not available|aktivieren)"
)
_GONE = r"(?:page|404) not found|^(?:error )?404$|page .{0,30}(?:could not be found|does not exist)"
# Each kind of phrase, what it means, and the most characters of prose beside it that still make a wall.
_WALLS = (
    (_ROBOT, Reason.BLOCKED, 800),
    (_PAYWALL, Reason.WALL, 2000),
    (_CONSENT, Reason.WALL, 300),
    (_SCRIPTS, Reason.NEEDS_SCRIPTS, 300),
    (_GONE, Reason.GONE, 300),
)
_PHRASE = re.compile("|".join(pattern for pattern, _, _ in _WALLS))
_ABOUT_PRIVACY = re.compile(r"cookie|privacy|personali[sz]ed|personal data|our partners|datenschutz")
_ABOUT_ROBOTS = re.compile(
    r"\b(?:(?:ro)?bots?|captcha|scrap(?:ers?|ing)|crawlers?|proof.of.work|automat(?:ed|ic) "
    r"(?:programs?|traffic|requests|access|tools?))\b"
)
_WORDIEST_WALL = 4000
_PAID = re.compile(r'isAccessibleForFree"\s*:\s*"?[fF]alse')
_PROSE_LINE = 50


class Signs(Struct, frozen=True):
    """What the markup says about itself."""

    scripted: bool
    paid: bool
    moved: bool
    """It only sends its reader on to another address."""


def signs_in(tree: LexborHTMLParser, markup: str) -> Signs:
    loader = tree.css_first(
        'script:not([type*="json"]), iframe:not([srcdoc]), frame, meta[http-equiv="refresh" i]'
    )
    return Signs(loader is not None, _PAID.search(markup) is not None, refresh_target(tree) is not None)


def obstacle_in(page: Page, signs: Signs) -> Reason | None:
    prose, shown = 0, []
    for line in page.lines():
        is_row = line.kind is LineKind.TABLE_ROW
        if line.kind is not LineKind.EMBEDDED:
            shown.append(line.text)
        if (is_row or len(line.text) >= _PROSE_LINE) and _says_something(line.text):
            prose += len(line.text)
        if prose > _WORDIEST_WALL:
            return None
    lowered = page.text.lower()
    for pattern, reason, limit in _WALLS:
        if prose <= limit and re.search(pattern, lowered, re.MULTILINE):
            return reason
    if _explains_robot_test(page, lowered):
        return Reason.BLOCKED
    if signs.moved:
        return Reason.NEEDS_SCRIPTS  # Like a script, it takes a browser to go on.
    if prose > max(limit for _, _, limit in _WALLS):
        return None
    if signs.paid:
        return Reason.WALL
    has_sentence = any(
        len(line) >= _PROSE_LINE or line.endswith((".", "。")) or "\t" in line for line in shown
    )
    return Reason.NEEDS_SCRIPTS if signs.scripted and not has_sentence else None


def _explains_robot_test(page: Page, lowered: str) -> bool:
    """Tell whether the page's prose is there to say why it tests its visitors."""
    headings = [page.title, *(line.text for line in page.lines() if line.kind is LineKind.HEADING)][:3]
    if any(re.search(_ROBOT, heading.lower()) for heading in headings):
        return True
    if not _ABOUT_ROBOTS.search(lowered):
        return False
    return any(re.search(pattern, lowered, re.MULTILINE) for pattern in (_ROBOT, _SCRIPTS))


def has_content(page: Page) -> bool:
    """Tell whether anything besides the wall is left, such as a teaser or a description."""
    return any(
        line.text != page.title
        and (len(line.text) >= _PROSE_LINE or re.search(r"\d", line.text))
        and _says_something(line.text)
        for line in page.lines()
    )


def _says_something(line: str) -> bool:
    lowered = line.lower()
    return len(line) > 1000 or not (_PHRASE.search(lowered) or _ABOUT_PRIVACY.search(lowered))
