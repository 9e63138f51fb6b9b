"""Auditing someone else's report: the ways in, the question before downloading, and the findings."""
