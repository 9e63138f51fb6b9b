"""The one parse of an answer, which the window and every export walk."""
