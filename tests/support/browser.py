"""A real browser for the few tests that ask for one. Every other test finds none installed."""

import os
import shutil
import subprocess

import psutil
import pytest

from tests.support.pages import html_page


@pytest.fixture
def chromium(home, monkeypatch):
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("Chromium is not installed")
    monkeypatch.setenv("QUOTETRAIL_BROWSER", program)
    return program


@pytest.fixture
def screen(monkeypatch):
    """A screen on which the browser can open its window."""
    if shutil.which("Xvfb") is None:
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()


def scripted(script, *blocks):
    """A page on which `say(words)` adds a paragraph."""
    say = "const say = words => document.body.appendChild(document.createElement('p')).append(words);"
    return html_page(*blocks, f"<script>{say}{script}</script>")


def browser_processes(pid=None):
    """The browser's processes under ours, and Playwright's driver."""
    found = []
    for child in psutil.Process(pid or os.getpid()).children(recursive=True):
        try:
            if any(name in " ".join(child.cmdline()) for name in ("chromium", "playwright")):
                found.append(child)
        except psutil.Error:
            continue
    return found


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
