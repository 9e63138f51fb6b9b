"""What a project's export holds, what it withholds, and what a kill takes from a memo."""

import re
import subprocess
import sys
import time

import pytest

from desktop_app.evidence.content_types import local_file
from desktop_app.evidence.reading import read_page
from desktop_app.formats.export import FORMATS, Selection
from desktop_app.model.conversation import Conversation
from desktop_app.research.sharing.sharing import whole
from desktop_app.text.markdown.outline import outline_text
from tests.formats.readers import everything_in
from tests.support.memos import FILLER, STAFF, checked_answer, citing, memo_of, retyped
from tests.support.research import ask, opened

pytestmark = pytest.mark.anyio

TYPIST = """
import asyncio, sys, time
from pathlib import Path
from desktop_app.text.markdown.tree import Paragraph, Text
from tests.support.research import opened

async def type_for_ever():
    async with opened(Path(sys.argv[1])) as research:
        memo = await research.memos.open(sys.argv[2])
        body = memo.body
        while True:
            research.memos.edit(memo, (*body, Paragraph((Text(f"typed at {time.time()}"),))))
            print(flush=True)
            await asyncio.sleep(0.02)

asyncio.run(type_for_ever())
"""


def words_in(path):
    if path.suffix == ".pdf":
        return read_page(local_file(path.name, path.read_bytes())).page.text
    return everything_in(path.read_bytes())


async def test_a_project_exports_its_memos_as_last_typed(research, service, site, tmp_path):
    project = await research.projects.find_or_make("Ports")
    answer = await checked_answer(research, service, site, project.id)
    memo = (await memo_of(research, answer, project.id)).memo
    research.memos.edit(memo, retyped(memo.body, "Oslo", "Tromso"))
    selection = Selection(project.name, await research.sharing.project_parts(project.id))
    for suffix in (".md", ".docx", ".html", ".zip"):
        await research.sharing.export(selection, path := tmp_path / f"ports{suffix}", overwrite=False)
        written = everything_in(path.read_bytes())
        assert all(words in written for words in ("Harbour memo", "Tromso has 12", "Oslo has 12")), suffix
    async with opened(tmp_path / "elsewhere") as other:
        assert [each.id for each in await other.sharing.import_bundle(path)] == [
            answer.conversation.id,
            memo.id,
        ]
    assert await research.sharing.left_out_of(project.id) == ""


async def test_no_default_export_holds_a_file_that_was_sent_as_passages(research, service, tmp_path, app):
    project = await research.projects.find_or_make("Ports")
    cited = f"{STAFF[:-1]}, says qzxboard."
    (file := tmp_path / "minutes.txt").write_text(
        f"{FILLER}\n\nIt met at qzxbefore. {cited} So says qzxafter."
    )
    await research.projects.add_file(project.id, file)
    service.responder = citing(cited, "It employs 430 people.")
    conversation = Conversation(project_id=project.id)
    _, turn = await ask(research, conversation, "Staff?", search=False, from_sources=True)
    assert (turn.has_files, turn.attachments) == (True, ())
    await memo_of(research, whole(conversation).texts[0], project.id)
    parts = await research.sharing.project_parts(project.id)
    for at, chosen in enumerate([parts, parts[:1], parts[1:]]):
        for suffix in FORMATS:
            path = tmp_path / f"{at}{suffix}"
            await research.sharing.export(Selection("Ports", chosen), path, overwrite=False)
            assert not re.search("qzx|340 people", words_in(path)), path.name
    await research.sharing.export(Selection("Ports", parts[1:], with_attachments=True), path, overwrite=True)
    assert "qzxboard" in everything_in(path.read_bytes())


async def test_a_kill_in_mid_edit_loses_at_most_a_second(research, service, site, home):
    text = await memo_of(research, await checked_answer(research, service, site))
    with subprocess.Popen([sys.executable, "-c", TYPIST, home, text.id], stdout=subprocess.PIPE) as typist:
        for _ in range(80):  # Keystrokes, with no pause between them.
            typist.stdout.readline()
        killed_at = time.time()
        typist.kill()
    async with opened(home) as after:
        memo = await after.memos.open(text.id)
    assert memo.body[:-1] == text.memo.body
    assert killed_at - float(re.search(r"typed at ([\d.]+)", outline_text(memo.body))[1]) <= 1
