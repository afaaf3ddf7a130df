"""The full-text index, and the passages that go into it."""
