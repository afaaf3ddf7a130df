"""Finding sessions."""
