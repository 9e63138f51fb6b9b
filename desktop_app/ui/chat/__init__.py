"""The chat pane: a conversation's questions and answers. `transcript.Transcript` is the way in."""
