"""Lays out and paints Markdown with markers, quickly enough to follow a stream."""
