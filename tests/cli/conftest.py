import io
import subprocess

import pytest

from desktop_app.cli.main import run_command


@pytest.fixture
def quotetrail(connected, capsys, monkeypatch, tmp_path):
    """Runs a command in this process, which is quicker than starting one."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        try:
            status = run_command(arguments)
        except SystemExit as leaving:
            status = leaving.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run
