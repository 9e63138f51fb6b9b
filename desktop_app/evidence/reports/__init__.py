"""Reads someone else's report into the text and the citations of a memo. It runs in the worker process.

Each format is read into one shape, a `draft.Draft`, so the styles of citing are recognised once:
`reference_lists` takes out the lists of sources, `marks` finds what refers to them or to an address, and
`assembly` puts a marker on the statement that each mark follows.
"""
