import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.text.titles import short_title


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("How did it do?", "How did it do?"),
        ("What are the risks at Marrow Freight?", "Risks at Marrow Freight"),
        ("Is sodium-ion ready for grid storage?", "Sodium-ion ready for grid storage?"),
        ("How does the EU carbon border tax work for importers?", "EU carbon border tax for importers"),
        (
            "Hi, could you please give me a brief overview of iPhone sales, with sources?",
            "iPhone sales, with sources",
        ),
        (
            "I'm writing a memo. What was Norvane's net debt in 2026? Cite filings.",
            "Norvane's net debt in 2026",
        ),
        ("Who audits Tessaly Grid Holdings, and since when?", "Who audits Tessaly Grid Holdings?"),
        (
            "Compare AT&T and Verizon's dividend policies over the last five years",
            "Compare AT&T and Verizon's dividend policies…",
        ),
    ],
)
def test_a_title_names_the_subject(question, title):
    assert short_title(question) == title


@given(
    st.lists(
        st.sampled_from(["What is ", "the ", "?", ". ", "\n", "池", "Norvane ", "(", "please ", "\x01"]),
        max_size=60,
    )
)
def test_any_question_gets_a_short_title(pieces):
    assert 0 < len(short_title("".join(pieces) + "x")) <= 56
