"""Launching and idling, side by side with a bare `QMainWindow`. `--quick` idles for less long."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

RUNS = 31
IDLE_SECONDS = 4 if "--quick" in sys.argv else 20

# Both programs get this same probe. It reports once the window has painted and a key has been handled.
PROBE = """
import sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QMainWindow

class Probe(QObject):
    def eventFilter(self, window, event):
        if event.type() is QEvent.Type.Paint:
            window.removeEventFilter(self)
            QTimer.singleShot(0, lambda: self.type_into(window))
        return False

    def type_into(self, window):
        if (field := window.focusWidget()) is None:  # The bare window has nothing to type into.
            return print(flush=True)
        from PySide6.QtCore import QCoreApplication, Qt
        from PySide6.QtGui import QKeyEvent
        key = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, "x")
        QCoreApplication.sendEvent(field, key)
        assert field.toPlainText().endswith("x")
        print(flush=True)

def show(window, show=QMainWindow.show):
    window.installEventFilter(Probe(window))
    show(window)

QMainWindow.show = show
"""
BARE = f"""{PROBE}
from PySide6.QtWidgets import QApplication
app = QApplication([])
window = QMainWindow()
window.show()
app.exec()
"""
TEXT_BOX = BARE.replace(
    "window.show()",
    """from PySide6.QtWidgets import QPlainTextEdit
window.setCentralWidget(box := QPlainTextEdit(placeholderText="Ask"))
box.setFocus()
window.show()""",
)
# `main` pauses the collector before it imports Qt. The probe imports Qt sooner, so the pause does too.
OURS = f"""
import gc
gc.disable()
{PROBE}
from desktop_app.__main__ import main
main()
"""


def launch(program, home, then=lambda process: None):
    environment = {
        **os.environ,
        "XDG_DATA_HOME": str(home),
        "XDG_CONFIG_HOME": str(home),
        "QUOTETRAIL_HOME": "",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }
    if not os.environ.get("DISPLAY"):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment) as child:
        assert child.stdout.readline()
        seconds = time.perf_counter() - start
        outcome = then(psutil.Process(child.pid))
        child.kill()
    return outcome or seconds


def idle(process):
    time.sleep(3)
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    share = (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS
    everyone = (process, *process.children(recursive=True))
    pss = sum(each.memory_full_info().pss for each in everyone)
    own = sum(part.anonymous for each in everyone for part in each.memory_maps())
    return pss / 1e6, own / 1e6, share


def main():
    from tests.benchmarks.library import build_library

    with tempfile.TemporaryDirectory() as folder:
        empty, full = Path(folder, "empty"), Path(folder, "full")
        build_library(full / "quotetrail", 10_000)
        cases = {
            "Bare window": (BARE, empty),
            "Bare window with a text box": (TEXT_BOX, empty),
            "Empty library": (OURS, empty),
            "10,000 conversations": (OURS, full),
        }
        rounds = [[launch(*case) for case in cases.values()] for _ in range(RUNS)]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        idling = [launch(*case, then=idle) for case in cases.values()]
        for name, seconds, (megabytes, own, share) in zip(cases, medians, idling, strict=True):
            print(
                f"{name}: takes typing after {seconds * 1000:.0f} ms ({seconds / medians[0]:.2f}x); "
                f"idles at {megabytes:.0f} MB ({megabytes / idling[0][0]:.2f}x), "
                f"{own:.0f} MB of it anonymous, and {share:.2%} of a core"
            )


if __name__ == "__main__":
    main()
