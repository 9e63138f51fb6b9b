"""What changed between two answers, for the terminal and as JSON."""

from desktop_app.cli.as_json import Json, finding_json
from desktop_app.model.check_wording import recheck_remark
from desktop_app.model.comparison import Comparison
from desktop_app.model.quotes import display_quote
from desktop_app.model.sources import Source
from desktop_app.text.changes.redline import as_plain_text, is_edited
from desktop_app.text.plain import one_line


def changes_lines(comparison: Comparison) -> list[str]:
    lines = [f"  {each}\n      {each.context}" for each in (*comparison.words, *comparison.figures)]
    for label, sources in (("New source", comparison.new_sources), ("Source gone", comparison.gone_sources)):
        lines += [f"  {label}: {each.title} {one_line(each.url or '')}".rstrip() for each in sources]
    lines += [
        f"  Old quote from {each.citation.source.site}: “{display_quote(each.citation.quote)}”\n"
        f"      {recheck_remark(each.recheck).text}"
        for each in comparison.lost_quotes
    ]
    edited = [f"  {as_plain_text(row)}" for row in comparison.redline if is_edited(row)]
    return [*lines, "\nRedline", *edited] if edited else lines


def changes_json(comparison: Comparison | None) -> Json | None:
    def source(each: Source) -> Json:
        return {"url": each.url, "title": each.title}

    if comparison is None:
        return None
    return {
        "figures": [
            {"before": each.before, "after": each.after, "context": each.context}
            for each in comparison.figures
        ],
        "words": [
            {"kind": each.kind, "before": each.before, "after": each.after, "context": each.context}
            for each in comparison.words
        ],
        "redline": [[{"edit": each.edit, "text": each.text} for each in row] for row in comparison.redline],
        "summary": comparison.summary(),
        "new_sources": list(map(source, comparison.new_sources)),
        "gone_sources": list(map(source, comparison.gone_sources)),
        "lost_quotes": [
            source(each.citation.source) | {"quote": each.citation.quote} | finding_json(each.recheck.finding)
            for each in comparison.lost_quotes
        ],
        "unchecked_quotes": comparison.unchecked_quotes,
    }
