"""The demo holds invented content, and a loopback server that answers with it."""
