"""Runs every benchmark, or those that are named, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))


def main():
    failed = False
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}", flush=True)
        failed |= (
            subprocess.run([sys.executable, "-u", "-m", f"tests.benchmarks.{name}"], check=False).returncode
            != 0
        )
    return failed


if __name__ == "__main__":
    sys.exit(main())
