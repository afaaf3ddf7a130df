"""What was done in a period, and what it cost."""
