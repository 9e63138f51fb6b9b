"""What was spent in each month."""

from PySide6.QtWidgets import QWidget

from desktop_app.research.spending import Spending
from desktop_app.text.plain import month_label
from desktop_app.ui.widgets.basic import label
from desktop_app.ui.widgets.prompts import present
from desktop_app.ui.widgets.text_table import TextTable


async def show_spending(parent: QWidget, spending: Spending, limit: float | None) -> None:
    months = await spending.by_month()
    rows = [
        (month_label(each.year, each.month), f"{each.requests:,}", f"{each.searches:,}", str(each.cost))
        for each in months
    ]
    table = TextTable(
        "Spending by month", {"Month": 120, "Requests": 100, "Searches": 100, "Cost": 120}, rows
    )
    about = (
        "Worked out from list prices, deleted conversations included. “At least” means that an answer "
        "broke off before its final count, or that a model's price is unknown. "
        + (f"Your monthly limit is ${limit:,.2f}." if limit else "You can set a monthly limit in Settings.")
    )
    await present(parent, "Spending", (540, 420), table, label(about, "muted", wrap=True))
