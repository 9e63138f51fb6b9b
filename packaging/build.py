"""Freeze Quotetrail into `dist/quotetrail/`, try it, and on Debian or Ubuntu make a .deb of it."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import system_packages
from deb import NOTICES, build_deb
from environment import ROOT, Environment
from trial import try_program

BUILD, DIST = ROOT / "build", ROOT / "dist"


def freeze() -> Path:
    # Not the developer's environment, whose extra packages would be frozen wherever one is optional.
    clean = Environment(BUILD / "environment")
    clean.install("--quiet", f"{ROOT}[package]")
    spec, folder = ROOT / "packaging/quotetrail.spec", DIST / "quotetrail"
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={BUILD}"]
    subprocess.check_call([clean.program("pyinstaller"), *options, spec], cwd=BUILD)
    subprocess.check_call([clean.python, ROOT / "packaging/notices.py", folder / NOTICES], cwd=BUILD)
    if sys.platform == "darwin":
        shutil.copy(folder / NOTICES, DIST)
    return folder


def main() -> int:
    tools = {"objdump": "binutils"} if sys.platform == "linux" else {}
    if makes_deb := bool(shutil.which("dpkg-deb")):
        tools["dpkg-shlibdeps"] = "dpkg-dev"
    missing = [package for tool, package in tools.items() if not shutil.which(tool)]
    libraries = system_packages.WINDOW_LIBRARIES | system_packages.WAYLAND_LIBRARIES
    system_packages.install(missing + system_packages.missing_for_qt(libraries))
    folder = freeze()
    try_program(folder / "quotetrail")
    print(folder)
    if makes_deb:
        print(build_deb(folder, runpy.run_path(str(ROOT / "desktop_app/__init__.py"))["__version__"], DIST))
    return 0


if __name__ == "__main__":
    sys.exit(main())
