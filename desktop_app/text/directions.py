"""Words that have an opposite: rose and fell, profit and loss, ahead and behind.

Words conflict only on one axis. A loss that "improved" fell, and a margin that improved rose, so that word is
opposed to "worsened" alone. English is the most complete.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from desktop_app.text.figures.vocabulary import MOVED


class Axis(Enum):
    """What two opposite words disagree about. Words on different axes never conflict."""

    CHANGE = auto()
    RESULT = auto()
    RANK = auto()
    EXPECTATION = auto()
    STRENGTH = auto()
    WIDTH = auto()
    PACE = auto()
    TIMING = auto()
    EXTREME = auto()
    DECISION = auto()
    SUPPORT = auto()
    TRADE = auto()
    CONTEST = auto()
    QUALITY = auto()
    SIZE = auto()
    PRICE = auto()
    WARMTH = auto()
    AGE = auto()
    STRICTNESS = auto()
    VERDICT = auto()
    PRAISE = auto()
    PRESENCE = auto()
    OPENING = auto()
    STAFFING = auto()
    DURATION = auto()
    OBLIGATION = auto()
    COVER = auto()
    ADMISSION = auto()
    EASE = auto()
    LEVEL = auto()
    SEVERITY = auto()
    OUTLOOK = auto()


TWO_SIDED = (Axis.RANK, Axis.TRADE, Axis.CONTEST, Axis.SIZE, Axis.PRICE, Axis.AGE)
"""Axes on which both words hold at once, of two sides: if A leads B, then B trails A."""


class Direction(NamedTuple):
    """One such word, and where it stands."""

    text: str
    start: int
    end: int
    axis: Axis
    sign: int
    """1 or -1, or 0 for "unchanged"."""

    def agrees_with(self, other: "Direction") -> bool:
        return self.axis is other.axis and self.sign == other.sign

    def opposes(self, other: "Direction") -> bool:
        return self.axis is other.axis and self.sign != other.sign


_OPPOSITES = {
    Axis.CHANGE: (
        "rise rises rose risen rising grow grows grew grown growing growth increase increases increased "
        "increasing gain gains gained climb climbs climbed climbing jump jumps jumped surge surges surged "
        "soar soars soared soaring rally rallied raise raises raised raising hike hikes hiked boost boosted "
        "lifted expand expands expanded expansion up higher upward upwards upgraded "
        "stieg stiegen steigt steigen gestiegen anstieg wuchs wuchsen gewachsen wachstum zunahme erhöht "
        "erhöhte hausse augmenté augmente augmentation progressé croissance aumentó aumento aumentaron "
        "subió subieron creció crecieron crecimiento aumentou cresceu subiu aumentato cresciuto steeg "
        "gestegen stijging",
        "fall falls fell fallen falling drop drops dropped dropping decline declines declined declining "
        "decrease decreases decreased decreasing shrink shrinks shrank shrunk shrinking slip slips slipped "
        "slide slid slump slumped plunge plunges plunged plummeted tumble tumbled sank sunk dip dipped "
        "cut cuts cutting slashed trimmed reduce reduces reduced reducing reduction lower lowers lowered "
        "lowering contracted contraction eased down downward downwards downgraded "
        "sank sanken sinkt sinken gesunken fiel fielen gefallen rückgang schrumpfte gesenkt senkte baisse "
        "baissé recul reculé diminué diminution chuté cayó cayeron caída bajó bajaron disminuyó descenso "
        "caiu queda diminuiu diminuito calo daalde gedaald daling",
    ),
    Axis.RESULT: (
        "profit profits income premium surplus positive earned inflow inflows "
        "gewinn überschuss bénéfice excédent lucro",
        "loss losses discount deficit negative outflow outflows "
        "verlust defizit perte déficit pérdida prejuízo",
    ),
    Axis.RANK: (
        "ahead lead leads above outperformed outpaced vorsprung",
        "behind trails trailed below underperformed lagged rückstand",
    ),
    Axis.EXPECTATION: (
        "beat beats beating met topped exceeded exceeding surpassed",
        "miss missed misses missing undershot",
    ),
    Axis.STRENGTH: ("strengthened stronger appreciated", "weakened weaker depreciated"),
    Axis.WIDTH: ("widened widening wider", "narrowed narrowing narrower"),
    Axis.PACE: ("accelerated accelerating faster quicker", "slowed slowing slower decelerated"),
    Axis.TIMING: ("sooner shorter", "longer"),
    Axis.EXTREME: (
        "highest largest biggest best strongest longest maximum majority",
        "lowest smallest worst weakest shortest minimum minority",
    ),
    Axis.DECISION: (
        "approved approves accepted upheld allow allows allowed passed",
        "rejected rejects overturned ban bans banned vetoed blocked",
    ),
    Axis.SUPPORT: ("supports supported backed backs", "opposes opposed"),
    Axis.TRADE: ("bought buys purchased imports imported", "sold sells exports exported"),
    Axis.QUALITY: ("better improved improving", "worse worsened worsening deteriorated"),
    Axis.SIZE: ("larger bigger greater heavier thicker", "smaller lighter thinner"),
    Axis.PRICE: ("dearer costlier pricier", "cheaper"),
    Axis.WARMTH: ("warmer hotter warmest hottest", "cooler colder coolest coldest"),
    Axis.AGE: ("older oldest", "younger youngest"),
    Axis.STRICTNESS: ("tightened tightening stricter tougher", "loosened loosening relaxed looser"),
    Axis.VERDICT: ("convicted", "acquitted"),
    Axis.PRAISE: ("praised welcomed endorsed", "criticised criticized condemned denounced"),
    Axis.CONTEST: ("won wins winning", "lost loses losing"),
    Axis.PRESENCE: (
        "added adds introduced introduces launched resumed reinstated",
        "removed removes discontinued withdrew scrapped abolished suspended halted",
    ),
    Axis.OPENING: ("opened opens reopened", "closed closes shut shuttered"),
    Axis.STAFFING: ("hired hiring recruited joined", "fired dismissed sacked quit resigned"),
    Axis.DURATION: ("permanent permanently", "temporary temporarily"),
    Axis.OBLIGATION: ("mandatory compulsory", "optional voluntary"),
    Axis.COVER: ("include includes including included", "exclude excludes excluding excluded"),
    Axis.ADMISSION: ("confirmed admitted acknowledged", "denied denies"),
    Axis.EASE: ("easier easiest simpler", "harder hardest"),
    Axis.LEVEL: ("high strong", "low weak"),
    Axis.SEVERITY: ("severe serious major sharply", "mild minor slightly"),
    Axis.OUTLOOK: ("optimistic bullish", "pessimistic bearish"),
}
_MEANINGS = {
    word: (axis, sign)
    for axis, sides in _OPPOSITES.items()
    for sign, words in zip((1, -1), sides, strict=True)
    for word in words.split()
}
_HOLDING = ("held", "hold", "kept", "keep", "maintained")
_MEANINGS |= dict.fromkeys(("unchanged", "flat", "unverändert", "inchangé", *_HOLDING), (Axis.CHANGE, 0))
_FOR_THE_BETTER = {"improved": 1, "strengthened": 1, "worsened": -1, "deteriorated": -1, "weakened": -1}
_GOOD_THING = re.compile(
    r"\b(?:profits?|revenues?|sales|earnings|income|orders|output|exports) \Z", re.IGNORECASE
)
_AGAINST_HOPES = {"above": 1, "ahead": 1, "below": -1, "short": -1, "trailed": -1, "trailing": -1}
_HOPES = re.compile(
    r"(?: [\w'’$.%-]+){0,4} (?:expectations|estimates?|forecasts?|consensus|benchmark|guidance|targets?)\b"
)
_BEFORE_AN_AMOUNT = {"add": 1, "added": 1, "hire": 1, "hired": 1, "advanced": 1, "lost": -1, "shed": -1}
_AMOUNT = re.compile(r" \d[\d.,]*(?:%| per ?cent| points| jobs| staff| workers| employees)")
_AT_A_LEVEL = re.compile(r"(?: [\w-]+){0,5} at \d[\d.,]*(?:%| per)")
_MOVED = re.compile(rf"\b{MOVED} \Z")
_WORD = re.compile(r"[^\W\d_]+")
_IDIOM = re.compile(
    r"upwards of|declined? to [a-z]"
    r"|(?:fell|falls?|fallen|falling) (?:short|on|under|within|into|behind)"
    r"|ahead of the|(?<=a )flat|flat (?:fee|rate|tax)|(?:grew|grown?) up|rise to [a-z]|(?<=no )longer"
    r"|(?<=the )fall\b(?! in| of \d+ ?%)"
    r"|(?<=last )fall|(?<=this )fall|(?<=-)(?:up|down|profit)",
    re.IGNORECASE,
)
# "Up" and "down" mostly belong to a verb, as in "make up" and "step down".
_BEFORE_PARTICLE = re.compile(
    r"(?:^|[,(:;–—] ?|\b(?:is|are|was|were|been|be|went|gone|edged|ticked|inched|moved|revised|closed"
    r"|and|but|or|still|now|\w+ly|[a-z]+[^e\W]s|revenue|profit|income) )\Z",
    re.IGNORECASE,
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|none|nobody|nothing|cannot|without"
    r"|nicht|kein\w*|nie|pas|jamais|não|niet)\b|n['’]t\b",
    re.IGNORECASE,
)


def find_directions(text: str) -> list[Direction]:
    """Return the words of `text` that have an opposite, in order."""
    return [
        Direction(word[0], *word.span(), *meaning)
        for word in _WORD.finditer(text)
        if (meaning := _meaning(word))
    ]


def is_negated(text: str) -> bool:
    """Tell whether `text` has a word such as "not", which may turn a direction round."""
    return _NEGATION.search(text) is not None


def _meaning(word: re.Match[str]) -> tuple[Axis, int] | None:
    lowered = word[0].lower()
    if lowered in _FOR_THE_BETTER and _GOOD_THING.search(
        word.string, max(word.start() - 30, 0), word.start()
    ):
        return Axis.CHANGE, _FOR_THE_BETTER[lowered]
    if lowered in _AGAINST_HOPES and _HOPES.match(word.string, word.end()):
        return Axis.EXPECTATION, _AGAINST_HOPES[lowered]
    if lowered in _BEFORE_AN_AMOUNT and _AMOUNT.match(word.string, word.end()):
        return Axis.CHANGE, _BEFORE_AN_AMOUNT[lowered]
    return _MEANINGS[lowered] if lowered in _MEANINGS and _has_its_plain_sense(word) else None


def _has_its_plain_sense(word: re.Match[str]) -> bool:
    text, start = word.string, word.start()
    if _IDIOM.match(text, start):
        return False
    if word[0].lower() in _HOLDING:
        return _AT_A_LEVEL.match(text, word.end()) is not None
    if text[start : start + 6].lower() == "up to ":
        return _MOVED.search(text, max(start - 10, 0), start) is not None
    if word[0].lower() in ("up", "down"):
        return _BEFORE_PARTICLE.search(text[max(start - 20, 0) : start]) is not None
    return True
