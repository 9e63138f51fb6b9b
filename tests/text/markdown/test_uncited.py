from desktop_app.text.markdown.parse import parse
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.markdown.uncited import uncited_figures


def test_only_figures_outside_claims_and_the_question_count():
    document = parse([Piece("Sales were $4bn, "), Piece("up 18%", 1), Piece(", against a 12% target.")])
    assert uncited_figures(document, "Did they meet the 12% target?") == ["$4bn"]


def test_code_addresses_and_years_in_headings_are_not_figures():
    markdown = "## 2025: up 9%\n\n`n = 500` https://a.example/700\n\n|Site|2024|\n|-|-|\n|Oslo|4,500|"
    assert uncited_figures(parse([Piece(markdown)]), "") == ["9%", "4,500"]
