"""The side panel: what was searched, what a source says, and the analyst's review of each claim."""
