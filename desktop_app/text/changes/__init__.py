"""What differs between two texts on one subject: figures, directions, names, statuses, and a redline."""
