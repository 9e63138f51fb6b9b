"""What the app needs from a Linux system, and getting it on Debian or Ubuntu."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# Debian's package for each library that Qt loads.
QT_LIBRARIES = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WINDOW_LIBRARIES = {
    **QT_LIBRARIES,
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
FONT_PACKAGE = "fonts-dejavu-core"


def missing_for_qt(libraries: dict[str, str]) -> list[str]:
    if sys.platform != "linux":
        return []
    missing = [package for library, package in libraries.items() if not _loads(library)]
    has_font = any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]"))
    return missing if has_font else [*missing, FONT_PACKAGE]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install(packages: list[str]) -> None:
    """Install as root or after asking. Otherwise exit, with the command to run."""
    if not packages:
        return
    needed = f"Quotetrail needs these system packages: {' '.join(packages)}"
    if not shutil.which("apt-get"):
        sys.exit(f"{needed}\nThose are Debian's names. Install your system's equivalents, then try again.")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    update = [*sudo, "apt-get", "update", "-q"]
    add = [*sudo, "apt-get", "install", "-qy", "--no-install-recommends", *packages]
    by_hand = f"Run this, then try again:\n\n    {shlex.join(update)} && {shlex.join(add)}\n"
    print(needed, file=sys.stderr)
    if sudo and not (shutil.which("sudo") and _agrees("Install them now with sudo?")):
        sys.exit(by_hand)
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    # One unreachable source fails the update, and need not fail the install.
    subprocess.call(update, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=quiet)
    if subprocess.call(add, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=quiet):
        sys.exit(f"They could not be installed. {by_hand}")


def _agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


if __name__ == "__main__":
    install(sys.argv[1:])
