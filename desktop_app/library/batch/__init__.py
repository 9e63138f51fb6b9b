"""Batches in the library: their rows, what the grid shows of them, and what is with the service's queue."""
