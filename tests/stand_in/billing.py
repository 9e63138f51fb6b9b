"""Bills requests as the service does: pass by pass, with the cache, and in full if the stream breaks.

Each search adds its results to the prompt, and the next pass reads the whole again. A cache entry is written
where a mark stands, and between passes. A read looks back at most 20 blocks from a mark.
"""

import hashlib
import json
from collections import Counter

from desktop_app.demo.service.transcript import as_blocks, blocks_in, estimate_tokens

SEARCH_TOKENS = 10_000
_TOOL_TOKENS, _FEWEST_CACHED_TOKENS, _LOOK_BACK = 2_000, 512, 20
_SONNET_PRICES = {"input": 2, "output": 10, "write": 2.5, "hour_write": 4, "read": 0.1}


class Billing:
    """Keeps the cache and the true bill, at the default model's prices."""

    def __init__(self, *, caches=True):
        self.caches = caches
        self.charges = []
        """What each request cost, in US dollars."""
        self.usages = []
        self._entries, self._unseen = set(), set()

    @property
    def usd(self):
        return sum(self.charges)

    def bill(self, params, blocks, *, queued):
        """Returns the usage of the first pass and of the whole request."""
        prompt = blocks_in(params)
        prefixes = _prefixes(params, prompt + blocks)
        counts = self._first_pass(params, prompt, prefixes[: len(prompt)])
        first_pass = _usage(counts)
        size = prefixes[len(prompt) - 1][1]
        for block, (digest, tokens) in zip(blocks, prefixes[len(prompt) :], strict=True):
            if not _is_search(block):
                continue
            counts["searches"] += 1
            if self.caches and "cache_control" in params:
                counts.update(read=size, write=tokens - size)
                self._unseen.add(digest)
            else:
                counts["input"] += tokens
            size = tokens
        counts["output"] = estimate_tokens([block for block in blocks if not _is_search(block)])
        tokens_usd = sum(counts[kind] * price for kind, price in _SONNET_PRICES.items()) / 1e6
        self.charges.append(tokens_usd / (2 if queued else 1) + counts["searches"] * 0.01)
        self.usages.append(_usage(counts))
        if not queued:
            self.share_entries()
        return first_pass, self.usages[-1]

    def share_entries(self):
        """Lets later requests read what was cached. Those of one batch run together, and cannot."""
        self._entries |= self._unseen
        self._unseen.clear()

    def _first_pass(self, params, prompt, prefixes):
        marks = {at: block["cache_control"] for at, block in enumerate(prompt) if "cache_control" in block}
        if "cache_control" in params:
            marks.setdefault(len(prompt) - 1, params["cache_control"])
        marks = {
            at: each for at, each in marks.items() if self.caches and prefixes[at][1] >= _FEWEST_CACHED_TOKENS
        }
        reachable = (prefix for at in marks for prefix in prefixes[max(0, at - _LOOK_BACK) : at + 1])
        done = max((tokens for digest, tokens in reachable if digest in self._entries), default=0)
        counts = Counter(read=done)
        for at in sorted(marks):
            digest, tokens = prefixes[at]
            counts["hour_write" if marks[at].get("ttl") == "1h" else "write"] += max(0, tokens - done)
            done = max(done, tokens)
            self._unseen.add(digest)
        counts["input"] = prefixes[-1][1] - done
        return counts


def _prefixes(params, blocks):
    """The digest and the tokens of the prompt up to each block."""
    settings = [params.get(key) for key in ("model", "system", "tools", "tool_choice", "output_config")]
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    tokens = estimate_tokens(as_blocks(params.get("system"))) + (_TOOL_TOKENS if params.get("tools") else 0)
    found = []
    for block in blocks:
        content = {key: value for key, value in block.items() if key != "cache_control"}
        digest.update(json.dumps(content, sort_keys=True).encode())
        tokens += SEARCH_TOKENS if _is_search(block) else estimate_tokens([block])
        found.append((digest.digest(), tokens))
    return found


def _is_search(block):
    return block["type"] == "web_search_tool_result" and isinstance(block["content"], list)


def _usage(counts):
    return {
        "input_tokens": counts["input"],
        "output_tokens": counts["output"],
        "cache_read_input_tokens": counts["read"],
        "cache_creation_input_tokens": counts["write"] + counts["hour_write"],
        "cache_creation": {
            "ephemeral_5m_input_tokens": counts["write"],
            "ephemeral_1h_input_tokens": counts["hour_write"],
        },
        "server_tool_use": {"web_search_requests": counts["searches"], "web_fetch_requests": 0},
    }
