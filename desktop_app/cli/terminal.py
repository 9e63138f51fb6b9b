"""Results go to standard output, and all else to standard error. Outside text cannot steer either."""

import json
import os
import sys

from desktop_app.model.text import printable


def put(text: str, end: str = "\n") -> None:
    try:
        print(printable(text), end=end, flush=True)
    except BrokenPipeError:  # The reader has left, as `head` does. The work still gets finished and saved.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def put_json(value: object) -> None:
    put(json.dumps(value))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)
