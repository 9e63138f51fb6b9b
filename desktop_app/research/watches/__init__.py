"""Questions and tables that are asked again by the calendar. Only real changes are announced."""
