"""History as agents get it. Everything here goes through `access`, which enforces privacy."""
