"""The user's own work: workspaces and what is filed in them."""
