"""Projects, their sources, and what Claude is given of those."""
