"""What requests have cost, and what those under way still could."""
