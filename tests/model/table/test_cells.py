import pytest

from desktop_app.model.batch.row_cells import cells_of
from desktop_app.model.checks import Review
from desktop_app.model.cited_text import CitedAnswer
from desktop_app.model.errors import InvalidInput
from desktop_app.model.table.columns import Column, ColumnType, read_column, read_request, write_request
from desktop_app.model.table.values import read_value
from desktop_app.model.turn import Status
from tests.support.blocks import cite, text
from tests.support.tables import COLUMNS, row_of

A, B = cite("https://a.example/", "Quote A."), cite("https://b.example/", "Quote B.")
TWO = COLUMNS[:2]


def said(*blocks, **how):
    return {name: (c.value, c.number) for name, c in cells_of(row_of(list(blocks), **how), None).items()}


@pytest.mark.parametrize(
    "blocks",
    [
        [text("Auditor: "), text("Aldous Wren", A), text("\nSince: "), text("2019", B)],
        [text("Since: 2019", B), text("\n"), text("Auditor: Aldous Wren", A)],
        [text("Auditor: Aldous Wren", A), text("Since: 2019", B)],
        [text("- **Auditor:** "), text("Aldous Wren.", A), text("\n- **Since**: "), text("2019.", B)],
        [text("1. **Auditor: "), text("Aldous Wren", A), text("**\n2. SINCE (date): "), text("2019", B)],
        [
            text("Here it is.\n\nauditor: "),
            text("Aldous Wren", A),
            text("; Since: "),
            text("2019\n\nDone.", B),
        ],
        [text("I looked. Auditor: "), text("Aldous Wren", A), text("\r\nSince – "), text("2019", B)],
        [text("### Auditor:\n"), text("Aldous Wren", A), text("\n\nSince:\n- "), text("2019", B)],
        [text("Auditor: Aldous Wren"), text("", A), text("\nSince: 2019"), text(" ", B)],
        [text("Auditor: "), text("Aldous", A), text(" Wren\nSince: "), text("2019", B), text("\nOther: 5")],
        [
            text("| | Value |\n|-|-|\n| Auditor | "),
            text("Aldous Wren", A),
            text(" |\n| Since | "),
            text("2019", B),
        ],
        [text("| Auditor | Since |\n|-|-|\n| "), text("Aldous Wren", A), text(" | "), text("2019 |", B)],
        [
            text("Auditor: not found\nSince: 2018\n"),
            text("Auditor: Aldous Wren\n", A),
            text("Since: 2019", B),
        ],
        [text("Auditor: Aldous Wren\n", A), text("Since: 2019\n", B), text("Auditor: Aldous Wren", A)],
    ],
)
def test_each_cell_gets_its_value_and_its_own_citation_however_the_reply_is_set_out(blocks):
    conversation = row_of(blocks, columns=TWO)
    claims = CitedAnswer(conversation, conversation.tip).claims
    found = {
        name: (cell.value, [each.quote for each in claims[cell.claim_id].citations])
        for name, cell in cells_of(conversation, None).items()
    }
    assert found == {"Auditor": ("Aldous Wren", ["Quote A."]), "Since": ("2019", ["Quote B."])}


def test_lines_in_one_cited_block_are_claims_of_their_own_with_row_and_column():
    conversation = row_of([text("Auditor: A | B\nSince: 2019\nIt was appointed in 2018.", A)], columns=TWO)
    claims = CitedAnswer(conversation, conversation.tip).claims.values()
    assert [(claim.text, len(claim.citations)) for claim in claims] == [
        ("Auditor, Norvane: A | B", 1),
        ("Since, Norvane: 2019", 1),
        ("It was appointed in 2018.", 1),
    ]


@pytest.mark.parametrize(
    "words",
    [
        *("not found", "Not found.", "*Not found*", "N/A", "—", "", "Unknown", "not publicly disclosed"),
        *("Not found (probably about 500)", "No data", "No information found", "I could not find this"),
    ],
)
def test_not_found_is_never_a_guess_a_no_or_a_zero(words):
    lines = "".join(f"{column.name}: {words}\n" for column in COLUMNS)
    assert set(said(text(lines, A)).values()) == {(None, 0)}


def test_a_missing_column_is_not_found_and_an_uncited_value_is_doubted():
    auditor, since = cells_of(row_of([text("Since: 2019")], columns=TWO), None).values()
    assert (auditor.value, auditor.remark) == (None, "Claude's answer has no line for this column.")
    assert (since.value, since.is_doubted) == ("2019", True)


def test_two_values_for_one_column_are_both_shown_and_marked():
    since = cells_of(row_of([text("Since: 2019\n", A), text("Since: 2021", B)]), None)["Since"]
    assert (since.value, since.fits, since.is_doubted) == ("2019; 2021", False, True)


def test_a_line_that_was_cut_off_and_a_refusal_give_no_value():
    blocks = text("Since: 2019\nRevenue: €3", A)
    assert said(blocks, status=Status.CUT_SHORT) == {"Since": ("2019", 1)}
    assert said(blocks, status=Status.REFUSED) == {}


@pytest.mark.parametrize(
    ("kind", "words", "expected"),
    [
        ("money", "€362m", (362_000_000, "EUR")),
        ("money", "US$1.234 billion (FY2025)", (1_234_000_000, "USD")),
        ("money", "$4.1 billion in 2025", (4_100_000_000, "$")),
        ("money", "$2.5 billion USD", (2_500_000_000, "USD")),
        ("money", "1.234,5 Mio. EUR", (1_234_500_000, "EUR")),
        ("money", "-£12.5m", (-12_500_000, "GBP")),
        ("money", "(£12.5m)", (-12_500_000, "GBP")),
        ("money", "AED 3.2 billion", (3_200_000_000, "AED")),
        ("money", "$5.20 per share", (5.2, "$ per share")),
        ("money", "$(4.2) million", (-4_200_000, "$")),
        ("money", "US$-4.2m", (-4_200_000, "USD")),
        ("money", "$2bn in losses", None),
        ("money", "€0", (0, "EUR")),
        ("number", "about 2,400 employees as of 30 June 2026", (2400, "employees")),
        ("number", "2019", (2019, "")),
        ("number", "12.5%", (12.5, "%")),
        ("number", "3.125%", (3.125, "%")),
        ("number", "1.2 million tonnes", (1_200_000, "tonnes")),
        ("number", "450 MW", (450, "MW")),
        ("number", "450MW", (450, "MW")),
        ("number", "seven", (7, "")),
        ("date", "4 March 2021", ("2021-03-04", "")),
        ("date", "March 4, 2021 (announced)", ("2021-03-04", "")),
        ("date", "since March 2021", ("2021-03", "")),
        ("date", "2021-03-04", ("2021-03-04", "")),
        ("yes-no", "No, it is private", (False, "")),
        ("yes-no", "Yes (Nasdaq)", (True, "")),
        *(("money", each, None) for each in ("€10–12m", "$5m to $7m", "over $1bn", "a loss of $5m", "12%")),
        *(
            ("money", each, None)
            for each in ("$5m loss", "$5m (net loss)", "$512 (in millions)", "substantial")
        ),
        *(("number", each, None) for each in ("1,000-1,200", "500+", "1.200", "between 5 and 7", "up to 40")),
        *(
            ("date", each, None)
            for each in ("03/04/2021", "2019–2021", "before 2019", "31 February 2021", "Q3 2021")
        ),
        *(("yes-no", each, None) for each in ("Partly", "No longer clear", "Yes and no", "Yes/No")),
    ],
)
def test_a_value_is_typed_only_if_it_is_one_value_of_its_type(kind, words, expected):
    typed = read_value(words, ColumnType(kind))
    assert (typed and (typed.value, typed.unit)) == expected


@pytest.mark.parametrize(
    ("name", "old", "new", "has_changed"),
    [
        ("Revenue", "$1.23bn", "$1.2 billion", False),
        ("Revenue", "$1.2bn", "€1.2bn", True),
        ("Revenue", "€5m", "-€5m", True),
        ("Staff", "4,000", "4000 employees", False),
        ("Staff", "4,000", "4,300", True),
        ("Staff", "4,000", "not found", True),
        ("Since", "2019", "March 2019", False),
        ("Since", "2019", "2021", True),
        ("Auditor", "Aldous Wren", "Aldous Wren LLP", False),
        ("Auditor", "Anna Wren", "Anna Hale", True),
        ("Auditor", "pending", "approved", True),
        ("Auditor", "AA", "AA-", True),
        ("Auditor", "Wren", "Wren, Hale", True),
        ("Listed?", "Yes", "Yes, in Oslo", False),
        ("Listed?", "Yes", "No", True),
    ],
)
def test_only_a_real_change_counts(name, old, new, has_changed):
    cell = cells_of(row_of([text(f"{name}: {new}")]), row_of([text(f"{name}: {old}")]))[name]
    assert cell.before == (old if has_changed else None)


@pytest.mark.parametrize("reply", ["Staff: not found", "I have nothing."])
def test_a_gap_that_the_analyst_fills_becomes_a_claim(reply):
    conversation = row_of([text(reply)])
    conversation.tip.reviews[cells_of(conversation, None)["Staff"].claim_id] = Review(correction="2,400")
    cell = cells_of(conversation, None)["Staff"]
    assert (cell.value, cell.replaced, cell.is_doubted) == (2400, "not found", False)


def test_a_request_is_read_back_as_it_was_written():
    columns = (read_column("Net debt [x] : Money: at: year end"), Column("Listed?", ColumnType.YES_NO))
    request = read_request(write_request("Who\nis it?", "A & B", columns))
    assert (request.subject, request.columns) == ("A & B", columns)
    assert columns[0] == Column("Net debt [x]", ColumnType.MONEY, "at: year end")
    with pytest.raises(InvalidInput, match="no type of column"):
        read_column("Staff:int")
