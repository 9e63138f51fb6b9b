"""Asks where a batch should be exported to, and writes it there."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from desktop_app.ui.widgets.prompts import choose_destination

if TYPE_CHECKING:
    from desktop_app.research.batch.batches import Batches


async def export_batch(parent: QWidget, batches: "Batches", batch_id: str) -> None:
    from desktop_app.formats.export import file_name  # The writers are slow to import.

    name = file_name((await batches.load(batch_id)).title, ".xlsx")
    if path := await choose_destination(parent, "Export the batch", name, "Tables (*.xlsx *.csv)"):
        await batches.export(batch_id, path, overwrite=True)
