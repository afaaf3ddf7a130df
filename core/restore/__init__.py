"""Giving a chat back to a Copilot. It alone adds to an agent's history, and only new files."""
