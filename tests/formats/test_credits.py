import json

import pytest
import rispy
from msgspec.structs import replace

from desktop_app.model.pages.publication import Publication
from tests.formats.samples import exported, harbour, whole


def credited(stated):
    conversation = harbour()
    for turn in conversation.turns.values():
        for key, check in turn.checks.items():
            turn.checks[key] = replace(check, finding=replace(check.finding, publication=stated))
    return whole(conversation)


STATED = Publication("Harbour Post", ("Quill, Ada", "Markets desk"), (2026, 3, 2))


def test_reference_managers_get_each_field():
    record = rispy.loads(exported(".ris", credited(STATED)).decode())[0]
    assert [record[key] for key in ("authors", "publisher", "year", "date")] == [
        ["Quill, Ada", "Markets desk"],
        "Harbour Post",
        "2026",
        "2026/03/02",
    ]
    item = json.loads(exported(".json", credited(STATED)))[0]
    assert item["author"] == [{"literal": "Quill, Ada"}, {"literal": "Markets desk"}]
    assert (item["publisher"], item["issued"]) == ("Harbour Post", {"date-parts": [[2026, 3, 2]]})


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_a_footnote_credits_the_page_and_keeps_its_words_as_text(suffix):
    written = exported(suffix, credited(STATED)).decode()
    assert "Harbour Post" in written
    assert "2 Mar 2026" in written
    assert "<img src=x>" not in exported(suffix, credited(Publication("<img src=x>"))).decode().replace(
        "\\<", ""
    )
