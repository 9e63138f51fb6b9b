"""Choosing what a question is asked with."""
