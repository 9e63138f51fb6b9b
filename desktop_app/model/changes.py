"""Finds what differs between two large mappings, without a step of Python for each entry."""

from collections.abc import Iterator, Mapping
from itertools import chain, compress
from operator import ne
from typing import TypeVar

_Key = TypeVar("_Key")


def changed_keys(old: Mapping[_Key, object], new: Mapping[_Key, object]) -> Iterator[_Key]:
    """Yield the keys that have come, gone or been given another value. No value may be None."""
    if old is new:
        return iter(())
    return chain(compress(new, map(ne, new.values(), map(old.get, new))), old.keys() - new.keys())
