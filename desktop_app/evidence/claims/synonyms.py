"""English verbs that writers swap freely, so that "require" meets "need" and "bought" meets "buy"."""

from desktop_app.text.words import stem

_GROUPS = (
    "need require",
    "use uses used using",
    "buy bought acquire purchase",
    "sell sold",
    "build built construct",
    "publish release issue",
    "approve authorise authorize",
    "allow permit",
    "expect anticipate foresee",
    "plan intend",
    "offer provide",
    "include contain",
    "begin began begun start",
    "complete finish finalise finalize",
    "find found",
    *("meet met", "pay paid", "lay laid", "make made", "win won", "take took taken", "hold held"),
    *("grow grew grown", "rise rose risen", "fall fell fallen", "give gave given", "keep kept"),
)
_SENSES = {stem(word): stem(group.split()[0]) for group in _GROUPS for word in group.split()}


def sense(word_stem: str) -> str:
    """Return the stem that stands for all the words of one meaning."""
    return _SENSES.get(word_stem, word_stem)
