"""Adds the service's rules and its disorder to Message Batches."""

import random
import re

from desktop_app.demo.service.batches import ServedBatches
from tests.stand_in.replies import Rejected

_CUSTOM_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_MOST_REQUESTS = 100_000


class StrictBatches(ServedBatches):
    done_before_cancel = 0
    """How many requests of a cancelled batch had been answered already."""
    may_delete = True

    def __init__(self, result_of, on_end):
        super().__init__(result_of)
        self._on_end = on_end

    def delete(self, batch_id):
        if not self.may_delete:
            raise Rejected("Not allowed", 403)
        if self._advanced(batch_id).ended_at is None:
            raise Rejected(f"Message Batch {batch_id} cannot be deleted while it is in progress")
        return super().delete(batch_id)

    def create(self, body, url):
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
        return super().create(body, url)

    def results(self, batch_id):
        if self._advanced(batch_id).ended_at is None:
            raise Rejected(f"Message Batch {batch_id} has no results yet")
        return super().results(batch_id)

    def _work_through(self, batch):
        lines = super()._work_through(batch)
        random.Random(batch.id).shuffle(lines)
        self._on_end()
        return lines

    def _count_answered(self, batch):
        return self.done_before_cancel if batch.cancelled_at else len(batch.requests)
