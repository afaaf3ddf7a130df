"""The cached list of sessions, and the refresh that keeps it true."""
