"""Text from history: cleaning, redacting, comparing and excerpting it."""
