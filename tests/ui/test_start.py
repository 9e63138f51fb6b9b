"""What a start loads. Each module that is added here slows every launch, or stays in memory all day."""

import os
import subprocess
import sys

import pytest

from tests.benchmarks.library import Writer, add_conversations

PROGRAM = """
import os, sys
from PySide6.QtWidgets import QMainWindow
with_qt = set(sys.modules)

def report(*_):
    print(*set(sys.modules) - with_qt, flush=True)
    os._exit(0)

{hook}
from desktop_app.__main__ import main
main()
"""
AT_FIRST_PAINT = """
from desktop_app.ui.window.main_window import MainWindow
MainWindow.paintEvent = report
"""
ONCE_READY = """
import gc
gc.freeze = report
"""
BEFORE_THE_FIRST_PAINT = """
    __main__ system system.bundled system.folders
    ui ui.app ui.chat ui.chat.width ui.composer ui.garbage ui.theme ui.window_state
    ui.widgets ui.widgets.banners ui.widgets.basic
    ui.window ui.window.first_window ui.window.main_window
"""
NOT_UNTIL_USED = """
    demo evidence formats library.transfer office research.audit research.batch research.memos
    research.sharing ui.batch.pane ui.compare.pane ui.memo.editor ui.panel.source_tab ui.project.page
"""


@pytest.fixture
def loaded(tmp_path):
    def modules(hook):
        environment = os.environ | {"QUOTETRAIL_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
        command = [sys.executable, "-c", PROGRAM.format(hook=hook)]
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=True, timeout=60
        )
        return {name.removeprefix("desktop_app.") for name in done.stdout.split()}

    return modules


def test_the_first_paint_loads_only_the_frame_and_the_composer(loaded):
    modules = loaded(AT_FIRST_PAINT)
    assert "ui.composer" in modules
    assert modules <= {
        "desktop_app",
        "gc",
        "httpx._main",
        *BEFORE_THE_FIRST_PAINT.split(),
    }
    assert not {"asyncio", "msgspec", "httpx", "keyring", "sqlite3", "platformdirs"} & modules


def test_what_most_sittings_never_use_is_not_loaded_behind_it(loaded):
    modules = loaded(ONCE_READY)
    assert "ui.wiring.session" in modules
    assert not modules & {"httpx", *NOT_UNTIL_USED.split()}


def test_openssl_waits_until_a_connection_needs_it(loaded, tmp_path):
    add_conversations(tmp_path, [Writer().conversation(1)])  # Or the keyring would be asked for a key.
    assert not loaded(ONCE_READY) & {"ssl", "_hashlib"}


def test_the_source_of_what_is_imported_is_not_kept_in_memory(loaded):
    kept = loaded("import gc, linecache\ngc.freeze = lambda: (print(*linecache.cache), report())")
    assert "research.research" in kept
    assert not [name for name in kept if name.endswith(("research.py", "session.py"))]
