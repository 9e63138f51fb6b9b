"""Results go to standard output, and all else to standard error. Outside text cannot steer either."""

import json
import os
import signal
import sys
from typing import TextIO

from desktop_app.model.errors import InvalidInput
from desktop_app.text.plain import printable


def put(text: str, end: str = "\n") -> None:
    _write(text + end, sys.stdout)


def put_json(value: object) -> None:
    put(json.dumps(value))


def note(text: str) -> None:
    _write(text + "\n", sys.stderr)


def show_progress(text: str) -> None:
    """Write over the last line of progress, if someone is watching."""
    if sys.stderr.isatty():
        print(f"\r{text:<60}\r", end="", file=sys.stderr, flush=True)


def read_input(most_characters: int, *, secret_prompt: str = "") -> str:
    """Read standard input. With `secret_prompt`, a terminal asks for one line and does not show it."""
    from getpass import getpass

    # asyncio's own handler would put Ctrl+C off until the reading has ended.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if secret_prompt and sys.stdin.isatty():
            return getpass(secret_prompt)
        return sys.stdin.read(most_characters).removeprefix("\ufeff")
    except EOFError:
        return ""
    except UnicodeDecodeError:
        raise InvalidInput("Standard input is not UTF-8. Save the text as UTF-8 and try again.") from None
    finally:
        signal.signal(signal.SIGINT, handler)


def _write(text: str, stream: TextIO) -> None:
    try:
        print(printable(text), end="", file=stream, flush=True)
    except BrokenPipeError:  # The reader has left, as `head` does. The work still gets finished and saved.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
