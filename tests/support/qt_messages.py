"""Fails a test during which Qt gave a warning."""

import pytest
from PySide6.QtCore import QtMsgType, qInstallMessageHandler

# What the offscreen platform says about itself. A real screen says none of it.
_FROM_THE_PLATFORM = (
    # It has no window manager to tell of a window's least and greatest size.
    "This plugin does not support propagateSizeHints()",
    # Its windows have no stacking order.
    "This plugin does not support raise()",
    # It has no keyboard for an open menu to take.
    "This plugin does not support grabbing the keyboard",
)


@pytest.fixture(autouse=True)
def qt_warnings():
    """The warnings so far, from any thread."""
    heard = []

    def listen(kind, context, message):
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg) and message not in _FROM_THE_PLATFORM:
            heard.append(message)

    qInstallMessageHandler(listen)
    yield heard
    qInstallMessageHandler(None)
    assert not heard, f"Qt warned: {heard}"
