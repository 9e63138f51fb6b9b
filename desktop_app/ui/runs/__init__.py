"""Research runs in the window: the brief, the plan as it is worked through, and its live searches."""
