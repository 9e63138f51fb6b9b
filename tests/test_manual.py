"""The manual names all that the commands take, and its links lead somewhere."""

import re
from argparse import _SubParsersAction
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from desktop_app.cli.arguments import build_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_of(page):
    inline = (child for token in tokens_of(page) for child in token.children or ())
    targets = (urlsplit(token.attrGet("href") or token.attrGet("src") or "") for token in inline)
    return [
        ((page.parent / unquote(target.path)).resolve() if target.path else page, target.fragment)
        for target in targets
        if not target.scheme and (target.path or target.fragment)
    ]


def anchors_of(page):
    """The names that GitHub gives a page's headings."""
    tokens = tokens_of(page)
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands_of(parser):
    actions = (action for action in parser._actions if isinstance(action, _SubParsersAction))
    return {name: command for action in actions for name, command in action.choices.items()}


def options_of(parser):
    own = {option for action in parser._actions for option in action.option_strings}
    return own.union(*map(options_of, commands_of(parser).values()))


def test_the_manual_names_every_command_and_option():
    manual, parser = (ROOT / "docs/commands.md").read_text(encoding="utf-8"), build_parser()
    names = {f"quotetrail {name}" for name in commands_of(parser)} | options_of(parser) - {"-h", "--help"}
    assert {name for name in names if name.replace("--no-", "--") not in manual} == set()


def test_the_manual_names_no_option_that_the_commands_lack():
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert set(re.findall(r"--[a-z][a-z-]*", manual)) - options_of(build_parser()) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_resolves(page):
    broken = [
        (file.name, anchor)
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {file for file, _ in links_of(ROOT / "README.md")}
    assert {page.name for page in PAGES[1:] if page.resolve() not in linked} == set()
