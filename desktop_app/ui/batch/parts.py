"""What the batch pane and its dialog use of research."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from desktop_app.research.attachments import Attachments
from desktop_app.research.connection import ServiceConnection
from desktop_app.research.conversation_store import ConversationStore
from desktop_app.research.corrections import Corrections
from desktop_app.research.events import Events
from desktop_app.research.jobs.runner import JobRunner
from desktop_app.research.pages.consent import Consent
from desktop_app.system.settings import SettingsFile

if TYPE_CHECKING:
    from desktop_app.research.batch.batches import Batches


@dataclass(frozen=True)
class BatchParts:
    """The parts that set up, run and read a batch. The pane passes them on to the dialog."""

    get_batches: "Callable[[], Batches]"
    jobs: JobRunner
    store: ConversationStore
    connection: ServiceConnection
    consent: Consent
    attachments: Attachments
    settings: SettingsFile
    events: Events
    corrections: Corrections
    is_demo: bool

    @property
    def batches(self) -> "Batches":
        """Return the batches, which load when they are first used."""
        return self.get_batches()
