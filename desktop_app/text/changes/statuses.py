"""English words for where something stands: pending or approved, planned or open."""

import re
from collections.abc import Iterator

# Within a family, each string is one state, in words that mean the same.
_FAMILIES = (
    (
        "pending|awaiting|awaits|under review|proposed|expected to (?:close|complete)|in talks",
        "approved|cleared|authori[sz]ed|granted|passed|enacted|adopted|ratified",
        "rejected|blocked|denied|refused|vetoed",
        "completed|finali[sz]ed|concluded|closed|finished|done",
        "withdrawn|withdrew|cancell?ed|abandoned|terminated|scrapped|called off",
        "delayed|postponed|suspended|paused|on hold|halted",
        "planned|plans to|intends to|scheduled|on track|on schedule",
        "under construction|under ?way|ongoing|in progress",
        "operational|operating|opened|open|in operation|launched|active|in force",
        "bankrupt|insolvent|dissolved|liquidated|in administration|defunct|shut down|discontinued",
    ),
    (
        "firm|binding|unconditional|final|permanent|confirmed",
        "provisional|conditional|preliminary|interim|non-binding",
    ),
    ("listed|publicly traded|public company", "delisted|unlisted|privately held|private company"),
    ("profitable", "unprofitable|loss-making"),
    ("legal|lawful|compliant", "illegal|unlawful|non-compliant"),
    ("available|in stock", "unavailable|sold out"),
    ("convicted|guilty", "acquitted", "charged|indicted", "settled"),
    ("remains|stays|continues as", "resigned|stepped down|ousted|retired"),
    ("unchanged|held|kept|steady|flat", "raised|hiked|rose|increased", "cut|lowered|fell|decreased"),
    (
        "stable outlook|outlook is stable",
        "negative outlook|outlook is negative",
        "positive outlook|outlook is positive",
    ),
    (r"^yes", r"^no(?=[.,]|$)"),
)
_PATTERNS = [
    re.compile(r"(?i)(?<![\w-])(?:" + "|".join(f"({state})" for state in family) + r")(?![\w-])")
    for family in _FAMILIES
]


def changed_statuses(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Yield the wordings of each state that `old` has and `new` has replaced with another of its family."""
    for pattern in _PATTERNS:
        earlier, later = (
            {found.lastindex: found[0] for found in pattern.finditer(text)} for text in (old, new)
        )
        gone = [words for state, words in earlier.items() if state not in later]
        came = [words for state, words in later.items() if state not in earlier]
        if gone and came:
            yield gone[0], came[0]
