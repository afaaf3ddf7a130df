"""The `hangar` command: arguments and printing."""
