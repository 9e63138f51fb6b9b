"""Works out which words of a memo a new citation is for, and gives it to them."""

from desktop_app.model.checks import Copy
from desktop_app.model.claims import Citation
from desktop_app.model.memos.memo import Reference
from desktop_app.model.standing import check_of
from desktop_app.research.memos.memos import Memos
from desktop_app.text.markdown.runs import MARKER, Position
from desktop_app.text.sentences import sentence_spans
from desktop_app.ui.memo import edits
from desktop_app.ui.memo.mending import claims_in
from desktop_app.ui.memo.pane import MemoPane
from desktop_app.ui.memo.view import MemoView


def words_at_caret(editor: MemoView) -> tuple[Position, Position] | None:
    """Return the selection or, failing that, the sentence that the caret is in."""
    (at, offset), end = editor.selection
    if end != (at, offset):
        return (at, offset), end
    text = editor.lines[at].text
    begun = [
        span for span in sentence_spans(text) if span[0] <= offset and text[span[0] : span[1]].strip(MARKER)
    ]
    return ((at, begun[-1][0]), (at, begun[-1][1])) if begun else None


def statement_at_caret(pane: MemoPane) -> str:
    """Return what a source is wanted for, with the label that it needs to be understood."""
    editor = pane.editor
    mark = None if editor.textCursor().hasSelection() else editor.mark_at_caret()
    if mark and mark.claim_id in pane.text.claims:
        return pane.text.claims[mark.claim_id].text
    span = words_at_caret(editor)
    return (
        " ".join(line.text for line in edits.excerpt(editor.lines, *span)).replace(MARKER, "").strip()
        if span
        else ""
    )


def cite_words_at_caret(pane: MemoPane, memos: Memos, reference: Reference, copy: Copy | None) -> None:
    """Cite a passage for the words at the caret. A claim among them keeps its other citations."""
    editor, span = pane.editor, words_at_caret(pane.editor)
    if span is None:
        return
    mark = None if editor.textCursor().hasSelection() else editor.mark_at_caret()
    chosen = {mark.claim_id} if isinstance(mark, Citation) else claims_in(edits.excerpt(editor.lines, *span))
    citations = [each for each in pane.text.citations if each.claim_id in chosen]
    cited = [
        (Reference(each.source, each.quote, each.pdf_page), check_of(pane.memo, each).copy)
        for each in citations
    ]
    claim = memos.cite_all(pane.memo, [*(each for each in cited if each[0] != reference), (reference, copy)])
    if isinstance(mark, Citation):
        editor.apply(edits.Edit(edits.renumbered(editor.lines, {mark.claim_id: claim}), editor.caret))
    else:
        editor.cite(*span, claim)


def cite_chosen_words(pane: MemoPane, memos: Memos, reference: Reference, copy: Copy) -> bool:
    """Cite a passage for the selection, or for the unsourced statement at the caret, if there is either."""
    editor = pane.editor
    is_chosen = editor.textCursor().hasSelection() or editor.unsourced_at(editor.caret) is not None
    if is_chosen:
        cite_words_at_caret(pane, memos, reference, copy)
    return is_chosen
