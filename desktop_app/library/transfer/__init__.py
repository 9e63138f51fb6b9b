"""Makes backups, and merges a backup or a bundle into the library."""
