import os
import signal
import subprocess
import sys

import pytest

from desktop_app.system.crashes import take_crash_news
from tests.support.blocks import text
from tests.support.commands import launch, run
from tests.support.service import Message
from tests.support.waiting import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It crashes processes with signals.")

_WAITING = """
import sys
from pathlib import Path
from desktop_app.system.crashes import tracing_crashes
with tracing_crashes(Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""
_WINDOW = """
import ctypes, sys
from PySide6.QtWidgets import QLabel
from desktop_app.__main__ import main
from desktop_app.ui.wiring import event_loop

def look_then_crash(app, window):
    labels = window.banners.findChildren(QLabel)
    print(*(each.text() for each in labels if each.isVisibleTo(window)), flush=True)
    ctypes.string_at(0)

event_loop.run_windows = look_then_crash
main()
"""


@pytest.fixture(autouse=True)
def no_core_files():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_CORE)
    resource.setrlimit(resource.RLIMIT_CORE, (0, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_CORE, before)


def waiting_process(folder):
    command = [sys.executable, "-c", _WAITING, str(folder)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline()
    return process


@pytest.mark.anyio
async def test_a_crashed_command_leaves_a_private_trace_that_is_mentioned_once(home, connected, service):
    service.reply(Message([text("Slowly.")], hang_after=2))
    with launch("ask", "Is Zanzibar for sale?") as process:
        await until(lambda: service.accepted)
        process.send_signal(signal.SIGSEGV)
    first, second = run("list"), run("list")
    (trace,) = home.glob("crash-*.log")
    assert (first.returncode, str(trace) in first.stderr, "crashed" in second.stderr) == (0, True, False)
    content = trace.read_text()
    assert "Segmentation fault" in content
    assert "run_command" in content
    assert "Zanzibar" not in content
    assert service.key not in content
    assert (trace.stat().st_mode & 0o077, list(home.glob("*.trace"))) == (0, [])


def test_a_crashed_window_is_mentioned_in_the_next(home):
    command = [sys.executable, "-c", _WINDOW]
    first, second = (subprocess.run(command, capture_output=True, text=True, timeout=60) for _ in range(2))
    (trace,) = home.glob("crash-*.log")
    assert (first.returncode, first.stdout.strip()) == (-signal.SIGSEGV, "")
    assert str(trace) in second.stdout
    assert "look_then_crash" in trace.read_text()


def test_only_what_dead_processes_left_is_taken(home):
    with waiting_process(home) as living:
        for ending in (signal.SIGKILL, signal.SIGABRT, signal.SIGSEGV):
            with waiting_process(home) as process:
                process.send_signal(ending)
                process.wait()
        for path in home.iterdir():
            os.utime(path, (1e9, 1e9))
        assert "1 more" in take_crash_news(home)
        assert sorted(path.suffix for path in home.iterdir()) == [".log", ".log", ".trace"]
        assert take_crash_news(home) == ""
        living.send_signal(signal.SIGSEGV)
        living.wait()
    assert "crashed" in take_crash_news(home)


def test_a_clean_exit_leaves_nothing(home):
    with waiting_process(home):
        assert len(list(home.iterdir())) == 1
    assert not home.exists()


def test_a_folder_that_cannot_be_written_is_no_obstacle(home):
    home.write_text("A file, since permissions do not stop root.")
    with waiting_process(home / "data") as process:
        assert take_crash_news(home / "data") == ""
    assert process.returncode == 0
