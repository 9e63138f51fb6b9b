"""Conversations, answers and evidence as plain values. No I/O."""
