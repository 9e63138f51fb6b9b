"""`export`'s options for documents."""

import io
from pathlib import Path

import docx
import pytest
from msgspec.structs import replace

from desktop_app.system.settings import SettingsFile
from tests.formats.readers import everything_in, members

REPORT = "# Harbour\n\nVolume rose 8% in 2026.【5†L1-L2】\n\nThe harbour employs 412 people.\n"


@pytest.fixture
def audited(quotetrail):
    Path("report.md").write_text(REPORT, encoding="utf-8")
    assert quotetrail("audit", "report.md", "--no-capture", "-o", "audit.docx").returncode == 0
    return quotetrail("list").stdout.split()[0]


def letterhead(name):
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = name
    document.save(f"{name}.docx")
    return str(Path(f"{name}.docx").absolute())


def test_an_audit_comes_back_with_comments_unless_told_otherwise(quotetrail, audited):
    assert len(docx.Document("audit.docx").comments) == 2
    outcome = quotetrail("export", audited, "-o", "clean.docx", "--no-comments", "--no-evidence")
    assert (outcome.returncode, outcome.stdout) == (0, "")
    assert "Before it goes out: this memo has 1 unsourced statement." in outcome.stderr
    clean = Path("clean.docx").read_bytes()
    assert ("word/comments.xml" in members(clean), "Appendix" in everything_in(clean)) == (False, False)


def test_the_option_outranks_the_template_in_settings(quotetrail, audited, home):
    settings = SettingsFile(home)
    settings.save(replace(settings.current, word_template=letterhead("Usual")))

    def footer(*options):
        assert quotetrail("export", audited, "-o", "out.docx", "--force", *options).returncode == 0
        return docx.Document(io.BytesIO(Path("out.docx").read_bytes())).sections[0].footer.paragraphs[0].text

    assert [footer(), footer("--template", letterhead("Other")), footer("--no-template")] == [
        "Usual",
        "Other",
        "",
    ]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (("out.docx", "--template", "report.md"), "report.md cannot be used as the Word template"),
        (("out.pdf", "--comments"), "for a Word file"),
        (("out.csv", "--no-evidence"), "for a document"),
        (("out.md", "--no-evidence", "--with-notes"), "Notes stand in the evidence appendix"),
    ],
)
def test_an_option_that_cannot_be_followed_writes_nothing(quotetrail, audited, options, problem):
    outcome = quotetrail("export", audited, "-o", *options)
    assert (outcome.returncode, problem in outcome.stderr, Path(options[0]).exists()) == (2, True, False)
