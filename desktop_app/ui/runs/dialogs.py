"""Asks for a run's brief, and for its cap."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_app.model.runs.plan import RunTerms
from desktop_app.research.runs.runs import Runs, with_files
from desktop_app.ui.batch.money import cap_text, read_cap
from desktop_app.ui.options.job_options import JobOptions
from desktop_app.ui.widgets.basic import STRETCH, column, label
from desktop_app.ui.widgets.forms import Form, FormDialog, line, lines
from desktop_app.ui.widgets.prompts import fit
from desktop_app.ui.widgets.scrolling import scrolling

_ABOUT = (
    "Claude proposes a plan of sections, for a few cents. You edit it and see the estimate before anything "
    "is researched. The report arrives as a memo."
)
_ABOUT_CAP = "In US dollars, for the whole run. Under a tight cap, fewer sections run at once."


async def ask_for_brief(
    parent: QWidget, runs: Runs, setup: JobOptions, capture: bool | None, brief: str
) -> tuple[RunTerms, float, bool] | None:
    """Return the terms, the cap, and whether Claude is to plan. `capture` is the user's standing choice."""
    field = lines(brief, "What do you need to decide, and what should the report cover?", height=130)
    cap = line()
    download = QCheckBox("Download the cited pages, and check the claims against them")
    download.setChecked(bool(capture))
    own_plan = QCheckBox("Write the plan myself")
    form = Form()
    form.add("Brief", field)
    form.add("Each section", setup)
    form.add("Cap", cap, _ABOUT_CAP)
    form.add("", column(download, own_plan))

    def terms() -> RunTerms:
        chosen = None if download.isChecked() == bool(capture) else download.isChecked()
        typed = RunTerms(brief=field.toPlainText(), options=setup.options, capture=chosen)
        return with_files(typed, setup.files)

    def suggest_cap() -> None:
        if not cap.isModified():
            cap.setText(cap_text(runs.fair_cap(terms())))

    def read() -> tuple[RunTerms, float, bool]:
        setup.check_ready()
        cap_usd = read_cap(cap.text()) or 0
        runs.check(terms(), cap_usd, setup.files)
        return terms(), cap_usd, not own_plan.isChecked()

    body = scrolling(column(label(_ABOUT, "muted", wrap=True), form, STRETCH, spacing=12), fills=True)
    dialog = FormDialog(parent, "New research run", body, "Plan", read)
    suggest_cap()
    setup.changed.connect(suggest_cap)
    setup.refused.connect(dialog.complain)
    fit(dialog, 640, 500)
    field.setFocus()
    return await dialog.outcome()


async def ask_for_cap(parent: QWidget, cap_usd: float, check: Callable[[float], None]) -> float | None:
    cap, form = line(cap_text(cap_usd)), Form()
    form.add("Cap", cap, _ABOUT_CAP)

    def read() -> float:
        check(chosen := read_cap(cap.text()) or 0)
        return chosen

    return await FormDialog(parent, "Change the cap", form, "Change", read).outcome()
