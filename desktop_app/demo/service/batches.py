"""Serves Message Batches. A batch is worked through when it is first looked at after its time is up."""

import json
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from desktop_app.demo.service.replies import JsonObject, NotServed

_OUTCOMES = ("succeeded", "errored", "canceled", "expired")


class ServedBatch(Struct):
    id: str
    requests: list[JsonObject]
    created_at: datetime
    cancelled_at: datetime | None = None
    ended_at: datetime | None = None
    results: list[JsonObject] = []
    is_deleted: bool = False


class ServedBatches:
    """Keeps the batches that were submitted, and answers each request with `result_of`."""

    def __init__(self, result_of: Callable[[JsonObject], JsonObject]) -> None:
        self.seconds = 0.0
        """A batch takes this long. Infinity holds every batch until this is lowered."""
        self.created: dict[str, ServedBatch] = {}
        self._result_of = result_of

    def create(self, body: JsonObject, url: str) -> JsonObject:
        batch = ServedBatch(f"msgbatch_{len(self.created) + 1:024}", body["requests"], datetime.now(UTC))
        self.created[batch.id] = batch
        return _describe(batch, url)

    def retrieve(self, batch_id: str, url: str) -> JsonObject:
        return _describe(self._advanced(batch_id), url)

    def cancel(self, batch_id: str, url: str) -> JsonObject:
        batch = self._advanced(batch_id)
        if batch.ended_at is None:
            batch.cancelled_at = datetime.now(UTC)
        return _describe(batch, url)

    def delete(self, batch_id: str) -> JsonObject:
        self._advanced(batch_id).is_deleted = True
        return {"id": batch_id, "type": "message_batch_deleted"}

    def results(self, batch_id: str) -> bytes:
        batch = self._advanced(batch_id)
        lines = (json.dumps(result, ensure_ascii=False) + "\n" for result in batch.results)
        return "".join(lines).encode(errors="backslashreplace")

    def _advanced(self, batch_id: str) -> ServedBatch:
        batch = self.created.get(batch_id)
        if batch is None or batch.is_deleted:
            raise NotServed(f"Message Batch {batch_id} was not found")
        now = datetime.now(UTC)
        is_due = batch.cancelled_at or (now - batch.created_at).total_seconds() >= self.seconds
        if is_due and batch.ended_at is None:
            batch.results = self._work_through(batch)
            batch.ended_at = now
        return batch

    def _work_through(self, batch: ServedBatch) -> list[JsonObject]:
        answered = self._count_answered(batch)
        lines = []
        for position, request in enumerate(batch.requests):
            result = self._result_of(request["params"]) if position < answered else {"type": "canceled"}
            lines.append({"custom_id": request["custom_id"], "result": result})
        return lines

    def _count_answered(self, batch: ServedBatch) -> int:
        return 0 if batch.cancelled_at else len(batch.requests)


def _describe(batch: ServedBatch, url: str) -> JsonObject:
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
