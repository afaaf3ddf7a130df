"""The operating system: files, locks, paths, shells and the clipboard."""
