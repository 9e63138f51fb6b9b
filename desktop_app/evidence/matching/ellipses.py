"""Notices an ellipsis that changes what the page says, though every quoted word is there and in order.

The service joins distant fragments all the time, and that is no fault. It becomes one when the two sides
read as one statement that the page does not make. The subjects are known in English only.
"""

import re

from desktop_app.model.checks import Difference
from desktop_app.text.plain import one_line
from desktop_app.text.sentences import has_sentence_break, sentence_breaks
from desktop_app.text.spans import Span

_REACH = 120
_LONGEST_SUBJECT = 5
_BOUND = (
    r"(?:\b(?:(?:no |not )?(?:less|fewer|more|greater|lower|higher) than|up to|at (?:most|least)|under|over"
    r"|below|above|as (?:much|many|little|few|high|low) as|(?:just )?(?:short|shy) of|in excess of|nearly"
    r"|almost|(?:a )?(?:maximum|minimum) of|(?:half|a third|a quarter|a fraction) of|upwards of"
    r"|(?:weniger|mehr) als|bis zu|höchstens|mindestens|unter|über|knapp|(?:moins|plus) de|jusqu['’]à"
    r"|au (?:moins|plus)|(?:menos|más|mais) de|hasta|al menos|(?:meno|più) di|fino a)|[<>≤≥])"
)
_BOUND_BEFORE = re.compile(rf"({_BOUND}) ?(?:the |an? |about |some )?(?:[A-Z]{{0,3}} ?[$€£¥₹])? ?\Z", re.I)
_BOUND_AFTER = re.compile(r",? (or (?:less|fewer|more|under|over|below|above)|at (?:most|least|best))\b")
_AMOUNT = re.compile(
    r"(?:the |an? )?(?:[A-Z]{0,3} ?[$€£¥₹] ?|[A-Z]{3} )?(?:\d|(?:half|one|two|three|four|five|six|seven|eight"
    r"|nine|ten|twelve|twenty|thirty|forty|fifty|dozen|hundred|thousand|[mb]illion|third|quarter)\b)"
)
_VERB = re.compile(
    r"(?:\w+ly |also |now |then )?(?:\w{2,}ed|is|are|was|were|has|have|had|will|would|said|says|rose|fell"
    r"|grew|made|makes|lost|won|sold|sells|paid|pays|took|cut|held|holds|bought|spent|saw|went|became"
    r"|owns|plans|expects|employs|reports|shrank|sank|hit|beat|led|built|left)\b"
)
_CLAUSE = re.compile(r"(?:[;:—]|\b(?:while|whereas|but|and|although|though|as|after|when|because|that)\b) ")
_OPENER = re.compile(r"\A.*, (?=\S)")
_STAND_IN = re.compile(
    r"(?i:it|they|he|she|we|this|the (?:company|firm|group|business|bank|maker))\b|which\b|who\b"
)
_NAME = re.compile(r"\b(?!(?:The|An?|Its|Their|In|On|But|And|This|It|They|He|She|We|I)\b)[A-ZÀ-Þ][\w&-]+")
_ENDS_SENTENCE = re.compile(r"[.!?。！？][\"'”’»)]*\Z")


def hidden_by_ellipsis(text: str, before: Span, after: Span) -> Difference | None:
    """Return the words that should not have been left out between two quoted stretches, if there are any."""
    left, right = text[slice(*before)], text[slice(*after)]
    if _ENDS_SENTENCE.search(left[-5:]) or text.startswith("\n", before[1]):
        return None
    start, end = before[1], after[0]
    bound = _BOUND_BEFORE.search(text, max(start, end - 40), end) if _AMOUNT.match(right) else None
    if bound is None and re.search(r"\d\S*(?: \w+)?\Z", left[-30:]):
        bound = _BOUND_AFTER.match(text, start, end)
    hidden = bound[1] if bound else _other_subject(text, left, right, (start, end))
    return Difference("…", one_line(hidden)) if hidden else None


def _other_subject(text: str, left: str, right: str, gap: Span) -> str:
    """Return what the page says the second stretch about, if that is not what the first one names."""
    start, end = gap
    earliest = max(start, end - _REACH)
    openings = [opening for _, opening in sentence_breaks(text, earliest, end + 1) if opening <= end]
    leaves_sentence = bool(openings) or has_sentence_break(text, start, end)
    clauses = [clause.end() for clause in _CLAUSE.finditer(text, earliest, end)]
    if not (openings or clauses):
        return ""
    head = text[max(openings + clauses) : end].strip()
    if "\t" in text[earliest:end]:
        return ""
    subject = head.partition(",")[0] if head.endswith(",") else _OPENER.sub("", head)
    is_bare_subject = len(left.split()) <= _LONGEST_SUBJECT and not right[0].isupper()
    begins_with_verb = _VERB.match(right) is not None
    if not subject or (not leaves_sentence and not begins_with_verb):
        return ""
    names = _NAME.findall(subject)
    if names and any(name.lower() in left.lower() for name in names):
        return ""
    if _STAND_IN.match(subject):
        # It stands for whoever was named last.
        named = _NAME.findall(text, max(start, end - 3 * _REACH), max(openings + clauses))
        is_far = len(list(sentence_breaks(text, max(start, end - 10 * _REACH), end))) > 1
        return head if is_bare_subject and is_far and named and named[-1] not in left else ""
    if is_bare_subject and leaves_sentence and (names or begins_with_verb):
        return head
    is_name = bool(names) and len(subject.split()) <= _LONGEST_SUBJECT
    return head if is_name and begins_with_verb and (is_bare_subject or _awaits_verb(left)) else ""


def _awaits_verb(left: str) -> bool:
    """Tell whether the stretch ends on a subject, so that the next one's verb reads as its own."""
    last = left.split()[-1]
    return last[0].isupper() or last in ("it", "they", "and", "company", "firm", "group", "which", "also")
