"""The manual names all that the commands take."""

import re
from argparse import _SubParsersAction
from pathlib import Path

from desktop_app.cli.arguments import build_parser

ROOT = Path(__file__).parents[1]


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
