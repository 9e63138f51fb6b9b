"""This package talks to the service: requests, the stream, history replay, errors, models and batches."""
