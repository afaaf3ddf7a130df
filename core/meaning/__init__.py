"""Optional: finds sessions by what they mean, with a small model that embeds each turn."""
