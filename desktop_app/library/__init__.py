"""SQLite: conversations, page copies, search and migrations."""
