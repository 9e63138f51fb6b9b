"""The commands as real processes."""

import json
import subprocess
import sys

QUOTETRAIL = [sys.executable, "-m", "desktop_app"]


def run(*arguments, through=(), **options):
    command = [*through, *QUOTETRAIL, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, **options)


def launch(*arguments):
    command = [*QUOTETRAIL, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")


def json_of(outcome):
    assert outcome.returncode == 0, outcome.stderr
    return json.loads(outcome.stdout)
