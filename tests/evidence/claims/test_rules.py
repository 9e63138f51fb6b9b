"""Each rule on a page of our own: what it must raise, in which words, and what it must leave alone."""

import pytest

from desktop_app.evidence.indexed_page import IndexedPage
from desktop_app.model.checks import Support
from desktop_app.model.standing import support_of
from tests.benchmarks.evidence import examine
from tests.support.pages import html_file

SENTENCES = {
    "rate": "The council voted 6–3 on Thursday to raise its policy rate by 50 basis points to 3.75%.",
    "prices": "Inflation eased to 2.9% in October from 3.4% in September, while core inflation was 3.1%.",
    "jobs": "Unemployment was unchanged at 5.2% in the third quarter.",
    "wages": "Wages grew 4.4% year on year, and house prices fell 1.6%.",
    "margin": "The gross margin widened by 1.5 percentage points.",
    "outlook": "The council expects output to grow 1.2% in 2027 and 1.8% in 2028.",
    "deal": "Norvane acquired Kestrel Marine for €640 million in cash on 12 May 2026.",
    "plant": "Norvane plans to build a battery plant near Tromsø that will employ up to 900 people.",
    "cable": "The cable is 320 km long and carries 700 MW.",
    "fine": "The regulator did not approve the merger with Velmouth Ports.",
    "speech": "Ingrid Salo said that freight demand had weakened since the summer.",
    "rival": "Tomas Ekberg, who chairs the audit committee, left in March.",
    "users": "The app has more than 2 million users, who pay $9.99 a month.",
    "fleet": "The fleet has 48 ships and 112 barges.",
    "result": "The ferry unit posted an operating loss of £14m, against a profit of £3m a year earlier.",
    "orders": "Order intake was SEK 9,410 m (8,200).",
    "ore": "Exports of ore and timber rose 8% and 3%, respectively.",
    "bonds": "It will reduce its bond holdings by €15 billion per month.",
    "euro": "The euro gained 0.4% against the yen.",
    "deficit": "The deficit was 3.3% of GDP, down from 4.1%.",
    "visit": "The minister resigned before the inquiry reported.",
    "guidance": "The chain sees parcel volume growth of 1.4% and store sales growth of 3.6%, down from "
    "earlier guidance of up 2.2% and up 4.8%, respectively.",
    "regions": "Ticket revenue climbed 5.5% in Norway and 7.7% in Denmark.",
    "german": "Der Umsatz sank um 2,5 Prozent auf 1,9 Milliarden Euro.",
}
TABLE = (
    "<table><caption>Segments (€ million)</caption><tr><th><th>2026<th>2025"
    "<tr><td>Shipping revenue<td>1,840<td>1,615<tr><td>Terminal revenue<td>730<td>702"
    "<tr><td>Net result<td>(55)<td>91</table>"
    "<table><tr><th>Port<th>Employees<th>Berths<tr><td>Aldport<td>63<td>14<tr><td>Brimsey<td>103<td>22</table>"
)
QUOTES = SENTENCES | {
    "shipping": "Shipping revenue | 1,840 | 1,615",
    "net": "Net result | (55) | 91",
    "port": "Aldport | 63 | 14",
    "none": "",
}
PAGE = IndexedPage(html_file(*SENTENCES.values(), TABLE))


@pytest.mark.parametrize(
    ("quote", "claim", "ours", "theirs"),
    [
        ("wages", "Wages fell 4.4%.", "fell 4.4%", "grew 4.4%"),
        ("wages", "House prices saw a 1.6% rise.", "rise", "fell"),
        ("wages", "House prices fell 4.4%.", "4.4%", "1.6%"),
        ("wages", "Wages grew 4.4% month on month.", "month on month", "year on year"),
        ("wages", "Wages grew 3.1%.", "3.1%", "4.4%"),
        (
            "guidance",
            "The chain sees parcel volume growth of 1.4% and store sales growth of 6.6%, "
            "down from earlier guidance.",
            "6.6%",
            "3.6%",
        ),
        ("regions", "Ticket revenue climbed 8.8% in Denmark.", "8.8%", "7.7%"),
        ("regions", "Ticket revenue climbed 8.8% in Norway.", "8.8%", "5.5%"),
        ("rate", "The council cut its policy rate to 3.75%.", "cut", "raise"),
        ("rate", "The council raised its rate by 25 basis points.", "25 basis points", "50 basis points"),
        ("rate", "The council raised its policy rate by 50%.", "50%", "50 basis points"),
        ("rate", "The council held its policy rate at 3.75%.", "held", "raise"),
        ("rate", "The council raised its policy rate by 3.75%.", "by 3.75%", "to 3.75%"),
        ("rate", "The council raised the rate on Monday.", "Monday", "Thursday"),
        ("rate", "The council voted 7–2 to raise its policy rate.", "7–2", "6–3"),
        ("prices", "Inflation was 3.4% in October.", "3.4%", "2.9%"),
        ("prices", "Core inflation was 2.9%.", "2.9%", "3.1%"),
        ("prices", "Inflation eased to 2.9% in November.", "November", "October"),
        ("jobs", "Unemployment rose to 5.2%.", "rose to 5.2%", "unchanged at 5.2%"),
        ("jobs", "Unemployment was 5.2% in Q2.", "Q2", "third quarter"),
        ("margin", "The gross margin widened by 1.5%.", "1.5%", "1.5 percentage points"),
        ("margin", "The gross margin narrowed.", "narrowed", "widened"),
        ("margin", "The net margin widened by 1.5 points.", "net", "gross"),
        ("outlook", "Output is forecast to grow 1.8% in 2027.", "1.8%", "1.2%"),
        ("outlook", "Output grew 1.2% in 2027.", "grew", "expects output to grow"),
        ("deal", "Norvane paid $640 million for Kestrel Marine.", "$640 million", "€640 million"),
        ("deal", "Norvane paid €640 billion for Kestrel Marine.", "€640 billion", "€640 million"),
        ("deal", "Norvane acquired Kestrel Marine on 21 May 2026.", "21 May 2026", "12 May 2026"),
        ("deal", "Norvane acquired Kestrel Marine in 2025.", "2025", "12 May 2026"),
        ("deal", "Norvane acquired Osprey Marine in May.", "Osprey Marine", "Kestrel Marine"),
        (
            "deal",
            "Kestrel Marine acquired Norvane.",
            "Kestrel Marine acquired Norvane",
            "Norvane acquired Kestrel Marine",
        ),
        ("plant", "The plant will employ at least 900 people.", "at least 900", "up to 900"),
        ("plant", "Norvane plans a battery plant near Bergen.", "Bergen", "Tromsø"),
        ("plant", "Norvane has built a battery plant near Tromsø.", "has built", "plans to build"),
        ("cable", "The cable is 320 miles long.", "320 miles", "320 km"),
        ("cable", "The cable carries 700 GW.", "700 GW", "700 MW"),
        ("fine", "The regulator approved the merger with Velmouth Ports.", "approved", "did not approve"),
        ("speech", "Tomas Ekberg said that freight demand had weakened.", "Tomas Ekberg", "Ingrid Salo"),
        ("speech", "Freight demand has strengthened, Salo said.", "strengthened", "weakened"),
        ("users", "The app has fewer than 2 million users.", "fewer than 2 million", "more than 2 million"),
        ("users", "Users pay $9.99 a year.", "a year", "a month"),
        ("fleet", "The fleet has 112 ships.", "112", "48"),
        ("result", "The ferry unit made an operating profit of £14m.", "profit of £14m", "loss of £14m"),
        ("orders", "Order intake was SEK 8,200 m.", "SEK 8,200 m", "SEK 9,410 m"),
        ("bonds", "Bond holdings will fall by €15 billion per quarter.", "per quarter", "per month"),
        ("german", "Revenue rose 2.5% to €1.9 billion.", "rose 2.5%", "sank um 2,5 Prozent"),
        ("shipping", "Shipping revenue was €1,615 million in 2026.", "€1,615 million", "€1,840 million"),
        ("shipping", "Shipping revenue was €730 million in 2026.", "€730 million", "€1,840 million"),
        ("shipping", "Terminal revenue was €1,840 million in 2026.", "€1,840 million", "€730 million"),
        ("shipping", "Shipping revenue was $1,840 million in 2026.", "$1,840 million", "€1,840 million"),
        ("shipping", "Shipping revenue was €1,840 million in 2024.", "2024", "2026"),
        ("net", "The net result for 2026 was a profit of €55m.", "profit of €55m", "-€55 million"),
        ("port", "Aldport has 103 employees.", "103", "63"),
        ("port", "Aldport has 14 employees.", "14", "63"),
        ("euro", "The euro lost 0.4% against the yen.", "lost 0.4%", "gained 0.4%"),
        ("deficit", "The deficit rose to 3.3% of GDP.", "rose", "down"),
        ("speech", "Ekholm said that freight demand had weakened.", "Ekholm", "Ingrid Salo"),
        ("visit", "The minister resigned after the inquiry reported.", "after", "before"),
        ("none", "Wages fell 4.4% year on year.", "fell 4.4%", "grew 4.4%"),
        ("none", "Shipping revenue: 2026: €1,615 million", "€1,615 million", "€1,840 million"),
    ],
)
def test_both_wordings_are_given(quote, claim, ours, theirs):
    finding = examine(PAGE, QUOTES[quote], claim)
    assert [(each.claim, each.page) for each in finding.conflicts] == [(ours, theirs)]
    assert support_of(finding) is Support.DIFFERS


@pytest.mark.parametrize(
    ("quote", "claim"),
    [
        *SENTENCES.items(),
        ("rate", "Rates went up by half a percentage point, to 3.75%."),
        ("rate", "The policy rate was lifted from 3.25% to 3.75%."),
        ("rate", "Three members voted against the 0.5-point hike."),
        ("rate", "Six of the nine members backed a higher rate."),
        ("prices", "Prices rose 2.9% in the year to October."),
        ("prices", "Inflation was 3.4% in September and 2.9% in October."),
        ("prices", "Inflation fell half a point to just under 3%."),
        ("prices", "At 3.1%, core inflation was above the headline rate of 2.9%."),
        ("jobs", "The jobless rate did not rise in Q3, staying at 5.2%."),
        ("wages", "House prices were down 1.6% although pay was 4.4% higher."),
        ("wages", "Annual wage growth was 4.4%."),
        ("outlook", "Growth is forecast at 1.8% for 2028, up from 1.2% in 2027."),
        ("deal", "Kestrel Marine was acquired by Norvane in May 2026."),
        ("deal", "Kestrel Marine was sold to Norvane for €0.64bn."),
        ("deal", "Key Takeaway: Norvane bought Kestrel in 2026."),
        ("plant", "As many as 900 jobs could come to Tromsø."),
        ("cable", "The 0.7 GW cable runs for about 200 miles."),
        ("fine", "The regulator rejected the merger with Velmouth Ports."),
        ("speech", "Freight demand has not strengthened, according to Salo."),
        ("users", "Over two million people pay about $10 monthly."),
        ("fleet", "The fleet has 160 vessels, of which 48 are ships."),
        ("result", "The ferry unit swung from a £3m profit to a £14m loss."),
        ("result", "The ferry unit lost £14m."),
        ("orders", "Order intake rose 15% from SEK 8.2bn to SEK 9.4bn."),
        ("orders", "Order intake was SEK 8,200 m a year earlier."),
        ("ore", "Timber exports rose 3%."),
        ("german", "Revenue fell 2.5% to €1.9bn."),
        ("shipping", "Shipping revenue rose 14% to €1.84bn in 2026, from €1.62bn in 2025."),
        ("shipping", "In 2025 shipping brought in €1,615m and terminals €702m."),
        ("shipping", "Shipping revenue grew from €1,615m to €1,840m between 2025 and 2026."),
        ("net", "It made a net loss of €55m in 2026 after a profit of €91m in 2025."),
        ("port", "Aldport's 63 staff serve 14 berths, against 103 at Brimsey."),
        ("rate", "The council opted for a half-point rise."),
        ("rate", "Bond prices fell, lifting the policy rate to 3.75%."),
        ("prices", "Inflation went from 3.4% in September to 2.9% a month later."),
        ("euro", "The yen fell 0.4% against the euro."),
        ("visit", "The inquiry reported after the minister resigned."),
        ("none", "Pay rose 4.4% over the year."),
    ],
)
def test_a_right_claim_raises_nothing(quote, claim):
    finding = examine(PAGE, QUOTES[quote], claim)
    assert (finding.conflicts, finding.missing_names) == ((), ())
    assert support_of(finding) is Support.QUOTED


@pytest.mark.parametrize(
    ("page", "claim"),
    [
        ("The index stood at 87.2 on the day.", "The index was ~87."),
        ("The share of wind was 0.40 in all.", "Wind's share was 40%."),
        ("It reached 30°C at noon.", "It reached 86°F."),
        ("The ferry left at 20:35 sharp.", "The ferry left at 8:35 PM."),
        ("The crossing takes 12 hours.", "The crossing takes 12h."),
        ("Growth of 3\u2060–\u20605% is expected.", "Growth of 3% to 5% is expected."),
        ("Sales for the year to March 2025 were flat.", "Sales were flat in FY2024/25."),
        ("It shipped 2.6 million tonnes.", "It shipped 2.6 Mt."),
        ("Demand rose by 1.4 mb/d.", "Demand rose by 1.4 million barrels a day."),
        ("The rate is 2¼% now.", "The rate is 2.25%."),
        ("One in five has switched.", "20% have switched."),
        ("It cost $250 million.", "It cost a quarter of a billion dollars."),
    ],
)
def test_another_spelling_of_a_figure_raises_nothing(page, claim):
    assert support_of(examine(IndexedPage(html_file(page)), page, claim)) is Support.QUOTED
