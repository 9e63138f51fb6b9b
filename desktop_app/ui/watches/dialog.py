"""Asks how often to ask again, and for how much at most."""

from PySide6.QtWidgets import QWidget

from desktop_app.model.errors import InvalidInput
from desktop_app.model.watch import Every
from desktop_app.ui.batch.money import cap_text, read_cap
from desktop_app.ui.widgets.forms import Choice, Form, FormDialog, line


async def choose_watch(parent: QWidget, every: Every, cap_usd: float) -> tuple[Every, float] | None:
    rhythm = Choice([(f"Every {each}", each) for each in Every], every)
    cap = line(cap_text(cap_usd), name="Cap for each run, in US dollars")
    form = Form()
    form.add("Ask again", rhythm, "It runs while Quotetrail is open. You hear only of real changes.")
    form.add("Cap for each run", cap, "In US dollars. Each run is paid for like any other question.")

    def read() -> tuple[Every, float]:
        chosen = read_cap(cap.text())
        if chosen is None or chosen <= 0:
            raise InvalidInput("Give a cap above zero, since a watch spends without asking.")
        return rhythm.value, chosen

    return await FormDialog(parent, "Watch this", form, "Watch", read).outcome()
