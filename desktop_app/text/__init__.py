"""Markdown, figures, sentences and folding. Nothing here knows of conversations, pages or checks."""
