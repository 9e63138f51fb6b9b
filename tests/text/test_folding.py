import pytest

from desktop_app.text.folding import fold, fold_typed
from desktop_app.ui.typesetting.phrase import Phrase


def test_folding_keeps_every_offset():
    everything = "".join(map(chr, range(0x20000)))
    assert len(fold(everything)) == len(everything)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("sodium-ion", "Sodium\u2011ion"),
        ("αθηνα", "Αθήνα"),
        ("ΟΔΟΣ", "οδός"),
        ("istanbul", "İstanbul"),
        ("cafe\u0301", "Café"),
        ('"it\'s 5 kg"', "“It’s 5\xa0kg”"),
    ],
)
def test_typed_words_find_printed_ones_in_a_page_and_in_the_chat(typed, printed):
    text = f"See {printed} here"
    assert fold(text).find(fold_typed(typed)) == 4
    assert Phrase(typed).spans_in(text) == [(4, 4 + len(printed))]
