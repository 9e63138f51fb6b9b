import pytest
from PySide6.QtCore import Signal
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_app.ui.chat.signals import TranscriptSignals
from desktop_app.ui.chat.transcript import Transcript
from desktop_app.ui.widgets.basic import column


@pytest.fixture
def pane():
    """A transcript between two fields, as it is between the library and the composer."""
    window, transcript = QWidget(), Transcript()
    window.setLayout(column(QLineEdit(objectName="before"), transcript, QLineEdit(objectName="after")))
    window.resize(780, 640)
    window.show()
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    yield transcript
    window.hide()


@pytest.fixture
def asked(pane):
    """Every request that the pane has made, as its name and arguments."""
    made = []
    for name, member in vars(TranscriptSignals).items():
        if isinstance(member, Signal) and name != "turn_in_view":
            getattr(pane, name).connect(lambda *arguments, name=name: made.append((name, *arguments)))
    return made
