"""What stands above an audited report: the progress of its checks, and its findings."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_app.model.memos.audit_findings import NO_CITATIONS, AuditFindings, Concern
from desktop_app.text.plain import counted
from desktop_app.ui.widgets.basic import button, column, frame, label, restyle, row
from desktop_app.ui.widgets.flow import Flow

_BRIEFLY = {
    Concern.DIFFERS: ("differs", "differ"),
    Concern.DEAD_LINK: ("dead link", "dead links"),
    Concern.NOT_ON_PAGE: ("not on its page", "not on their page"),
    Concern.NO_SOURCE: ("with no source", "with no source"),
    Concern.UNRESOLVED: ("with no address", "with no address"),
    Concern.UNCHECKED: ("unchecked", "unchecked"),
    Concern.EARLIER_COPY: ("on an earlier copy", "on earlier copies"),
}


class AuditBar(QWidget):
    """A passive pane. Each concern is a button that leads through its claims."""

    concern_chosen = Signal(object)
    download_requested = Signal()
    stop_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._state = label(wrap=True)
        self._download = button("Download and check…", self.download_requested.emit, "primary")
        self._stop = button("Stop", self.stop_requested.emit, name="Stop checking")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Citations checked")
        self._concerns = {
            concern: button("", partial(self.concern_chosen.emit, concern), "finding") for concern in _BRIEFLY
        }
        for concern, each in self._concerns.items():
            restyle(each, standing=str(concern.standing))
        heading = row(self._state, self._download, self._stop)
        heading.setStretch(0, 1)
        inside = column(heading, self._progress, Flow(*self._concerns.values(), spacing=6), margin=10)
        self.setLayout(column(frame("card", inside), margin=10))

    def show_findings(self, findings: AuditFindings, citations: int, busy: int) -> None:
        """Show what the audit found.

        `busy` counts the citations whose pages are being downloaded or checked.
        """
        waiting = len(findings.concerns.get(Concern.NOT_DOWNLOADED, ()))
        if busy:
            state = f"Checked {citations - busy:,} of {counted(citations, 'citation')}…"
        elif not findings.cited:
            state = NO_CITATIONS
        elif waiting:
            state = f"{Concern.NOT_DOWNLOADED.counted(waiting)}."
        elif len(findings.concerns.get(Concern.UNRESOLVED, ())) == findings.cited:
            state = "Nothing can be checked yet: this report's marks name no addresses."
        else:
            cited = counted(findings.cited, "cited claim")
            state = f"The check raises nothing for {findings.unconcerned:,} of {cited}."
        self._state.setText(state)
        self._progress.setRange(0, citations)
        self._progress.setValue(citations - busy)
        for control in (self._progress, self._stop):
            control.setVisible(busy > 0)
        self._download.setVisible(waiting > 0 and not busy)
        for concern, each in self._concerns.items():
            count = len(findings.concerns.get(concern, ()))
            each.setText(f"{concern.standing.sign} {counted(count, *_BRIEFLY[concern])}".strip())
            each.setAccessibleName(concern.counted(count))
            each.setToolTip(f"{concern.counted(count)}. Click to go to the next.")
            each.setVisible(count > 0)
