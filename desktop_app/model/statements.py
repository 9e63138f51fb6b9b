"""Reads a cited text into its document and its claims, each with its whole statement.

A reader is kept with its holder. It parses only what a stream has added, and reads again only the runs that
have changed, so asking for the claims is cheap at any time.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from desktop_app.model.changes import changed_keys
from desktop_app.model.checks import Review
from desktop_app.model.claims import Claim
from desktop_app.text.markdown.marking import marked
from desktop_app.text.markdown.parse import StreamParser
from desktop_app.text.markdown.piece import Piece
from desktop_app.text.markdown.source import with_bold_closed
from desktop_app.text.markdown.statements import (
    Row,
    RunContext,
    Share,
    labelled,
    map_cells,
    map_runs,
    shares_of,
)
from desktop_app.text.markdown.tree import Document, Inlines
from desktop_app.text.plain import one_line

_FIRST_UNSOURCED_ID = 2**30
"""Above the id of any cited claim. The highest id still fits the 32 bits of a Qt signal."""

_Run = tuple[Inlines, RunContext]
_Owned = tuple[Inlines, list[tuple[Share, int]]]
"""A run as it was parsed, and each of its shares with the id of its claim."""


class Statements(Struct, frozen=True):
    """A text as it is shown and exported."""

    document: Document
    claims: dict[int, Claim]
    """In reading order, those with no source among them."""
    unfinished: frozenset[int]
    """The claims whose sentence may still grow."""


class AnswerParser:
    """Keeps the parse of one answer up to date."""

    def __init__(self) -> None:
        self._parser = StreamParser()
        self._seen: tuple[Sequence[Piece], bool] = ((), False)
        self._document: Document = ()

    def parse(self, pieces: Sequence[Piece], is_arriving: bool) -> Document:
        if (pieces, is_arriving) != self._seen:
            self._document = self._parser.parse(with_bold_closed(pieces) if is_arriving else pieces)
            self._seen = pieces, is_arriving
        return self._document


class _Reading(Struct):
    """What was made of one run."""

    shares: list[tuple[Share, int]]
    owned: list[tuple[Share, int]]
    """Those of the shares that `shown` marks, each with an id that no other claim has."""
    shown: Inlines

    @classmethod
    def of(cls, run: Inlines, setting: RunContext) -> "_Reading":
        return cls([(share, _id_of(share)) for share in shares_of(run, setting)], [], run)


class _RowReading(Struct):
    """What was made of one row of a table, in which every share got the id that it asked for."""

    row: Row
    header: Row
    shown: Row
    runs: list[_Owned]
    shares: list[tuple[Share, int]]
    ids: set[int]


class _Pass:
    """One walk through a document, which gives each share to its claim and reuses the walk before."""

    def __init__(self, earlier: "_Pass | None", last_cited: int | None, is_arriving: bool) -> None:
        self.by_claim: dict[int, list[Share]] = {}
        self.runs: list[_Owned] = []
        self._readings: dict[_Run, _Reading] = {}
        self._rows: dict[int, _RowReading] = {}
        self._known: dict[_Run, _Reading] = earlier._readings if earlier else {}
        self._known_rows: dict[int, _RowReading] = earlier._rows if earlier else {}
        self._last_cited, self._is_arriving = last_cited, is_arriving
        self._is_as_asked = True

    def read_run(self, run: Inlines, setting: RunContext) -> Inlines:
        key = run, setting
        reading = self._readings[key] = self._known.get(key) or _Reading.of(run, setting)
        owned = []
        for share, claim_id in reading.shares:
            if share.claim is None:
                if self._may_yet_be_cited():
                    continue
                while claim_id in self.by_claim:  # The same words again.
                    claim_id += 1
            self.by_claim.setdefault(claim_id, []).append(share)
            owned.append((share, claim_id))
        if owned != reading.owned:
            reading.owned = owned
            reading.shown = marked(run, [(share, claim_id, None) for share, claim_id in owned])
        self._is_as_asked &= owned == reading.shares
        self.runs.append((run, reading.owned))
        return reading.shown

    def read_row(self, row: Row, header: Row) -> Row:
        """Read a row, or take it whole from the walk before. The parser keeps a row that has not changed."""
        known = self._known_rows.get(id(row))
        if known and known.header == header and self._still_holds(known):
            self._rows[id(row)] = known
            self.runs += known.runs
            for share, claim_id in known.shares:
                self.by_claim.setdefault(claim_id, []).append(share)
            return known.shown
        first, self._is_as_asked = len(self.runs), True
        shown = map_cells(self.read_run, row, header)
        if self._is_as_asked:
            runs = self.runs[first:]
            shares = [each for _, owned in runs for each in owned]
            ids = {claim_id for _, claim_id in shares}
            self._rows[id(row)] = _RowReading(row, header, shown, runs, shares, ids)
        return shown

    def _still_holds(self, known: _RowReading) -> bool:
        is_at_end = self._may_yet_be_cited() or (self._is_arriving and self._last_cited in known.ids)
        return not is_at_end and self.by_claim.keys().isdisjoint(known.ids)

    def _may_yet_be_cited(self) -> bool:
        """A citation can arrive after its words, but not once a later claim has begun."""
        return self._is_arriving and (self._last_cited is None or self._last_cited in self.by_claim)


class StatementReader:
    """Keeps the `Statements` of one text up to date."""

    def __init__(self) -> None:
        self._seen: tuple[object, ...] = ()
        self._reviews: dict[int, Review] = {}
        self._corrections: dict[int, str] = {}
        self._statements = Statements((), {}, frozenset())
        self._pass: _Pass | None = None
        self._made: tuple[tuple[Mapping[int, object], ...], dict[int, Claim]] = ({}, {}, {}), {}
        """What the claims were last made from, and the claims."""

    def read(
        self,
        document: Document,
        cited: Mapping[int, Claim],
        reviews: Mapping[int, Review],
        is_arriving: bool,
    ) -> Statements:
        if reviews != self._reviews:
            self._reviews = dict(reviews)
            self._corrections = {
                key: each.correction for key, each in self._reviews.items() if each.correction
            }
        corrections = self._corrections
        if (document, cited, corrections, is_arriving) != self._seen:
            self._statements = self._read(document, cited, corrections, is_arriving)
        self._seen = document, cited, corrections, is_arriving
        return self._statements

    def _read(
        self, document: Document, cited: Mapping[int, Claim], corrections: dict[int, str], is_arriving: bool
    ) -> Statements:
        walk = self._pass = _Pass(self._pass, list(cited)[-1] if cited else None, is_arriving)
        shown = map_runs(document, walk.read_run, change_row=walk.read_row)
        by_claim, runs = walk.by_claim, walk.runs
        if corrections:
            ahead = iter(runs)
            shown = map_runs(shown, lambda run, _: _corrected_run(run, *next(ahead), by_claim, corrections))
            by_claim = _with_corrected_sentences(runs, by_claim, corrections)
        claims = self._claims(cited, by_claim, corrections)
        unfinished = (claim_id for _, owned in runs[-1:] for share, claim_id in owned if share.is_open)
        return Statements(shown, claims, frozenset(unfinished if is_arriving else ()))

    def _claims(
        self, cited: Mapping[int, Claim], by_claim: dict[int, list[Share]], corrections: dict[int, str]
    ) -> dict[int, Claim]:
        """Make the claims whose citations, shares or correction have changed, and keep the others."""
        (before, earlier), now = self._made, (cited, by_claim, corrections)
        claims: dict[int, Any] = dict.fromkeys(chain(by_claim, cited)) | earlier
        for claim_id in set(chain.from_iterable(map(changed_keys, before, now))):
            if claim_id in by_claim or claim_id in cited:
                shares, correction = by_claim.get(claim_id, []), corrections.get(claim_id, "")
                claims[claim_id] = _claim(claim_id, cited.get(claim_id), shares, correction)
            else:
                claims.pop(claim_id, None)
        self._made = now, claims
        return claims


def _id_of(share: Share) -> int:
    """Return the claim's id. An unsourced one's is made from its words, so that its review stays with it."""
    if share.claim is not None:
        return share.claim
    return _FIRST_UNSOURCED_ID + crc32(labelled(share.label, share.words).encode()) % 2**29


def _corrected_run(
    shown: Inlines,
    run: Inlines,
    owned: list[tuple[Share, int]],
    by_claim: dict[int, list[Share]],
    corrections: dict[int, str],
) -> Inlines:
    """Return the run with its corrections, or `shown` if it has none."""
    if all(claim_id not in corrections for _, claim_id in owned):
        return shown
    marks: list[tuple[Share, int, str | None]] = []
    for share, claim_id in owned:
        marks.append(
            (share, claim_id, _corrected_words(share, by_claim[claim_id], corrections.get(claim_id)))
        )
    return marked(run, marks)


def _corrected_words(share: Share, shares: list[Share], correction: str | None) -> str | None:
    if correction is None:
        return None
    at = next(at for at, each in enumerate(shares) if each is share)
    return _lines(correction, len(shares))[at]


def _with_corrected_sentences(
    runs: list[_Owned], by_claim: dict[int, list[Share]], corrections: dict[int, str]
) -> dict[int, list[Share]]:
    """Return the shares with each sentence as it now reads, since several claims can stand in one."""
    corrected: dict[int, list[Share]] = {}
    for _, owned in runs:
        changes = [
            (share.sentence, share.words, words)
            for share, claim_id in owned
            if (words := _corrected_words(share, by_claim[claim_id], corrections.get(claim_id))) is not None
        ]
        for share, claim_id in owned:
            sentence = share.sentence
            for within, old, new in changes:
                if within == share.sentence:
                    sentence = sentence.replace(old, new, 1)
            corrected.setdefault(claim_id, []).append(replace(share, sentence=sentence))
    return corrected


def _lines(correction: str, count: int) -> list[str]:
    """Divide a correction between the cells or paragraphs of its claim."""
    lines = correction.split("\n")
    return list(map(one_line, lines)) if len(lines) == count else [*[""] * (count - 1), one_line(correction)]


def _claim(claim_id: int, written: Claim | None, shares: list[Share], correction: str) -> Claim:
    wordings = _lines(correction, len(shares)) if correction and shares else [each.words for each in shares]
    own, whole = [], []
    for at, (share, words) in enumerate(zip(shares, wordings, strict=True)):
        if at + 1 < len(shares) and shares[at + 1].label.startswith(f"{words}, "):
            continue  # It is the row's heading, which the next cell repeats.
        own.append(labelled(share.label, words))
        whole.append(labelled(share.label, share.sentence))
    wording = "\n".join(share.words for share in shares)
    return Claim(
        claim_id,
        written.markdown if written else wording,
        written.citations if written else (),
        statement=_listed(whole),
        text=_listed(own),
        wording=wording,
        correction=correction,
    )


def _listed(parts: list[str]) -> str:
    parts = [part for part in parts if part]
    ended = [part if part.endswith((".", ":", "!", "?", "。")) else f"{part};" for part in parts[:-1]]
    return " ".join([*ended, *parts[-1:]])
