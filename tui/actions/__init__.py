"""What the keys do, beyond moving."""
