"""Runs one command, and turns how it ended into a message and an exit status."""

import asyncio
import importlib
import io
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack

from desktop_app.cli.arguments import build_parser
from desktop_app.cli.hints import outcomes_of, page_hints
from desktop_app.cli.terminal import note
from desktop_app.model.check_wording import PICTURES_FULL
from desktop_app.model.cited_text import CitedText
from desktop_app.model.conversation import BATCH, CONVERSATION, MEMO, RUN
from desktop_app.model.errors import AlreadyExists, InvalidInput, NotInLibrary, OverLimit, QuotetrailError
from desktop_app.research.research import Research
from desktop_app.system.faults import report_fault
from desktop_app.system.folders import data_folder
from desktop_app.system.settings import SettingsFile

DONE, FAILED, WRONG_USAGE = 0, 1, 2
_HINTS: dict[type[BaseException], str] = {
    AlreadyExists: " Add --force to replace it.",
    OverLimit: " Add --over-limit to go on.",
}
_OTHER_KINDS = {
    CONVERSATION: "That id is a conversation's.",
    MEMO: "That id is a memo's, for show, export, delete and memo.",
    BATCH: "That id is a table's: see “quotetrail batch --show {}”, which takes -o FILE and --memo MEMO.",
    RUN: "That id is a research run's: see “quotetrail research --show {}”.",
}


def run_command(typed: Sequence[str]) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give files and pipes a code page that lacks most scripts.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="strict" if stream is sys.stdin else "replace")
    arguments = build_parser().parse_args(typed)
    try:
        _check_encoding(arguments)
        return DONE if asyncio.run(_run(arguments)) else FAILED
    except KeyboardInterrupt:
        return FAILED
    except Exception as error:
        _tell(error)
        return WRONG_USAGE if isinstance(error, InvalidInput) else FAILED


def _check_encoding(arguments: Namespace) -> None:
    """Refuse arguments that are not text.

    Python passes on bytes that are not text as surrogates. Only a file's name may hold them.
    """
    for value in vars(arguments).values():
        if isinstance(value, str) and re.search("[\udc80-\udcff]", value):
            raise InvalidInput("An argument is not valid text. Set the terminal to UTF-8.")


async def _run(arguments: Namespace) -> bool:
    module, _, function = arguments.run.partition(":")
    command = getattr(importlib.import_module(f"desktop_app.cli.{module}"), function)
    troubles: list[BaseException] = []
    with ExitStack() as stack:
        demo = None
        if arguments.demo:
            from desktop_app.demo.demo_server import Demo

            demo = stack.enter_context(Demo(pace=1 if sys.stdout.isatty() else 0))
            note("Demo: the companies, pages and figures are invented, and nothing is saved.")
        research = Research(
            SettingsFile(data_folder()),
            demo,
            go_over_limit=_agree if arguments.over_limit else None,
            capture=arguments.capture,
            browser=arguments.browser,
            opinions=arguments.opinion,
        )
        research.events.trouble.subscribe(troubles.append)
        research.events.upgrading.subscribe(_on_upgrading)
        hints = _gather_hints(research)
        try:
            if arguments.reads_library:
                await research.store.refresh()
            is_done = await command(research, arguments)
            if arguments.opinion and research.opinions.failure:
                note(f"Some claims have no second opinion. {research.opinions.failure}")
            await research.pictures_taken()  # The results are out by now.
            return bool(is_done) and not troubles
        except NotInLibrary as missing:
            entry = await research.listing.summary_of(missing.missing_id)
            if entry and entry.kind in _OTHER_KINDS:
                raise QuotetrailError(f"{missing} {_OTHER_KINDS[entry.kind].format(entry.id)}") from None
            raise
        finally:
            await research.close()
            for hint in hints:
                note(hint)
            for trouble in {str(each): each for each in troubles}.values():
                _tell(trouble)


def _gather_hints(research: Research) -> dict[str, None]:
    """Collect, each once, what the user could do about pages that were not read."""
    hints: dict[str, None] = {}

    def on_checks(text: CitedText) -> None:
        if not research.checks.is_running(text.holder) and not research.is_demo:
            found = page_hints(outcomes_of(text), research.settings.current, research.consent)
            hints.update(dict.fromkeys(found))

    research.events.checks_running.subscribe(on_checks)
    research.events.browser_unavailable.subscribe(hints.setdefault)
    research.events.pictures_full.subscribe(lambda: hints.setdefault(PICTURES_FULL))
    return hints


def _on_upgrading(news: str) -> None:
    if news:
        note(news)


async def _agree(warning: str) -> bool:
    return True


def _tell(error: BaseException) -> None:
    hint = _HINTS.get(type(error), "")
    message = str(error) if isinstance(error, QuotetrailError) else report_fault(error, data_folder())
    note(f"quotetrail: {message}{hint}")
