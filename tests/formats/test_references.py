import json

import rispy

from tests.formats.readers import needs_pandoc, pandoc_html
from tests.formats.samples import REPORT, REPORT_TITLE, exported, harbour, whole


def test_ris_has_each_source_once_and_no_publication_date():
    first, *others = rispy.loads(exported(".ris", whole(harbour(), harbour())).decode())
    assert len(others) == 2
    notes = first.pop("notes")
    assert first == {
        "type_of_reference": "ELEC",
        "title": REPORT_TITLE,
        "secondary_title": "harbour.example",
        "urls": [REPORT],
        "access_date": "2027/01/02",
    }
    assert notes[0].startswith("Page age: about 4 Mar 2026.")


def test_csl_keeps_the_numbers_and_has_no_publication_date():
    items = json.loads(exported(".json", whole(harbour())))
    assert [item["citation-number"] for item in items] == [1, 2, 3]
    assert (items[0]["URL"], items[0]["accessed"]) == (REPORT, {"date-parts": [[2027, 1, 2]]})
    assert not any("issued" in item for item in items)


@needs_pandoc
def test_pandoc_makes_a_bibliography_of_it():
    html = pandoc_html(exported(".json", whole(harbour())), "csljson", "--citeproc")
    assert html.count('class="csl-entry"') == 3
    assert "n.d." in html
