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


def sign_in_wall(site, path, words):
    """Serve `words` only to a visitor with the cookie that `/login` sets. Return the page's address.

    The wall plays the user too: it signs in as soon as `/user-acts` exists. The page asks for `/shown`.
    """
    site.add("/login", status=302, headers={"Set-Cookie": "session=hunter2; HttpOnly", "Location": path})
    acting = "setInterval(async () => { if ((await fetch('/user-acts')).ok) location = '/login' }, 200)"
    url = site.add(path, scripted(acting, "Sign in to continue reading."))
    site.add(path, html_page(words, "<img src=/shown>"), cookie="session=hunter2")
    return url
