"""Try an installed Quotetrail, from where nothing of the checkout can be found.

python packaging/trial.py PROGRAM

It asks the demo a question, audits the demo's report, and has the browser capture a page on this machine.
Between them, these load the bundled files, the worker process and Playwright's driver.
"""

import json
import os
import runpy
import subprocess
import sys
import tempfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from environment import ROOT

_HOST = "127.0.0.1"
_QUOTE = "The harbour handled 412 ships in March."
_PAGE = f"""<!doctype html><title>Harbour</title><p id="text"></p>
<script>document.getElementById("text").append([...{_QUOTE[::-1]!r}].reverse().join(""))</script>"""
"""The quote is written backwards, so that only a browser can find it."""


class _ScriptedPage(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(_PAGE.encode())

    def log_message(self, *_: object) -> None:
        """Keep quiet."""


def try_program(program: Path) -> None:
    """Run each trial, and exit at the first that fails."""
    with tempfile.TemporaryDirectory() as scratch:
        for trial in (_ask, _audit, _capture):
            print(trial(program.absolute(), Path(scratch)), file=sys.stderr)


def _ask(program: Path, folder: Path) -> str:
    (turn,) = _run(program, folder, "ask", "--demo")["turns"]
    if not any(citation["verdict"] == "found" for citation in turn["citations"]):
        sys.exit("The demo found none of its quotes.")
    return "The demo answers, and finds its quotes."


def _audit(program: Path, folder: Path) -> str:
    memo = _run(program, folder, "audit", "--demo", "--output", "audited.docx")
    if not any(citation["support"] == "differs" for citation in memo["citations"]):
        sys.exit("The audit found no flaw in the demo's report.")
    if not zipfile.is_zipfile(folder / "audited.docx"):
        sys.exit("The audit wrote no Word file.")
    return "An audit finds the flaws, and writes a Word file."


def _capture(program: Path, folder: Path) -> str:
    if not runpy.run_path(str(ROOT / "desktop_app/evidence/browser/installed.py"))["find_browser"]():
        return "No browser is installed, so a capture was not tried."
    with ThreadingHTTPServer((_HOST, 0), _ScriptedPage) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (folder / "quotes.csv").write_text(f"source,quote\nhttp://{_HOST}:{server.server_port}/,{_QUOTE}\n")
        row = _run(program, folder, "check", "quotes.csv", "--capture", "--browser")
        server.shutdown()
    if (row["verdict"], row["origin"]) != ("found", "browser"):
        sys.exit(f"The browser did not capture the page: {row}")
    return "The browser captures a page that needs scripts."


def _run(program: Path, folder: Path, *arguments: str) -> Any:
    """Run a command with a library of its own, and return the JSON that it prints."""
    variables = {"QUOTETRAIL_HOME": str(folder / "home"), "QUOTETRAIL_TRUSTED_HOSTS": _HOST, "PYTHONPATH": ""}
    done = subprocess.run(
        [program, *arguments, "--json"], cwd=folder, env=os.environ | variables, capture_output=True
    )
    if done.returncode:
        sys.exit(f"`quotetrail {' '.join(arguments)}` failed:\n{done.stderr.decode(errors='replace')}")
    return json.loads(done.stdout)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try_program(Path(sys.argv[1]))
