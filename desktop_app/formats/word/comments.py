"""Comments in the margin, on each claim that its reader should look at."""

from collections.abc import Iterator

from desktop_app.formats import appendix
from desktop_app.formats.evidence import Evidence
from desktop_app.formats.report import Report, ReportSection
from desktop_app.formats.word.markup import Links, paragraph, plain_paragraph, run, styled
from desktop_app.model.checks import Decision, Reason
from desktop_app.model.ids import now
from desktop_app.model.standing import Standing
from desktop_app.text.markdown import tree
from desktop_app.text.plain import counted

_STYLE = "CommentText"


class Comments:
    """Collects the comments as the body reaches their claims."""

    def __init__(self) -> None:
        self.written: list[str] = []
        self.links = Links()
        self._waiting: dict[int, appendix.AppendixClaim] = {}
        self._date = f"{now():%Y-%m-%dT%H:%M:%SZ}"

    def expect(self, section: ReportSection) -> None:
        """Choose the claims of a text that get a comment."""
        accepted = {each.claim_id for each in section.unsourced if each.decision is Decision.ACCEPTED}
        self._waiting = {
            entry.claim_id: entry
            for entry in appendix.entries(section)
            if any(map(_needs_a_look, entry.cited)) or not (entry.cited or entry.claim_id in accepted)
        }

    def anchored(self, inlines: tree.Inlines, runs: list[str]) -> list[str]:
        """Put a comment's range around the `runs` of each waiting claim, one run for each of `inlines`.

        A claim that spans several paragraphs or cells has its comment in the one with its marker.
        """
        places: dict[int, list[int]] = {}
        for at, part in enumerate(inlines):
            if part.claim is not None and part.claim in self._waiting:
                places.setdefault(part.claim, []).append(at)
        runs = list(runs)
        for claim_id, own in places.items():
            if self._waiting[claim_id].cited and not any(isinstance(inlines[at], tree.Marker) for at in own):
                continue
            start, end = self._add("".join(self._paragraphs(self._waiting.pop(claim_id))))
            runs[own[0]] = start + runs[own[0]]
            runs[own[-1]] += end
        return runs

    def on_title(self, report: Report, runs: str) -> str:
        """Say on the title how many claims await their pages, or their lack of a comment would reassure."""
        count = sum(
            any(each.standing is Standing.PLAIN and not each.is_unresolved for each in cited)
            for _, section in report.sections()
            for cited in section.by_claim.values()
        )
        if not count:
            return runs
        claims = counted(count, "claim cites a page", "claims cite pages")
        start, end = self._add(paragraph(_STYLE, run(f"Not checked: {claims} that we have not downloaded.")))
        return start + runs + end

    def _add(self, paragraphs: str) -> tuple[str, str]:
        """Add a comment, and return what goes before and after the words that it is on."""
        name = f'w:id="{len(self.written)}"'
        by = f'w:author="Quotetrail" w:initials="Q" w:date="{self._date}"'
        self.written.append(f"<w:comment {name} {by}>{paragraphs}</w:comment>")
        reference = styled(f"<w:commentReference {name}/>", "CommentReference")
        return f"<w:commentRangeStart {name}/>", f"<w:commentRangeEnd {name}/>{reference}"

    def _paragraphs(self, entry: appendix.AppendixClaim) -> Iterator[str]:
        if entry.remarks:
            yield paragraph(_STYLE, run(" ".join(remark.text for remark in entry.remarks), rtl=False))
        told = (tuple(self._findings(each)) for each in entry.cited if _needs_a_look(each))
        for paragraphs in dict.fromkeys(told):
            yield from paragraphs

    def _findings(self, evidence: Evidence) -> Iterator[str]:
        doubts = [remark for remark in evidence.checks if remark.standing is Standing.DOUBTED]
        words = " ".join(remark.text for remark in doubts or evidence.checks)
        is_dead = evidence.finding.reason is Reason.GONE
        yield paragraph(_STYLE, run(f"Dead link. {words}" if is_dead else words, rtl=False))
        if evidence.page_wording:
            lead = (
                "On the page"
                if evidence.finding.conflicts or evidence.finding.passage
                else "Closest on the page"
            )
            yield plain_paragraph(_STYLE, f"{lead}: “{evidence.page_wording}”")
        if evidence.withheld:
            yield plain_paragraph(_STYLE, evidence.quotation)
        yield paragraph(_STYLE, self.links.address(evidence.link) or run(evidence.address))
        if evidence.provenance:
            live = (
                " The live page is gone, refused us, or no longer has these words."
                if _is_of_old_copy(evidence)
                else ""
            )
            yield paragraph(_STYLE, run(evidence.provenance.text + live))


def _is_of_old_copy(evidence: Evidence) -> bool:
    return evidence.copy is not None and evidence.copy.is_earlier


def _needs_a_look(evidence: Evidence) -> bool:
    """Say whether a citation is rejected or, if undecided, is not borne out by the live page."""
    if evidence.decision:
        return evidence.decision is Decision.REJECTED
    is_open = evidence.standing in (Standing.DOUBTED, Standing.UNCHECKED)
    return is_open or _is_of_old_copy(evidence) or evidence.is_unresolved
