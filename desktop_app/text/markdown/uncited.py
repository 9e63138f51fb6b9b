"""The figures in an answer that no citation covers."""

from collections.abc import Iterator

from desktop_app.text.figures import Figure, FigureKind, notable_figures
from desktop_app.text.markdown.runs import labelled_runs, spans_of, text_of
from desktop_app.text.markdown.tree import Document


def uncited_figures(document: Document, question: str) -> list[str]:
    return [figure.text for figures in uncited_by_run(document, question) for figure in figures]


def uncited_by_run(document: Document, question: str) -> Iterator[list[Figure]]:
    """Yield a list for each run, with offsets into its `text_of`.

    Numbers in code and addresses are not figures, and a year over a column or a section is its name.
    """
    for run, is_label in labelled_runs(document):
        text = text_of(run)
        counts = bytearray(len(text))
        for start, end, span in spans_of(run):
            if span.claim is None and not span.code and span.text != span.link:
                counts[start:end] = b"\1" * (end - start)
        yield [
            figure
            for figure in (notable_figures(text, question) if any(counts) else ())
            if all(counts[figure.start : figure.end]) and not (is_label and figure.kind is FigureKind.DATE)
        ]
