"""Runs `quotetrail key`, which stores, shows or removes the API key."""

from argparse import Namespace

from desktop_app.cli.terminal import note, put, read_input
from desktop_app.model.errors import QuotetrailError
from desktop_app.research.research import Research
from desktop_app.system.keys import KeyringUnavailable, environment_key, tidy_key

_MOST_CHARACTERS = 10_000


async def manage(research: Research, arguments: Namespace) -> bool:
    connection, endpoint = research.connection, research.connection.endpoint
    try:
        if arguments.action == "status":
            key = await connection.key()
            put(f"The key for {endpoint} is in {key.kept_in}." if key else f"There is no key for {endpoint}.")
            return key is not None
        if arguments.action == "set":
            key = await connection.store_key(
                tidy_key(read_input(_MOST_CHARACTERS, secret_prompt="API key: "))
            )
            put(f"The key for {endpoint} is now in {key.kept_in}.")
        else:
            put("The key is deleted." if await connection.delete_key() else "There was no key to delete.")
    except KeyringUnavailable as error:
        raise QuotetrailError(
            f"{error} A key never goes in a file: set ANTHROPIC_API_KEY instead."
        ) from error
    if environment_key():
        note("ANTHROPIC_API_KEY is set, and is used before the keyring.")
    return True
