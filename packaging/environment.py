"""A virtual environment, made with the standard library and pip alone."""

import hashlib
import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

import system_packages

ROOT = Path(__file__).resolve().parent.parent


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = self.program("python")

    def program(self, name: str) -> Path:
        return self.folder / "Scripts" / f"{name}.exe" if os.name == "nt" else self.folder / "bin" / name

    def create(self) -> None:
        """Make it, or finish one that was interrupted or made without pip."""
        if self.python.exists() and self.program("pip3").exists():
            return
        if importlib.util.find_spec("ensurepip") is None:  # Debian ships it apart from Python.
            system_packages.install([f"python3.{sys.version_info.minor}-venv"])
        print(f"Making a virtual environment in {self.folder}", file=sys.stderr)
        # A Python that has since been removed leaves dead links behind.
        for link in self.python.parent.glob("python*"):
            if not link.exists():
                link.unlink()
        venv.create(self.folder, with_pip=True, symlinks=os.name != "nt")

    def install(self, *arguments: str) -> None:
        self.create()
        command = [str(self.python), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
        # Standard input and output belong to the command that runs afterwards.
        if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
            sys.exit("The Python packages could not be installed. The reason is in pip's output above.")

    def install_checkout(self, *extras: str) -> None:
        """Install the checkout as editable, unless that was done for this `pyproject.toml` already."""
        project = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
        stamp = self.folder / "quotetrail-installed"
        done = set(stamp.read_text().split()) if stamp.exists() and self.python.exists() else set()
        wanted = {project, *extras}
        if not wanted <= done:
            self.install("--editable", f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT))
            stamp.write_text(" ".join(wanted | done if project in done else wanted))
