"""Asking a question, and asking it again to see what has changed."""
