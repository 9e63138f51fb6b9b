"""What the stand-in has handed out, so that it can tell whether it comes back unaltered.

The service signs and encrypts. We remember instead, which lets a script or a recording keep its own
opaque values. A thinking block is filed under a digest of `system`, `tools` and all the other content
before it, together with the thinking that the model could see at the time. It is valid later if that
digest is the same, and the thinking before it is a tail of what it saw: so the oldest blocks may go, or
the newest, but none in the middle, and none that was left out may return.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from msgspec import Struct

from desktop_app.demo.service.replies import JsonObject
from desktop_app.demo.service.transcript import as_blocks, objects_in
from tests.stand_in.placed import Placed, placed_blocks
from tests.stand_in.replies import Rejected

_ENCRYPTED = {
    "encrypted_content": "search_result",
    "encrypted_index": "text",
    "encrypted_stdout": "code_execution_result",
}
_UNBOUND_FIELDS = ("cache_control", "file_id")
_MODIFIED = "`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified."

_RunKey = tuple[bytes, tuple[bytes, ...]]


class _Run(Struct, frozen=True):
    """Adjacent thinking blocks, which stay or go together."""

    first: Placed
    context: bytes
    blocks: tuple[bytes, ...]


class Ledger:
    def __init__(self) -> None:
        self.fields: defaultdict[str, set[str]] = defaultdict(set)
        """By type: what the service sends, it knows."""
        self._encrypted: set[tuple[str, str]] = set()
        self._cited: dict[str, str] = {}
        self._thoughts: set[bytes] = set()
        self._runs: set[tuple[bytes, ...]] = set()
        self._saw: defaultdict[_RunKey, set[tuple[_RunKey, ...]]] = defaultdict(set)
        self._pauses: set[bytes] = set()

    def record(self, params: JsonObject, blocks: list[JsonObject], *, paused: bool) -> None:
        history = placed_blocks(params)
        whole = history + [Placed("", "assistant", block) for block in blocks]
        found = {part.get("url") for each in whole for part in objects_in(each.block.get("content"))}
        for part in objects_in(blocks):
            self.fields[part["type"]].update(part)
            self._encrypted.update((field, part[field]) for field in _ENCRYPTED if part.get(field))
            if part.get("encrypted_index") and part.get("url") in found:
                self._cited[part["encrypted_index"]] = part["url"]
        runs, context = _bind(params, whole)
        keys = [(run.context, run.blocks) for run in runs]
        for position, run in enumerate(runs):
            if not run.first.path or position == len(runs) - 1:  # New, or lengthened after a pause.
                self._thoughts.update(run.blocks)
                self._runs.add(run.blocks)
                self._saw[keys[position]].add(tuple(keys[:position]))
        if paused:
            self._pauses.add(context)

    def is_pause(self, params: JsonObject, history: list[Placed]) -> bool:
        """Whether the request ends exactly where a response paused."""
        return _bind(params, history)[1] in self._pauses

    def check_encrypted(self, history: list[Placed]) -> None:
        found = set()
        for each in history:
            for part in objects_in(each.block):
                for field, owner in _ENCRYPTED.items():
                    if field in part and (field, str(part[field])) not in self._encrypted:
                        raise Rejected(f"{each.path}: Invalid `{field}` in `{owner}` block")
                if part["type"] == "web_search_result":
                    found.add(part.get("url"))
                elif (url := self._cited.get(part.get("encrypted_index", ""))) and url not in found:
                    raise Rejected(f"{each.path}: Could not find search result for citation index")

    def check_thinking(self, params: JsonObject, history: list[Placed]) -> None:
        before: tuple[_RunKey, ...] = ()
        for run in _bind(params, history)[0]:
            key = (run.context, run.blocks)
            invalid = f"{run.first.path}: Invalid `signature` in `thinking` block"
            if not self._thoughts.issuperset(run.blocks):
                raise Rejected(invalid)
            if run.blocks not in self._runs:
                raise Rejected(f"{run.first.path}: {_MODIFIED}")
            if key not in self._saw:
                raise Rejected(f"{invalid}. The block is bound to a different conversation.")
            if before and not any(saw[-len(before) :] == before for saw in self._saw[key]):
                raise Rejected(f"{invalid}. The thinking before it is not what it was created with.")
            before += (key,)


def _bind(params: JsonObject, history: list[Placed]) -> tuple[list[_Run], bytes]:
    """Each run of thinking with the digest of what precedes it, and the digest of the whole."""
    context = hashlib.sha256(_canonical([as_blocks(params.get("system")), params.get("tools", [])]))
    runs = []
    for is_thinking, group in groupby(_not_empty(history), lambda each: each.is_thinking):
        adjacent = list(group)
        if is_thinking:
            blocks = tuple(hashlib.sha256(_canonical(each.block)).digest() for each in adjacent)
            runs.append(_Run(adjacent[0], context.digest(), blocks))
        else:
            for each in adjacent:
                context.update(_canonical([each.role, each.block]))
    return runs, context.digest()


def _not_empty(history: list[Placed]) -> Iterator[Placed]:
    """The service emits empty text blocks and refuses them back, so they cannot be part of a binding."""
    return (each for each in history if each.kind != "text" or each.block.get("text"))


def _canonical(value: Any) -> bytes:
    return json.dumps(_significant(value), sort_keys=True).encode()


def _significant(value: Any) -> Any:
    if isinstance(value, list):
        return [_significant(item) for item in value]
    if isinstance(value, dict):
        return {
            key: _significant(item)
            for key, item in value.items()
            if key not in _UNBOUND_FIELDS and item not in (None, [])
        }
    return value
