"""Setting up a batch, and watching its grid fill."""
