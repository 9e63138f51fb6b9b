"""The main window: its frame, and the flows that join its panes to research."""
