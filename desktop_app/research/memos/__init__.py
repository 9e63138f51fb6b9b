"""Memos: editable documents of claims. `Research.memos` is the way in (see `memos.Memos`).

For an editor:

- `memo = await memos.open(id)` gives the one live `Memo`. Show `memo.body`. `CitedMemo(memo)` is what the
  side panel, the checks and the exporters take, and its `claims` and `document` also say which statements
  have no source.
- After each change call `memos.edit(memo, body)`, which costs next to nothing. A moment later the claims
  whose statement changed lose their decision and opinion and are checked again offline, which
  `events.annotated` announces, and the memo is saved. Words that come back, as by an undo, bring the decision
  and opinion back.
- In `body`, a cited claim is the `Text` that carries its id and the `Marker` after it. An id has one marker.
  The markers of statements that have no source are derived, and never belong in `body`.
- Ids come only from `take`, `take_claim` and `cite`, which insert nothing: put what they give into the body
  and call `edit`, or `append` it. Citations outlast their text, so undo needs nothing from here. A paste goes
  through `take` with the text that it was copied from, which may be this very memo.
- `events.memo_changed` says that `memo.body` or the title was changed by something other than `edit`: another
  window, Add to memo, a correction in the Review tab, a draft or an earlier version. Show it as one step that
  can be undone.
- A correction in a memo is an edit: its words go into the body as `Text.corrected`.
- For a statement with no source: `memos.mark_own_view`, or `Research.source_finder`. Its `find_source`
  (at once, offline) and `find_on_web` (paid) suggest passages, and `use` makes the statement cite one.
- `Research.drafting.draft` rewrites the memo, or the blocks that `text.markdown.sections.section_at` names.
  Run it as a task, and cancel that to stop it. `write` is the same from given passages, under a `Permit`.
- "Ask these sources" is an ordinary question in the project, with `options.with_saved_sources()`.
"""
