"""The copies of pages and files, with their folder, their search index and their highlights."""
