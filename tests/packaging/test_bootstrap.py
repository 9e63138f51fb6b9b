import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="about Linux systems")


def bootstrap(*arguments):
    command = [sys.executable, PACKAGING / "bootstrap.py", *arguments]
    return subprocess.run(command, env={}, capture_output=True, text=True)


@pytest.fixture
def apt_calls(tmp_path, monkeypatch):
    """Leaves on the path only an `apt-get` that notes its arguments."""
    calls = tmp_path / "calls"
    program = tmp_path / "apt-get"
    program.write_text(f'#!/bin/sh\necho "$*" >> "{calls}"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    return calls


def test_without_a_display_run_points_to_ask():
    done = bootstrap("run")
    assert done.returncode == 1
    assert "no display" in done.stderr
    assert "run ask" in done.stderr


def test_an_unknown_command_gets_the_usage():
    done = bootstrap("start")
    assert done.returncode == 2
    assert "bootstrap.py run" in done.stderr


def test_the_python_versions_are_those_of_the_project():
    project = tomllib.loads((PACKAGING.parent / "pyproject.toml").read_text())["project"]
    oldest, too_new = (
        limit.lstrip("<>=").replace(".", ", ") for limit in project["requires-python"].split(",")
    )
    assert f"({oldest}) <= sys.version_info[:2] < ({too_new})" in (PACKAGING / "bootstrap.py").read_text()


def test_only_absent_libraries_are_missing():
    from system_packages import missing_for_qt

    assert missing_for_qt({"libc.so.6": "libc6", "libabsent.so.1": "libabsent1"}) == ["libabsent1"]


def test_root_installs_at_once(apt_calls, monkeypatch):
    from system_packages import install

    monkeypatch.setattr(os, "geteuid", lambda: 0)
    install(["libegl1"])
    assert apt_calls.read_text().splitlines() == ["update -q", "install -qy --no-install-recommends libegl1"]


def test_a_user_who_cannot_be_asked_gets_the_exact_command(apt_calls, monkeypatch):
    from system_packages import install

    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match="sudo apt-get install -qy --no-install-recommends libegl1"):
        install(["libegl1"])
    assert not apt_calls.exists()
