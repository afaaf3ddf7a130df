"""What the readers of different agents have in common."""
