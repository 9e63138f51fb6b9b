"""What a user does. The window and the commands call the same code here."""
