"""The memo in the window: its editor, its pane and their controller."""
