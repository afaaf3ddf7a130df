"""Registering Hangar with agents, and taking it out again, without disturbing their files."""
