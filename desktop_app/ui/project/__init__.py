"""A project's page: its conversations, memos and sources."""
