"""Markdown with footnotes, written from the parse so that no text from outside turns into markup."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import structs

from desktop_app.formats import appendix
from desktop_app.formats.evidence import Evidence, claim_flag
from desktop_app.formats.footnotes import Footnote, Footnotes, footnoted
from desktop_app.formats.plain import bullets, hanging, quoted
from desktop_app.formats.report import Report, ReportSection, heading_level
from desktop_app.model.check_wording import Remark
from desktop_app.text.markdown import tree
from desktop_app.text.plain import one_line, printable

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$^]|&(?=#?\w+;)")
_LINE_OPENER = re.compile(r"^[ \t]*(\d+(?=[.)](?:\s|$))|(?=[-+=#:]))", re.MULTILINE)
_ALIGNMENTS = {"left": "---", "center": ":-:", "right": "--:"}


def markdown(report: Report) -> bytes:
    writer = _Writer()
    blocks = [_heading(1, _escape(report.title))]
    for level, heading, section in report.outline():
        blocks.append(_heading(level + 1, _escape(one_line(heading))) if heading else "")
        blocks += writer.section(section, level + bool(heading)) if section else []
    blocks += _appendix(report)
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _appendix(report: Report) -> Iterator[str]:
    for at, (heading, entries) in enumerate(appendix.parts(report)):
        if not at:
            yield from (_heading(2, appendix.TITLE), appendix.PREFACE)
        if heading:
            yield _heading(3, _escape(heading))
        yield "\n".join(_entry(number, entry) for number, entry in enumerate(entries, 1))


def _entry(number: int, entry: appendix.AppendixClaim) -> str:
    points = [
        [appendix.source_label(each), *appendix.quotations(each), _remarks(appendix.findings(each))]
        for each in entry.cited
    ]
    lines = [*map(" ".join, points), _remarks(entry.remarks)]
    return hanging(
        f"{number}. ", "\n".join([_line(entry.claim), *(f"- {_line(each)}" for each in lines if each)])
    )


def _remarks(remarks: Iterable[Remark]) -> str:
    return " ".join(remark.text for remark in remarks)


class _Writer:
    """Writes the nodes of a document as Markdown."""

    def __init__(self) -> None:
        self._uses: Counter[int] = Counter()
        self._wording = Footnotes()
        self._footnotes: list[str] = []
        self._by_claim: dict[int, tuple[Evidence, ...]] = {}
        self._heading_offset = 0

    def section(self, section: ReportSection, level: int) -> list[str]:
        self._by_claim, self._heading_offset = section.by_claim, section.heading_offset(level)
        self._footnotes = []
        return [
            f"*{_escape(section.byline)}*",
            f"> **{section.unfinished}.**" if section.unfinished else "",
            self._document(section.document),
            f"*{section.tally}*" if section.tally else "",
            *self._footnotes,
        ]

    def _document(self, document: tree.Document) -> str:
        return "\n\n".join(map(self._node, document))

    def _node(self, node: tree.Node) -> str:
        match node:
            case tree.Paragraph():
                return _LINE_OPENER.sub(r"\1\\", self._inlines(node.inlines).strip()).replace("\n", "\\\n")
            case tree.Heading():
                return _heading(
                    heading_level(node, self._heading_offset), one_line(self._inlines(node.inlines))
                )
            case tree.Code():
                code = printable("".join(each.text for each in node.inlines if isinstance(each, tree.Text)))
                fence = _fence(code, 3)
                markers = tuple(each for each in node.inlines if isinstance(each, tree.Marker))
                language = node.language if re.fullmatch(r"[\w+#-]+", node.language) else ""
                return f"{fence}{language}\n{code.rstrip()}\n{fence}\n\n{self._inlines(markers)}".rstrip()
            case tree.Quote():
                return quoted(self._document(node.children))
            case tree.Listing():
                return "\n".join(map(hanging, bullets(node), map(self._document, node.items)))
            case tree.Table():
                header, *rows = ([self._cell(cell) for cell in row] for row in node.rows)
                rule = [_ALIGNMENTS[alignment] for alignment in node.alignments]
                return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
            case tree.Rule():
                return "***"

    def _cell(self, inlines: tree.Inlines) -> str:
        # Only in code and addresses is a bar not escaped already.
        return re.sub(r"(?<!\\)\|", r"\\|", self._inlines(inlines)).replace("\n", "<br>")

    def _inlines(self, inlines: tree.Inlines) -> str:
        runs = _joined(inlines)
        written = ""
        for at, run in enumerate(runs):
            if isinstance(run, tree.Marker):
                written += self._marker(self._by_claim[run.claim])
                continue
            following = runs[at + 1] if at + 1 < len(runs) else None
            text = _styled(run, written[-1:], following)
            if written.endswith("]") and text.startswith(("(", ":")):  # Or a marker would become a link.
                text = f"\\{text}"
            if written.endswith("!") and text.startswith("["):  # Or a link would become an image.
                written = written[:-1] + "\\!"
            written += text
        return written

    def _marker(self, cited: tuple[Evidence, ...]) -> str:
        flag = claim_flag(cited)
        return "".join(map(self._add_footnote, footnoted(cited))) + (f" \\[{flag}\\]" if flag else "")

    def _add_footnote(self, evidence: Evidence) -> str:
        # Each marker has a footnote of its own, so a source's second marker is [^1-2].
        self._uses[evidence.number] += 1
        use = self._uses[evidence.number]
        label = f"[^{evidence.number}{f'-{use}' if use > 1 else ''}]"
        self._footnotes.append(f"{label}: {_footnote(self._wording.next(evidence))}")
        return label


def _joined(inlines: tree.Inlines) -> list[tree.Text | tree.Marker]:
    """Return neighbours that look alike as one run, since `**a****b**` is not bold."""
    runs: list[tree.Text | tree.Marker] = []
    for look, group in groupby(inlines, key=_look):
        if isinstance(look, tree.Text):
            text = "".join(each.text for each in group if isinstance(each, tree.Text))
            runs.append(structs.replace(look, text=printable(text)))
        else:
            runs.append(look)
    return runs


def _look(inline: tree.Text | tree.Marker) -> tree.Text | tree.Marker:
    return (
        structs.replace(inline, text="", claim=None, corrected=False)
        if isinstance(inline, tree.Text)
        else inline
    )


def _styled(run: tree.Text, before: str, following: tree.Text | tree.Marker | None) -> str:
    core = run.text.strip()
    if not core:
        return run.text
    lead, _, trail = run.text.partition(core)
    text = _code_span(core) if run.code else _escape(core)
    if run.link:
        text = f"[{text}]({_destination(run.link)})"
    # Markdown's own signs fail beside a letter, as in US**$2.10**, and beside other signs. Tags never do.
    after = trail or (following.text[:1] if isinstance(following, tree.Text) else "")
    crowded = any(side.isalnum() or side in ("*", "~") for side in (lead or before, after))
    for wanted, sign, tag in ((run.struck, "~~", "del"), (run.italic, "*", "em"), (run.bold, "**", "strong")):
        if wanted:
            text = f"<{tag}>{text}</{tag}>" if crowded or "\n" in core else f"{sign}{text}{sign}"
    return lead + text + trail


def _footnote(note: Footnote) -> str:
    parts = [_line(note.name), _destination(note.link) if note.link else "", _escape(note.access)]
    return " ".join(filter(None, parts))


def _line(text: str) -> str:
    """Escape text that opens a line."""
    return _LINE_OPENER.sub(r"\1\\", _escape(" ".join(text.split())))


def _heading(level: int, text: str) -> str:
    return "#" * level + " " + re.sub("#$", r"\\#", text)


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _destination(link: str) -> str:
    return f"<{printable(link)}>"


def _code_span(code: str) -> str:
    fence, pad = _fence(code, 1), " " if "`" in code else ""
    return f"{fence}{pad}{one_line(code)}{pad}{fence}"


def _fence(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", code))])
