import random

import pytest

from desktop_app.text.sentences import sentence_breaks, sentence_spans, sentences

# A bar stands where a sentence ends.
CASES = [
    "Sales rose 3.5% to $1.2bn.| Costs fell.| Why?| Nobody knows!",
    "Dr. Okafor met Mr. J. K. Lund at St. Olav's.| They agreed.",
    "The U.S. Treasury sold bonds in the U.S.| The yield rose.",
    "Norvane Inc. (NRV) bought Acme Ltd.| It paid cash.",
    "See Fig. 3 and No. 12, e.g. Table 2, of Jan. 5, 2026.| The answer was no.| Talks ended.",
    "It costs approx. 40 euros vs. 55 before.| 2025 was worse.",
    "Lund et al. (2024) disagree.| iPhone sales fell.",
    "He said “It is over.”| She asked (why?) and left.| “Really?” he said.",
    "Output doubled.[12]| Prices halved.²| **Margins held.**| Demand grew.\ufffc| So did supply.",
    "Visit sec.gov or write to a.b@example.org.| Version 2.1.3 is out.",
    "The mast is 40 m.| Crews climb it.| They lack vitamin D.| The cure is sun.",
    "1. First item|\n2. Second item.|\n\nA heading|\nText",
    "It rose . . . and fell... then stopped.| Odd.",
    "销量增长了3.5%。|他说：“很好。”|真的吗？|是的！",
    "「増えた。」と述べた。|次の文。",
    "Am 3. Oktober stieg er um ca. 5 Mio. Euro.| Die Bank schwieg.",
    "Il a dit « non. »| Élise est partie.| Это всё.| Конец.",
    "बिक्री बढ़ी।| लागत घटी।",
]


@pytest.mark.parametrize("case", CASES)
def test_sentences_end_where_a_reader_would_end_them(case):
    assert sentences(case.replace("|", "")) == [each.strip() for each in case.split("|")]


def test_a_stretch_is_judged_by_the_words_outside_it():
    text = "Ask Dr. Lund. She knows."
    assert list(sentence_breaks(text, 6, 8)) == []
    assert list(sentence_breaks(text, 12, 14)) == [(13, 14)]


def test_spans_are_in_order_and_lose_only_white_space():
    chance = random.Random(1)
    for _ in range(2000):
        text = "".join(chance.choices([*".!?。」”»[]1aA \n\t", "Dr", "The", "U.S"], k=chance.randrange(30)))
        parts = [text[start:end] for start, end in sentence_spans(text)]
        assert all(part and part == part.strip() for part in parts)
        assert "".join("".join(parts).split()) == "".join(text.split())
