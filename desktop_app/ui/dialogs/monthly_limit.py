"""Asks before spending past the monthly limit."""

from PySide6.QtWidgets import QWidget

from desktop_app.research.research import Research
from desktop_app.ui.widgets.prompts import confirm


async def may_spend(parent: QWidget, research: Research, likely_usd: float | None = None) -> bool:
    warning = await research.over_limit(likely_usd)
    return warning is None or await confirm(parent, "Go over your monthly limit?", warning, "Go on")
