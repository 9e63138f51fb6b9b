"""Other people's readers, to see what our files really hold."""

import io
import shutil
import subprocess
import zipfile

import pytest
from lxml import etree

WORD = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
needs_pandoc = pytest.mark.skipif(shutil.which("pandoc") is None, reason="pandoc is not installed")


def members(body):
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything_in(body):
    """All the text of a file, unpacked if it is a zip file."""
    return (b"\n".join(members(body).values()) if body.startswith(b"PK") else body).decode()


def word_part(body, name):
    return etree.fromstring(members(body)[f"word/{name}.xml"])


def footnotes(body):
    notes = word_part(body, "footnotes").xpath("w:footnote[not(@w:type)]", namespaces=WORD)
    return ["".join(note.itertext()).strip() for note in notes]


def pandoc_html(body, reader, *options):
    command = ["pandoc", "--from", reader, "--to", "html", "--wrap", "none", *options]
    return subprocess.run(command, input=body, capture_output=True, check=True).stdout.decode()
