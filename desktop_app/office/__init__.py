"""Word files, workbooks and delimited text, opened once for both tables and sources."""
