"""Message Batches. A batch is worked through when it is first looked at after its time is up."""

import json
import random
import re
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from desktop_app.demo.service.replies import Json, Rejected

_CUSTOM_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_MOST_REQUESTS = 100_000
_OUTCOMES = ("succeeded", "errored", "canceled", "expired")


class Batch(Struct):
    id: str
    requests: list[Json]
    created_at: datetime
    cancelled_at: datetime | None = None
    ended_at: datetime | None = None
    results: list[Json] = []


class Batches:
    def __init__(self, result_of: Callable[[Json], Json]) -> None:
        self.seconds = 0.0
        """How long a batch takes. Infinity holds every batch until this is lowered."""
        self.done_before_cancel = 0
        """How many requests of a cancelled batch had been answered already."""
        self.created: dict[str, Batch] = {}
        self._result_of = result_of

    def create(self, body: Json, url: str) -> Json:
        requests = body.get("requests")
        if not isinstance(requests, list) or not 1 <= len(requests) <= _MOST_REQUESTS:
            raise Rejected(f"requests: List should have from 1 to {_MOST_REQUESTS} items")
        for position, request in enumerate(requests):
            match request:
                case {"custom_id": str(name), "params": dict(), **extra} if not extra:
                    if not _CUSTOM_ID.fullmatch(name):
                        raise Rejected(f"requests.{position}.custom_id: should match {_CUSTOM_ID.pattern}")
                case _:
                    raise Rejected(f"requests.{position}: should have exactly `custom_id` and `params`")
        if len({request["custom_id"] for request in requests}) < len(requests):
            raise Rejected("requests: `custom_id`s must be unique within a batch")
        batch = Batch(f"msgbatch_{len(self.created) + 1:024}", requests, datetime.now(UTC))
        self.created[batch.id] = batch
        return _describe(batch, url)

    def retrieve(self, batch_id: str, url: str) -> Json:
        return _describe(self._advanced(batch_id), url)

    def cancel(self, batch_id: str, url: str) -> Json:
        batch = self._advanced(batch_id)
        if batch.ended_at is None:
            batch.cancelled_at = datetime.now(UTC)
        return _describe(batch, url)

    def results(self, batch_id: str) -> bytes:
        batch = self._advanced(batch_id)
        if batch.ended_at is None:
            raise Rejected(f"Message Batch {batch_id} has no results yet")
        lines = (json.dumps(result, ensure_ascii=False) + "\n" for result in batch.results)
        return "".join(lines).encode(errors="backslashreplace")

    def _advanced(self, batch_id: str) -> Batch:
        batch = self.created.get(batch_id)
        if batch is None:
            raise Rejected(f"Message Batch {batch_id} was not found", 404)
        now = datetime.now(UTC)
        is_due = batch.cancelled_at or (now - batch.created_at).total_seconds() >= self.seconds
        if is_due and batch.ended_at is None:
            reached = self.done_before_cancel if batch.cancelled_at else len(batch.requests)
            for position, request in enumerate(batch.requests):
                result = self._result_of(request["params"]) if position < reached else {"type": "canceled"}
                batch.results.append({"custom_id": request["custom_id"], "result": result})
            random.Random(batch.id).shuffle(batch.results)
            batch.ended_at = now
        return batch


def _describe(batch: Batch, url: str) -> Json:
    counts = Counter(line["result"]["type"] for line in batch.results)
    times = {
        "created_at": batch.created_at,
        "ended_at": batch.ended_at,
        "expires_at": batch.created_at + timedelta(hours=24),
        "archived_at": None,
        "cancel_initiated_at": batch.cancelled_at,
    }
    running = "canceling" if batch.cancelled_at else "in_progress"
    return {
        "id": batch.id,
        "type": "message_batch",
        "processing_status": "ended" if batch.ended_at else running,
        "request_counts": {
            "processing": len(batch.requests) - len(batch.results),
            **{outcome: counts[outcome] for outcome in _OUTCOMES},
        },
        "results_url": f"{url}/v1/messages/batches/{batch.id}/results" if batch.ended_at else None,
        **{name: time and time.isoformat().replace("+00:00", "Z") for name, time in times.items()},
    }
