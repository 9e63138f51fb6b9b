import json

from tests.support.blocks import cite, text
from tests.support.browser import browser_processes, is_alive, scripted
from tests.support.pages import html_page
from tests.support.service import Message
from tests.support.streams import searched

QUOTE = "Revenue in the northern region rose by 8% over the year."
SCRIPTED = scripted(f"say({json.dumps(QUOTE)})")


def checked(quotetrail, tmp_path, sources, *options):
    (tmp_path / "quotes.csv").write_text("source,quote\n" + "".join(f"{each},{QUOTE}\n" for each in sources))
    outcome = quotetrail("check", "quotes.csv", "--json", *options)
    assert outcome.returncode == 0
    rows = map(json.loads, outcome.stdout.splitlines())
    return [(row["verdict"], row["origin"]) for row in rows], outcome.stderr


def test_check_uses_the_browser_only_when_told(quotetrail, site, chromium, tmp_path, home):
    (tmp_path / "saved.html").write_bytes(html_page(QUOTE))
    sources = [site.add("/a", SCRIPTED), site.add("/b", html_page(QUOTE)), "saved.html", f"{site.url}/gone"]
    others = [("found", "downloaded"), ("found", "supplied"), ("unchecked", None)]
    rows, notes = checked(quotetrail, tmp_path, sources)
    assert (rows, "Add --browser" in notes) == ([("unchecked", "downloaded"), *others], True)
    assert checked(quotetrail, tmp_path, sources, "--browser")[0] == [("found", "browser"), *others]
    assert not list(filter(is_alive, browser_processes()))
    assert not (home / "library.db").exists()


def test_check_says_how_to_get_a_browser(quotetrail, site, tmp_path):
    rows, notes = checked(quotetrail, tmp_path, [site.add("/a", SCRIPTED)] * 2, "--browser")
    assert (rows[0][0], notes.count("Install Google Chrome")) == ("unchecked", 1)


def test_ask_names_the_origin_and_check_reuses_its_copy(quotetrail, service, site, chromium, tmp_path):
    url = site.add("/a", SCRIPTED)
    service.reply(Message([*searched(url), text("Revenue rose 8%.", cite(url, QUOTE))]))
    outcome = quotetrail("ask", "How?", "--capture", "--browser", "--no-opinion", "--json")
    (citation,) = json.loads(outcome.stdout)["turns"][0]["citations"]
    assert (citation["verdict"], citation["origin"]) == ("found", "browser")
    site.add("/a", status=410)
    assert checked(quotetrail, tmp_path, [url], "--no-browser")[0] == [("found", "library")]
