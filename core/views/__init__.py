"""Sessions and workspaces in the forms that front ends print or draw."""
