"""Setting watches, listing them, and announcing what they find."""
