"""The words that carry a text's meaning, cut down so that "repurchased" meets "repurchases"."""

import re
from functools import lru_cache
from typing import NamedTuple

from desktop_app.text.folding import fold

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, which are read two characters at a time.
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|(\d+(?:[.,]\d+)*|[^\W\d_{_UNSPACED}]{{2,}})")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ings?|ed|es|e|(?<![su])s|y)$|(?<=....)(?:ly|ions?|ments?)$")
_DOUBLED = re.compile(r"(?<=..)([bdgmnprt])\1$")
_LONGEST_STEM = 8
_COMMON = {
    "en": "the of and to in is was for that with on as by at from it its an are were be been has have had "
    "this these those which who whom whose their they them he she his her him we our you your or but not no "
    "than then so such also into about over after before while when where what how will would can could may "
    "might should do does did there here more most some any all each per up out if because being both only "
    "just very other own same said says say according during between through under against since until",
    "de": "der die das und den dem des ein eine einen einem einer im ist sind von vom mit auf für zu zum zur "
    "nicht sich auch als bei nach aus wird werden wurde hat haben dass um über wie oder aber",
    "fr": "le la les des du et un une est sont dans pour que qui sur au aux par pas avec ce cette il ont",
    "es": "el los las del por con para una es se su sus al como más fue",
    "pt": "os da dos em um uma não foi ao na",
    "it": "di che della delle gli nel sono alla dei",
    "nl": "het een van op voor niet zijn dat",
    "pl": "się nie że jest oraz przez dla od po za",
}
_BY_LANGUAGE = {language: frozenset(fold(words).split()) for language, words in _COMMON.items()}
COMMON_ENGLISH = _BY_LANGUAGE["en"]
_COMMON_WORDS = frozenset({"de", "en"}).union(*_BY_LANGUAGE.values())


class Word(NamedTuple):
    stem: str
    start: int
    end: int


def content_words(text: str) -> list[Word]:
    """Return the words and numbers of `text` in order, without the commonest, such as "the"."""
    words = []
    for found in _WORD.finditer(fold(text)):
        group = 1 if found[1] else 2
        if found[group] not in _COMMON_WORDS:
            words.append(Word(stem(found[group]), *found.span(group)))
    return words


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Return the beginning that a folded word shares with its other English forms."""
    if word[0].isdigit():
        return word
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))[:_LONGEST_STEM]


def is_english(text: str) -> bool:
    """Tell whether English has the most of the text's common words. A few bare words count as English."""
    words = re.findall(r"[^\W\d_]+", fold(text))
    counts = {language: sum(map(common.__contains__, words)) for language, common in _BY_LANGUAGE.items()}
    is_plain = (len(words) - sum(map(str.isascii, words))) * 5 <= len(words)
    return is_plain and counts["en"] == max(counts.values()) and counts["en"] >= len(words) // 25
