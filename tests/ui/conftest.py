"""Window tests are `async def` functions that run on Qt's loop, as the app does."""

import asyncio
import gc
import inspect
import sys

import pytest
import qasync
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from desktop_app.ui.theme import apply_theme


@pytest.fixture(autouse=True)
def _clean_desktop(app, monkeypatch):
    """Start in the light theme, fail on an exception in a slot, and leave no window behind."""
    raised = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: raised.append(error))
    apply_theme(app, "light")
    gc.disable()  # As in the app, no other thread may collect Qt's objects.
    yield
    for window in app.topLevelWidgets():
        window.hide()
        window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    if raised:
        raise raised[0]


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(pyfuncitem.obj).parameters}
    with qasync.QEventLoop(QApplication.instance()) as loop:
        asyncio.set_event_loop(loop)
        try:
            loop.run_until_complete(pyfuncitem.obj(**arguments))
        finally:
            asyncio.set_event_loop(None)
    return True
