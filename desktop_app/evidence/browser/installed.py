"""Finds the browser that the user has installed, which their own updates keep safe."""

import os
import shutil
from pathlib import Path

_COMMANDS = (
    *("google-chrome", "google-chrome-stable", "microsoft-edge", "microsoft-edge-stable"),
    *("chromium", "chromium-browser"),
)
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")


def find_browser() -> str | None:
    """Return the path of the program. `QUOTETRAIL_BROWSER` names one that is somewhere else."""
    if named := os.environ.get("QUOTETRAIL_BROWSER"):
        return shutil.which(named)
    roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    on_windows = [str(Path(root, program)) for root in roots for program in _ON_WINDOWS]
    on_macos = [
        str(Path(folder, f"{name}.app/Contents/MacOS/{name}").expanduser())
        for folder in ("/Applications", "~/Applications")
        for name in _ON_MACOS
    ]
    return next(filter(None, map(shutil.which, (*_COMMANDS, *on_windows, *on_macos))), None)
