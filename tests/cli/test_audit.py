import json
from pathlib import Path

import pytest

from tests.support.commands import json_of
from tests.support.office import word_file
from tests.support.pages import html_page, pdf_document
from tests.support.reports import FORMATS, STATEMENTS, UNSOURCED, as_markdown, blocks_of, served


def written(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.mark.parametrize(
    ("suffix", "style"), [(".md", "bare"), (".html", "raised"), (".docx", "notes"), (".pdf", "inline")]
)
def test_planted_errors_are_found_in_every_format(quotetrail, site, service, suffix, style):
    urls = served(site)
    name = written(f"report{suffix}", FORMATS[suffix](blocks_of(style, urls)))
    memo = json_of(quotetrail("audit", name, "--capture", "--json"))
    found = [(each["statement"], each["url"], each["support"]) for each in memo["citations"]]
    assert found == [(each.words, url, each.support) for each, url in zip(STATEMENTS, urls, strict=True)]
    assert (memo["title"], memo["unsourced"], memo["unresolved"]) == ("Ports briefing", [UNSOURCED], [])
    assert memo["citations"][2]["reason"] == "not found"
    assert memo["citations"][4]["verdict"] == "found"
    assert json_of(quotetrail("show", memo["id"], "--json")) == memo
    assert not service.requests


def test_no_site_is_contacted_unasked(quotetrail, site):
    outcome = quotetrail("audit", written("report.md", as_markdown(blocks_of("inline", served(site)))))
    assert outcome.returncode == 0
    assert "6 pages on 1 site: 127.0.0.1" in outcome.stderr
    assert "--capture" in outcome.stderr
    assert not site.requests


def test_the_demo_leads_with_what_matters(quotetrail):
    outcome = quotetrail("audit", "--demo")
    assert [line for line in outcome.stdout.splitlines() if line.startswith("## ")] == [
        "## 2 claims differ from their page",
        "## 1 claim cites a dead link",
        "## 1 claim is not on its page",
        "## 1 statement has no source",
        "## 1 claim cites a mark with no address",
        "## 1 claim could not be checked",
    ]
    assert "The page says 600 MWh. The claim says 900 MWh." in outcome.stdout


def test_a_report_without_citations_says_so(quotetrail):
    outcome = quotetrail("audit", "-", typed="Halden Shipping bought 14 tankers in 2025.")
    assert "This report has no citations" in outcome.stdout


def test_a_fragment_that_is_cut_at_a_sign_is_found(quotetrail, site):
    page = (
        "Net sales of the long-haul unit were $2.75 billion, up 3.4% on a like-for-like basis, and not down."
    )
    url = site.add("/sales", html_page(page, "The unit runs 18 depots in all."))
    fragments = {
        "haul%20unit%20were,up%203": "found",
        "75%20billion%2C%20up,on%20a%20like": "found",
        "Net%20sales%20of%20the%20long,4": "found",
        "of%20the-,long%2Dhaul%20unit%20were%20%242,-.75": "found",
        "The%20unit%20runs%201": "changed",
        "unit%20were%20%2427.5%20billion%2C%20up%203.4%25%20on": "changed",
    }
    report = "\n\n".join(
        f"The unit's sales were $2.75 billion ([a]({url}#:~:text={each}))." for each in fragments
    )
    citations = json_of(quotetrail("audit", written("r.md", report), "--capture", "--json"))["citations"]
    assert [each["verdict"] for each in citations] == list(fragments.values())
    assert citations[0]["quote"] == "haul unit were … up 3"
    assert [request.path for request in site.requests].count("/sales") == 1


def test_one_of_several_sources_is_enough_to_hold_a_quotation(quotetrail, site):
    said = site.add("/said", html_page("The port said dredging costs will not recur next year."))
    other = site.add("/other", html_page("The port expects lower dredging costs next year, it said."))
    report = (
        f'The port said "dredging costs will not recur" next year [1][2]. '
        'It is "proud of its new cranes" [1][2].'
        f"\n\n[1]: {said}\n[2]: {other}"
    )
    citations = json_of(quotetrail("audit", written("r.md", report), "--capture", "--json"))["citations"]
    assert [each["verdict"] for each in citations] == ["found", "unchecked", "absent", "absent"]
    assert [each["support"] for each in citations[:2]] == ["quoted", "quoted"]


def test_it_is_filed_and_handed_back(quotetrail, site):
    name = written("report.md", as_markdown(blocks_of("bracketed", served(site))))
    before = Path(name).read_bytes()
    assert quotetrail("audit", name, "--capture", "--project", "Ports", "-o", "back.md").returncode == 0
    assert "2,900" in Path("back.md").read_text()
    assert quotetrail("audit", name, "-o", name, "--force").returncode == 2
    assert quotetrail("audit", name, "-o", "back.exe").returncode == 2
    assert Path(name).read_bytes() == before
    assert len(json.loads(quotetrail("list", "--json").stdout)) == 1


def test_bad_files_are_refused_with_the_cause(quotetrail):
    refused = {
        "cut.docx": (word_file(document="<body/>")[:80], "damaged"),
        "locked.pdf": (pdf_document("Secret", locked=True), "password"),
        "long.md": (b"Sales rose. " * 200_000, "2,000,000 characters"),
    }
    for name, (content, cause) in refused.items():
        outcome = quotetrail("audit", written(name, content))
        assert outcome.returncode == 1
        assert name in outcome.stderr
        assert cause in outcome.stderr
    assert json.loads(quotetrail("list", "--json").stdout) == []
