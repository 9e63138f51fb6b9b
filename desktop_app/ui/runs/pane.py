"""The page of a research run. It shows what it is given, and its controller does what its buttons ask."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QWidget

from desktop_app.model.catalog import model_name
from desktop_app.model.check_wording import tally
from desktop_app.model.memos.memo import CitedMemo
from desktop_app.text.plain import one_line, shorten
from desktop_app.ui.icons import icon_button
from desktop_app.ui.runs.plan_card import PlanCard
from desktop_app.ui.runs.wording import RunView
from desktop_app.ui.theme import px
from desktop_app.ui.widgets.basic import STRETCH, button, column, frame, label, row
from desktop_app.ui.widgets.scrolling import scrolling

_WIDTH = 720


class RunPane(QWidget):
    """Shows the brief, the plan and the report. `controls` go in the window's header."""

    def __init__(self) -> None:
        super().__init__()
        self.start = button("Start", role="primary")
        self.propose = button("Have Claude plan it")
        self.pause = icon_button("pause", "Pause", role="small")
        self.write_now = icon_button("square", "Stop and write now", role="small")
        self.open_report = button("Open the report", role="primary")
        self.controls = frame("bare", row(self.pause, self.write_now, spacing=6))
        self.plan = PlanCard()
        self._title, self._status = label(role="title", wrap=True), label(role="muted", wrap=True)
        self._brief, self._problem = label(wrap=True, selectable=True), label(wrap=True, selectable=True)
        self._trouble = frame("problem", column(self._problem, margin=12))
        self._terms = label(role="muted", wrap=True)
        self._report = label(role="muted", wrap=True)
        top = row(column(self._title, self._status, spacing=4), self.propose, self.start, self.open_report)
        top.setStretch(0, 1)
        brief = column(label("Brief", "muted"), self._brief, self._terms, spacing=4, margin=12)
        self._column = frame(
            "bare",
            column(
                top,
                self._trouble,
                frame("summary", brief),
                self.plan,
                frame("card", column(label("Report", "strong"), self._report, spacing=2, margin=12)),
                spacing=10,
            ),
        )
        self._column.setMaximumWidth(px(_WIDTH))
        centred = row(STRETCH, self._column, STRETCH, spacing=0)
        centred.setStretch(1, 100)
        area = scrolling(centred, margin=18)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(area))

    def show_view(self, view: RunView) -> None:
        run = view.run
        self._title.setText(one_line(run.title))
        self._status.setText(f"Research run · {view.status}")
        self._brief.setText(run.terms.brief)
        options, files = run.terms.options, (each.name for each in run.terms.attachments)
        facts = model_name(options.model), options.search_summary(), *files
        self._terms.setText(shorten(" · ".join(facts), 240))
        self._problem.setText(shorten(run.problem, 1000))
        self._trouble.setVisible(bool(run.problem))
        self._report.setText(_about_report(view))
        self.plan.show_view(view)
        self.start.setText("Resume" if view.is_begun else "Start")
        self.start.setVisible(not run.running and bool(view.sections) and view.has_more)
        self.propose.setVisible(not run.running and not view.sections)
        self.open_report.setVisible(view.report is not None and not run.running)
        self.pause.setVisible(run.running)
        self.write_now.setText("Stop and write now" if run.running else "Write now")
        is_worth_writing = not view.is_writing if run.running else view.report is None
        self.write_now.setVisible(view.has_evidence and is_worth_writing)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange:
            self._column.setMaximumWidth(px(_WIDTH))


def _about_report(view: RunView) -> str:
    if view.is_writing:
        return "Claude is writing it from the saved pages…"
    if view.report is None:
        return "Still to come. It is written last, and names disagreements and gaps."
    return " · ".join(["Saved as a memo", *(remark.text for remark in tally(CitedMemo(view.report)))])
