"""A stretch of a text, by its offsets."""

Span = tuple[int, int]
"""The offset of the first character, and the offset after the last."""
