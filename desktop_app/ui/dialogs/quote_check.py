"""`quotetrail check`, in the window."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from desktop_app.formats.tables.writing import write_table
from desktop_app.model.check_wording import finding_summary
from desktop_app.model.checks import Check, Finding, Verdict
from desktop_app.model.errors import QuotetrailError
from desktop_app.model.standing import finding_standing
from desktop_app.research.checks.quote_table import check_quotes, read_quotes, results_table
from desktop_app.research.pages.finder import PageFinder
from desktop_app.research.pages.store import PageStore
from desktop_app.system.files import write_atomically
from desktop_app.system.tasks import Tasks
from desktop_app.system.threads import in_thread
from desktop_app.ui.widgets.basic import button, label
from desktop_app.ui.widgets.prompts import choose_destination, present
from desktop_app.ui.widgets.text_table import TextTable

_COLUMNS = {"Verdict": 110, "Source": 190, "Quote": 250, "What we found": 300}


async def check_table(
    parent: QWidget, pages: PageStore, finder: PageFinder, report: Callable[[BaseException], None], path: Path
) -> None:
    quotes = await read_quotes(path)
    rows = quotes.rows
    table = TextTable(
        "Checked quotes", _COLUMNS, [("…", row.source, row.quote or row.claim, "") for row in rows]
    )
    status = label(f"Checking {len(rows):,} rows…", wrap=True)
    tasks = Tasks(
        lambda error: status.setText(str(error)) if isinstance(error, QuotetrailError) else report(error)
    )
    verdicts: Counter[Verdict] = Counter()
    checks: list[Check] = []

    def on_checked(position: int, finding: Finding) -> None:
        row, remarks = rows[position], finding_summary(finding)
        verdict = f"{finding_standing(finding).sign} {finding.verdict}"
        table.set_row(position, (verdict, row.source, row.quote or row.claim, remarks))
        verdicts[finding.verdict] += 1
        counts = (f"{verdicts[each]:,} {each}" for each in Verdict if verdicts[each])
        status.setText(
            " · ".join([f"{verdicts.total():,} of {len(rows):,} rows", *counts, *quotes.sheet.notes])
        )

    async def run() -> None:
        checks.extend(await check_quotes(pages, finder, rows, path.parent, on_checked=on_checked))
        save.setEnabled(True)

    async def save_results() -> None:
        kinds = "Excel (*.xlsx);;CSV (*.csv)"
        if destination := await choose_destination(
            table.window(), "Save the results", f"{path.stem} checked.xlsx", kinds
        ):
            content = await in_thread(write_table, destination.suffix, results_table(quotes, checks))
            await in_thread(write_atomically, destination, content, overwrite=True)
            status.setText(f"Saved {destination.name}.")

    save = button("Save the results…", lambda: tasks.start(save_results()))
    save.setEnabled(False)
    tasks.start(run())
    try:
        await present(parent, f"Quotes in {path.name}", (960, 560), status, table, extra=save)
    finally:
        await tasks.close()
