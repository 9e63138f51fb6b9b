"""Each controller joins some panes of the window to one part of research."""
