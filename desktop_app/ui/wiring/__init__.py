"""The composition root, which builds each window's controllers and hands them what they use."""
