"""The outside test data, which is found through QUOTETRAIL_CORPUS."""

import json
import os
from pathlib import Path

import pytest

from desktop_app.model.conversation import Conversation
from desktop_app.model.turn import Status, Turn

CORPUS = Path(os.environ["QUOTETRAIL_CORPUS"]) if os.environ.get("QUOTETRAIL_CORPUS") else None
needs_corpus = pytest.mark.skipif(CORPUS is None, reason="QUOTETRAIL_CORPUS is not set")


def recorded_streams():
    return sorted((CORPUS / "recordings").glob("*.sse")) if CORPUS else []


def recorded_messages():
    """The files that hold a finished message."""
    files = sorted((CORPUS / "recordings").glob("*.json")) if CORPUS else []
    return [
        path
        for path in files
        if not path.name.endswith(".request.json") and not path.name.startswith(("error_", "models_"))
    ]


def recorded_conversation(path):
    blocks = json.loads(path.read_bytes())["content"]
    conversation = Conversation(title=path.name.split(".")[0])
    conversation.add(Turn(question=conversation.title, blocks=blocks, status=Status.COMPLETE))
    return conversation
