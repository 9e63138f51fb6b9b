"""Set up whatever is missing, then run Quotetrail or its checks.

python packaging/bootstrap.py run [ARGUMENTS]    the window, or any `quotetrail` command
python packaging/bootstrap.py test [ARGUMENTS]   the tests; arguments go to pytest
python packaging/bootstrap.py lint               ruff, mypy and import-linter
python packaging/bootstrap.py wheel              build the wheel and try it in a clean environment
"""

import sys

# Before the other imports, which an old Python could not read. The upper limit is qasync's.
if not (3, 11) <= sys.version_info[:2] < (3, 15):
    sys.exit("Quotetrail needs Python 3.11 to 3.14, and this is " + sys.version.split()[0] + ".")

import os
import subprocess
import tempfile
from pathlib import Path

import system_packages
from environment import ROOT, Environment
from trial import try_program

VENV = Environment(ROOT / ".venv")
NO_DISPLAY = """There is no display, so the window cannot open. The commands work without one:

    python packaging/bootstrap.py run ask --demo
    python packaging/bootstrap.py run ask "Your question"
"""


def run(arguments: list[str]) -> int:
    if arguments in ([], ["demo"]):
        displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        if sys.platform == "linux" and not any(map(os.environ.get, displays)):
            sys.exit(NO_DISPLAY)
        _need(system_packages.WINDOW_LIBRARIES)
    elif any(argument.lower().endswith(".pdf") for argument in arguments) and arguments[0] == "export":
        _need(system_packages.QT_LIBRARIES)
    VENV.install_checkout()
    command = [str(VENV.program("quotetrail")), *arguments]
    if os.name == "posix":
        os.execv(command[0], command)  # So that Ctrl+C and other signals reach the app alone.
    return subprocess.call(command)


def test(arguments: list[str]) -> int:
    _need(system_packages.QT_LIBRARIES)
    VENV.install_checkout("test")
    in_parallel = ["--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal"]
    return _module("pytest", *(arguments or in_parallel))


def lint() -> int:
    VENV.install_checkout("lint")
    statuses = [
        _module("ruff", "check", "."),
        _module("ruff", "format", "--check", "."),
        _module("mypy"),
        subprocess.call([VENV.program("lint-imports")], cwd=ROOT),
    ]
    return int(any(statuses))


def wheel() -> int:
    VENV.create()
    with tempfile.TemporaryDirectory() as scratch:
        if status := _module("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, "."):
            return status
        clean = Environment(Path(scratch, "environment"))
        clean.install("--quiet", "--no-compile", *map(str, Path(scratch).glob("*.whl")))
        try_program(clean.program("quotetrail"))
    return 0


def _need(libraries: dict[str, str]) -> None:
    system_packages.install(system_packages.missing_for_qt(libraries))


def _module(*arguments: str) -> int:
    return subprocess.call([VENV.python, "-m", *arguments], cwd=ROOT)


def main() -> int:
    command, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    if command in ("run", "test"):
        return run(arguments) if command == "run" else test(arguments)
    if command in ("lint", "wheel") and not arguments:
        return lint() if command == "lint" else wheel()
    print(__doc__, file=sys.stderr)
    return 0 if command in ("-h", "--help") else 2


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
