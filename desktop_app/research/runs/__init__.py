"""Research runs: plan a brief, research its sections side by side, and write a report from the evidence."""
