"""The right pane: a session as facts and a conversation."""
