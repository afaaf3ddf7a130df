"""The catalog's sessions joined with the user's workspaces."""
