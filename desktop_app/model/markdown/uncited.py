"""The figures in an answer that no citation covers."""

from desktop_app.model.figures import Figure, notable_figures
from desktop_app.model.markdown.runs import runs_of, spans_of, text_of
from desktop_app.model.markdown.tree import Document, Inlines


def uncited_figures(document: Document, question: str) -> list[str]:
    return [figure.text for run in runs_of(document) for figure in uncited_in(run, question)]


def uncited_in(run: Inlines, question: str) -> list[Figure]:
    """With offsets into the run's `text_of`. Numbers in code and in addresses are not figures."""
    spans = list(spans_of(run))
    exempt = bytearray(spans[-1][1] if spans else 0)
    for start, end, span in spans:
        if span.claim is not None or span.code or span.text == span.link:
            exempt[start:end] = b"\1" * (end - start)
    if all(exempt):
        return []
    figures = notable_figures(text_of(run), question)
    return [figure for figure in figures if not any(exempt[figure.start : figure.end])]
