"""Makes a short title from a question, by leaving out the words that only ask.

A title never has a word that the question lacks. A question in another language is only shortened.
"""

import re

from desktop_app.text.plain import capitalised, one_line

_SHORT_ENOUGH, _LONGEST = 32, 56
_MOST_READ = 2000
_SENTENCE_END = re.compile(r"(?<=[?!。？])\s*|(?<=[A-Za-z0-9)%]{4}[.:])\s+(?=[A-Z])|\n+")
_ASKING = re.compile(
    r"""(?: (?:hi|hello|hey|ok|okay|so|please|kindly|briefly|quick\ question)\b[,!:]?
      | (?:can|could|would|will)\ you | i(?:\ would|['’]d)\ like | i\ (?:want|need) | help\ me | do\ you\ know
      | (?:to\ )?(?:know|understand|find\ out|find|look\ (?:up|into|for))(?:\ about)?
      | search(?:\ the\ web)?\ for
      | (?:tell|give|show|get)\ (?:me|us)(?:\ about)?
      | summari[sz]e | explain | describe | list | outline | analy[sz]e | assess | provide | write | identify
      | (?:an?\ )?(?:(?:short|brief|quick|detailed)\ )?(?:summary|overview|list|analysis)\ (?:of|on)
      | what\ (?:do\ we\ know|is\ known|can\ you\ tell\ me)\ about
      | (?:what|who|which|how)(?:['’]s|\ (?:is|are|was|were)) | (?:is|are)\ there(?:\ any)?
      | whether | the
    )\s+""",
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_WHAT_HAPPENED = re.compile(
    r"^(?:what|how) (?:do|does|did|has|have) (?:the )?(.{2,60}?) (?:changed?|work|done|do|perform(?:ed)?"
    r"|develop(?:ed)?|evolved?|decided?|announced?|say|said|report(?:ed)?)\b",
    re.IGNORECASE,
)
_WHETHER = re.compile(r"^(?:Is|Are|Was|Were) (?:the )?(?!(?:it|this|that|they|these|those|we|you)\b)")
"""Without it, the rest reads as a headline that asks."""
_AFTERTHOUGHT = re.compile(
    r"(?:,? and (?:since|what|who|why|how|when|where|which|is|are|does|do|did)\b"
    r"|, (?:please|with|including|citing|using)"
    r"|[;—] | - | \().*"
)
_DANGLING = re.compile(
    r"(?:[\s,:]+(?:a|an|the|and|or|of|in|on|at|to|for|by|with|from|about|its|their|as|that|is|are|over))+$"
)


def short_title(question: str) -> str:
    """Name the subject of a question, as `Norvane's net debt in 2026` does for `What was …?`"""
    whole = one_line(question[:_MOST_READ])
    if len(whole) <= _SHORT_ENOUGH:
        return whole
    sentences = filter(None, map(one_line, _SENTENCE_END.split(question[:_MOST_READ])))
    subjects = [(_subject_of(sentence), sentence.endswith(("?", "？"))) for sentence in sentences]
    subject, _ = max(subjects, key=lambda each: (_names_something(each[0]), each[1]))
    return _shortened(subject or whole)


def _subject_of(sentence: str) -> str:
    rest = sentence
    while (asking := _ASKING.match(rest)) and " " in rest[asking.end() :]:
        rest = rest[asking.end() :]
    rest = _ABOUT_WHAT_HAPPENED.sub(r"\1", rest)
    if len(main := _AFTERTHOUGHT.sub("", rest)) >= _SHORT_ENOUGH // 2:
        rest = main.rstrip("?") + "?" * rest.endswith("?")
    if not sentence.startswith(rest[: _SHORT_ENOUGH // 2]):  # It no longer reads as a question.
        rest = rest.rstrip("?") or rest
    rest = _WHETHER.sub("", rest)
    first = rest.partition(" ")[0]
    return (capitalised(rest) if first.islower() and "." not in first else rest).rstrip(".:!, ")


def _names_something(subject: str) -> bool:
    return (
        any(word[0].isupper() and word != "I" for word in subject.split()[1:]) or len(subject) > _SHORT_ENOUGH
    )


def _shortened(subject: str) -> str:
    if len(subject) <= _LONGEST:
        return subject
    words = subject[:_LONGEST].rpartition(" ")[0]
    return (
        _DANGLING.sub("", words if len(words) > _LONGEST // 2 else subject[: _LONGEST - 1]).rstrip(",") + "…"
    )
