"""`quotetrail key`."""

import getpass
import sys
from argparse import Namespace

from desktop_app.cli.terminal import note, put
from desktop_app.keys import KeyringUnavailable, environment_key, tidy_key
from desktop_app.model.errors import QuotetrailError
from desktop_app.research.research import Research

_MOST_CHARACTERS = 10_000


async def manage(research: Research, arguments: Namespace) -> bool:
    access = research.access
    try:
        if arguments.action == "status":
            key = await access.key()
            put(
                f"The key for {access.endpoint} is in {key.kept_in}."
                if key
                else f"There is no key for {access.endpoint}."
            )
            return key is not None
        if arguments.action == "set":
            typed = getpass.getpass("API key: ") if sys.stdin.isatty() else sys.stdin.read(_MOST_CHARACTERS)
            put(
                f"The key for {access.endpoint} is now in {(await access.store_key(tidy_key(typed))).kept_in}."
            )
        else:
            put("The key is deleted." if await access.delete_key() else "There was no key to delete.")
    except KeyringUnavailable as error:
        raise QuotetrailError(
            f"{error} A key never goes in a file: set ANTHROPIC_API_KEY instead."
        ) from error
    if environment_key():
        note("ANTHROPIC_API_KEY is set, and is used before the keyring.")
    return True
