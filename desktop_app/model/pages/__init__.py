"""The text of a stored page, its pictures, and what it says of its own publication."""
