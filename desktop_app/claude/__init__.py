"""The service: requests, the stream, history replay, errors, models and batches."""
