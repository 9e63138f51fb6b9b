"""Short ways to do what a user does, and to see what was sent and kept."""

import subprocess
from contextlib import asynccontextmanager

from msgspec import structs

from desktop_app.library import conversations
from desktop_app.model.conversation import Conversation
from desktop_app.research.research import Research
from desktop_app.system.settings import SettingsFile


@asynccontextmanager
async def opened(folder, stand_in=None, **choices):
    """One run of the app. Trouble in the background fails the test, unless it clears `troubles`."""
    research = Research(SettingsFile(folder), stand_in, **choices)
    research.troubles = []
    research.events.trouble.subscribe(research.troubles.append)
    try:
        yield research
    finally:
        await research.close()
    assert not research.troubles


async def start(research, conversation=None, question="How did revenue change?", documents=(), **options):
    conversation = conversation or Conversation()
    chosen = structs.replace(research.asking.options_for(conversation), **options)
    return conversation, await research.asking.ask(conversation, question, chosen, documents)


async def ask(research, *arguments, **options):
    conversation, turn = await start(research, *arguments, **options)
    await research.settled(turn)
    return conversation, turn


async def retry(research, conversation, turn, options):
    documents = await research.attachments.of(turn)
    return await research.asking.ask(conversation, turn.question, options, documents, instead_of=turn)


async def stored(research, conversation):
    """As the library has it, whatever is in memory."""
    return await research.library.maintain(conversations.load, conversation.id)


async def hurry(research):
    """Make the waits between retries short."""
    (await research.connection.client()).backoff.first_wait = 0.001


def change_settings(research, **changes):
    research.settings.save(structs.replace(research.settings.current, **changes))


def unmarked(blocks):
    """The blocks without their cache marks, which move from one request to the next."""
    return [{key: value for key, value in block.items() if key != "cache_control"} for block in blocks]


def answers_in(params):
    return [unmarked(message["content"]) for message in params["messages"] if message["role"] == "assistant"]


def kinds_in(params):
    return [[block["type"] for block in answer] for answer in answers_in(params)]


def files_holding(folder, *words):
    files = {path.name: _read_elsewhere(path).lower() for path in folder.rglob("*") if path.is_file()}
    return [(name, word) for name, held in files.items() for word in words if word.encode().lower() in held]


def _read_elsewhere(path):
    """Closing a database file in this process would drop the locks that SQLite holds on it."""
    return subprocess.run(["cat", path], capture_output=True, check=True).stdout
