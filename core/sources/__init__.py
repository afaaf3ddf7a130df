"""Readers of agents' history. `base` defines the interface and `registry` lists them."""
