"""What all controllers share: the main window, navigation, status and the table of commands."""
