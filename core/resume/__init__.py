"""Getting back into a session in its own agent."""
