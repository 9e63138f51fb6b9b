"""Tells what a sentence is doing: stating a fact, or narrating the work, asking, advising or leading in.

The rules know English, and the commonest turns of German, French, Spanish, Chinese and Japanese. In other
languages only the punctuation speaks, so more sentences count as facts and fewer as narration.
"""

import re
from functools import lru_cache

from desktop_app.text.sentences import sentence_spans

_FEWEST_WORDS = 3
_MOST_WORDS_BEFORE_INTENTION = 8
_LONGEST_NARRATION = 400
_CHARACTERS_PER_WORD = 2
"""In scripts that are written without spaces."""

_WORD = re.compile(r"[^\W_]+(?:['’.,-][^\W_]+)*")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_AMOUNT = re.compile(r"(?i)[$€£¥₹] ?\d|\d ?(?:[%€°]|percent|per cent|[mb]illion|bn\b)|\d[,.]\d")
_APPROVAL = r"(?:sure|great|perfect|excellent|good|ok(?:ay)?|certainly|of course|got it|done)"
_EXCLAMATION = rf"{_APPROVAL}\W*$"

_INTENTION = re.compile(
    r"(?i)\b(?:let me(?! know)|let['’]s|I['’]ll|I will|I['’]m going to|I (?:\w+ )?(?:need|want) to|I should"
    r"|ich (?:werde|suche|prüfe|schaue|recherchiere)|lass(?:en Sie)? mich|je vais|je (?:re)?cherche"
    r"|laissez-moi|voy a|déjame|permíteme|buscaré|vou (?:pesquisar|buscar|procurar)|cercherò|ik (?:ga|zal))\b"
    r"|^(?:step \d+: )?(?:now,? )?(?:(?:searching|looking|checking)(?: (?:for|up|the)|(?=\W*$))"
    r"|fetching|calling|trying"
    r"|continuing with)\b|^(?:now|next),? (?:for|on to|to)\b|^cerco\b"
    r"|让我|我来|我将|(?:検索|確認)し(?:てみ)?ます|調べ(?:てみ)?ます"
)
_ABOUT_THE_WORK = re.compile(
    rf"(?i)^{_EXCLAMATION}|\bI (?:can see|see|now have|have|found|got|could ?n|did ?n|was ?n)(?!\w* that\b)"
    r"|^(?:the|that|those|these|my) (?:\w+ )?(?:search(?:es)?|query|fetch|tool)\b"
    rf"|^(?:that|this) (?:did ?n|gave|gives me|returned|confirms it)|^{_APPROVAL}, (?:that|this|now)\b"
    r"|^(?:the|those|these) (?:result is|results (?:do|did|are|were) ?n)|\bweb_(?:fetch|search)\b"
)
_READY = re.compile(
    rf"(?i)^(?:{_EXCLAMATION}|(?:now )?I(?: now)?(?: have|['’]ve)(?: now)? (?:got |gathered |found )?"
    r"(?:enough|sufficient|everything|what I need|completed|(?:all )?the (?:data|information|details) I)"
    r"|(?:now,? )?(?:let me|I['’]ll)(?: now)? (?:compile|summari[sz]e|put|provide|write|pull)\b)"
)

_ONLY_VERBS = (
    "renew renegotiate negotiate refinance diversify reduce prioriti[sz]e ensure assess reassess evaluate "
    "investigate obtain seek require insist revisit reconsider identify establish maintain retain defer "
    "postpone proceed approve reject allocate validate examine explore clarify stress-test"
)
_VERBS_OR_NOUNS = (
    "extend increase raise lower limit cap hold buy sell exit hedge request add include exclude plan prepare "
    "budget test update replace switch move shift delay pause stop end cancel accept decline choose pick "
    "prefer favou?r invest build get give make run sign close open flag note follow apply model assume "
    "expect tighten shorten lock push press offer price schedule escalate trim secure weigh rely stay go"
)
# An order opens with its verb. One that may be a noun needs an object: "Limit the", not "Limit orders".
_ORDER = re.compile(
    rf"(?:(?i:recommendation|next steps?|action): )?(?:(?:Also|Then|First|Next|Finally|Instead),? )?"
    rf"(?i:(?:{'|'.join(_ONLY_VERBS.split())})(?: [a-z]| \W?\d|\W*$)"
    rf"|(?:{'|'.join(_VERBS_OR_NOUNS.split())}) (?:the|an?|our|your|any|all|this|these|those|it|them|off)\b)"
)
_ADVICE = re.compile(
    r"(?i)(?:^|[,;:] (?:so |then )|^(?:if|for|to|before|when|until) [^,]+, )(?:please |also |always |then )?"
    r"(?:consider|ask|see|try|avoid|consult|verify|confirm|compare|remember|treat|keep|make sure|be sure"
    r"|be (?:careful|cautious|wary)|\w+ your"
    r"|bring|don['’]t|do not|feel free|let me|start (?:by|with)|look (?:at|for|first|out|into)"
    r"|(?:check|watch|review|use|visit|contact|read|monitor|track|focus|talk|refer|take|wait)"
    r" (?:the|a|an|your|their|its|this|these|that|for|with|on|to|out|whether|how|back|each|any))\b"
    r"|\b(?:you(?: should| may| might| could| can| will want|['’]ll want|['’]d| need| would)"
    r"|it(?: is|['’]s| would be| may be) (?:\w+ )?(?:worth|advisable|wise|best|a good idea)"
    r"|(?:investors|analysts|readers|buyers|we|one) (?:should|may want)|we (?:recommend|suggest|advise)"
    r"|my (?:advice|recommendation|suggestion)|(?:a|the) (?:\w+ )?next step (?:is|would be) to"
    r"|sie sollten|ich empfehle|vous devriez|je (?:vous )?recommande|(?:le |te )?recomiendo)\b"
    r"|建议|ください"
)
_ABOUT_THE_ANSWER = re.compile(
    r"(?:^|[,:] |\b(?:but|and|so|[Ww]hile|[Aa]lthough) )I(?:['’]\w+| [a-z]+)\b"
    r"|(?i:(?:^|, )(?:here(?:['’]s| is| are)|below (?:is|are)|hope th(?:is|at)|happy to|sorry|thanks?"
    r"|voici)\b"
    r"|\b(?:search results|searches|(?:my|the web) search|my (?:answer|knowledge)"
    r"|(?:figures|table|sources) (?:above|below))\b)"
)
_ANNOUNCEMENT = re.compile(
    r"(?i)\b(?:let me (?:compile|summari[sz]e|provide|share)|what I(?:['’]ve)? found"
    r"|I can (?:now )?(?:provide|give|share|tell))\b[^.]*:$"
)
_CAVEAT = re.compile(
    r"(?i)\b(?:not?|cannot|unable|only|but|however|although|knowledge|memory|training)\b|n['’]t\b"
)
_ATTRIBUTION = re.compile(
    r"(?i)^(?:(?:based on|according to|from) (?:the|my) [^,]{0,40}, |I (?:also )?found that )"
)
_COMMENT = re.compile(
    r"(?i)^(?:probably|perhaps|maybe|overall|in (?:short|summary|sum|conclusion)|all in all|nearly,"
    r"|not (?:yet|quite)|(?:this|that) is (?:all|it)\W*$"
    r"|(?:this|that|these|those)(?: \w+)? (?:suggests?|marks?|represents?|reflects?|highlights?|underscores?"
    r"|matters?|indicates?))|\bthe (?:\w+ )?question is\b"
)


def word_count(text: str) -> int:
    return len(_WORD.findall(text)) + len(_UNSPACED.findall(text)) // _CHARACTERS_PER_WORD


def has_amount(text: str) -> bool:
    """Tell whether the text gives a sum, a share or a measured number, as opposed to a year or a rank."""
    return _AMOUNT.search(text) is not None


def states_fact(sentence: str) -> bool:
    """Tell whether a sentence asserts something that a source could back."""
    sentence = _ATTRIBUTION.sub("", sentence)
    ending = sentence.rstrip("\"'”’»)」 ")[-1:]
    if ending in "?？؟" or (ending in ":：" and not has_amount(sentence)):
        return False
    if _is_an_order(sentence):
        return False
    if has_amount(sentence):
        return not _ADVICE.match(sentence)
    is_comment = _COMMENT.search(sentence) and not any(map(str.isdigit, sentence))
    if is_comment or _ADVICE.search(sentence) or _ABOUT_THE_ANSWER.search(sentence):
        return False
    return word_count(sentence) >= _FEWEST_WORDS


def only_announces(words: str) -> bool:
    """Tell whether a paragraph says no more than that the answer follows, as in "Here is what I found:"."""
    return bool(_ANNOUNCEMENT.search(words.strip())) and not _CAVEAT.search(words)


def _is_an_order(sentence: str) -> bool:
    """Tell "Renew the facility" from a name that only looks like a verb, as in "Renew Power raised $1bn"."""
    order = _ORDER.match(sentence)
    return order is not None and not sentence[order.end() - 1].isupper()


@lru_cache(maxsize=256)  # A stream asks again at each delta.
def narration_at_end(text: str, earliest: int = 0) -> int:
    """Return where the narration starts in text that leads up to a search, or its length if it has none."""
    start = len(text)
    for begin, end in reversed(list(sentence_spans(text))):
        sentence = text[begin:end]
        leads_on = start == len(text) and sentence.endswith((":", "：", "…", "..."))
        if begin < earliest or not _narrates(sentence, leads_on):
            break
        start = begin
    return start


def narration_at_start(text: str) -> int:
    """Return where the answer starts in text that follows a search, past any `Now I have what I need.`"""
    for begin, end in sentence_spans(text[: 2 * _LONGEST_NARRATION]):
        sentence = text[begin:end]
        if not _READY.match(sentence) or has_amount(sentence):
            return begin if text[:begin].strip() else 0
    return 0


def _narrates(sentence: str, leads_on: bool) -> bool:
    if len(sentence) > _LONGEST_NARRATION or sentence.startswith(("#", "|", "- ", "* ", ">", "```")):
        return False
    if intention := _INTENTION.search(sentence):
        lead = sentence[: intention.start()]  # It may be content, as in `Sales were $5bn, but let me check`.
        is_about_work = _ABOUT_THE_WORK.search(lead) or _ABOUT_THE_ANSWER.search(lead)
        is_long = word_count(lead) > _MOST_WORDS_BEFORE_INTENTION and any(map(str.isdigit, lead))
        return not has_amount(lead) and (bool(is_about_work) or not is_long)
    return not has_amount(sentence) and (leads_on or _ABOUT_THE_WORK.search(sentence) is not None)
