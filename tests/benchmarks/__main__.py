"""Runs every benchmark, or those that are named, each in a process of its own.

`headline` names a choice of them that takes about five minutes.
"""

import compileall
import subprocess
import sys
from pathlib import Path

import desktop_app

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))
HEADLINE = ("start --quick", "window --quick", "commands --quick", "features 1", "openings 1")


def main():
    compileall.compile_dir(Path(desktop_app.__file__).parent, quiet=1)  # As an installation does.
    chosen, failed = sys.argv[1:] or NAMES, False
    for name, *arguments in map(str.split, HEADLINE if chosen == ["headline"] else chosen):
        print(f"\n## {name}", flush=True)
        command = [sys.executable, "-u", "-m", f"tests.benchmarks.{name}", *arguments]
        failed |= subprocess.run(command, check=False).returncode != 0
    return failed


if __name__ == "__main__":
    sys.exit(main())
